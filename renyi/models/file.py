"""Model files: safetensors, with a versioned description and a checksum. Reading one runs no code."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import safetensors.numpy

from renyi.errors import RenyiError

FORMAT_VERSION = 1
_METADATA_KEY = "renyi-model"


@dataclass(frozen=True)
class ModelFile:
    """All that defines a trained model, apart from any device."""

    kind: str
    phones: tuple[str, ...]
    options: dict[str, Any]
    tensors: dict[str, np.ndarray]

    def to_bytes(self) -> bytes:
        description = {
            "format_version": FORMAT_VERSION,
            "kind": self.kind,
            "phones": self.phones,
            "options": self.options,
            "sha256": self._checksum(),
        }
        tensors = {name: np.asarray(tensor, order="C") for name, tensor in self.tensors.items()}
        # One key, because safetensors writes several in random order and the bytes identify the model.
        return safetensors.numpy.save(tensors, {_METADATA_KEY: json.dumps(description)})

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> Self:
        try:
            header = json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])
            description = json.loads(header["__metadata__"][_METADATA_KEY])
            if description["format_version"] > FORMAT_VERSION:
                raise RenyiError(
                    f"{name} has format version {description['format_version']}, and this release reads up "
                    f"to {FORMAT_VERSION}. Upgrade renyi."
                )
            phones = tuple(description["phones"])
            file = cls(description["kind"], phones, description["options"], safetensors.numpy.load(data))
            if not isinstance(file.kind, str) or file._checksum() != description["sha256"]:
                raise ValueError("the checksum differs")
        except (ValueError, KeyError, TypeError, safetensors.SafetensorError) as error:
            raise damaged_model(name) from error
        return file

    def _checksum(self) -> str:
        digest = hashlib.sha256(json.dumps([self.kind, self.phones, self.options], sort_keys=True).encode())
        for name, tensor in sorted(self.tensors.items()):
            digest.update(json.dumps([name, tensor.dtype.name, tensor.shape]).encode() + tensor.tobytes())
        return digest.hexdigest()


def damaged_model(name: str) -> RenyiError:
    return RenyiError(
        f"{name} is damaged, or is not a model. Give a file written by `renyi train` or `renyi run`, "
        "or one of the authors' model.tch files."
    )
