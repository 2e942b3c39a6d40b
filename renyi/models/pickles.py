"""Reads pickles without running them: a file may name a few harmless stand-ins, and nothing else."""

import io
import math
import pickle
import zipfile
from collections import OrderedDict
from collections.abc import Mapping
from typing import Any

import numpy as np

_FLOAT32 = np.dtype("<f4")
_MAX_UNZIPPED_BYTES = 2**32


class ForbiddenGlobalError(pickle.UnpicklingError):
    """Its message is the global's name."""


class ListedUnpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, allowed: Mapping[str, object]) -> None:
        super().__init__(file)
        self._allowed = allowed

    def find_class(self, module: str, name: str) -> Any:
        if f"{module}.{name}" not in self._allowed:
            raise ForbiddenGlobalError(f"{module}.{name}")
        return self._allowed[f"{module}.{name}"]


def read_torch_file(data: bytes, stand_ins: Mapping[str, object]) -> Any:
    """What `torch.save` wrote, in either of its formats, with its float32 tensors as arrays."""
    return (_read_zipped if data.startswith(b"PK") else _read_legacy)(data, stand_ins)


def _read_legacy(data: bytes, stand_ins: Mapping[str, object]) -> Any:
    """Three pickles of header, the content, and the storages' keys. Then each storage's length and numbers."""
    file = io.BytesIO(data)
    for _ in range(3):
        ListedUnpickler(file, {}).load()
    unpickler = _TensorUnpickler(file, stand_ins, len(data))
    content = unpickler.load()
    stored = {}
    for key in ListedUnpickler(file, {}).load():
        stored[key] = file.read(int.from_bytes(file.read(8), "little") * _FLOAT32.itemsize)
    unpickler.fill(stored)
    return content


def _read_zipped(data: bytes, stand_ins: Mapping[str, object]) -> Any:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if (size := sum(member.file_size for member in archive.infolist())) > _MAX_UNZIPPED_BYTES:
            raise ValueError("the archive is too large")
        members = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    unpickler = _TensorUnpickler(io.BytesIO(members["data.pkl"]), stand_ins, size)
    content = unpickler.load()
    unpickler.fill({name.removeprefix("data/"): stored for name, stored in members.items()})
    return content


class _TensorUnpickler(ListedUnpickler):
    """Tensors come out as views of empty storages, since in the legacy format their numbers come afterwards."""

    def __init__(self, file: io.BytesIO, stand_ins: Mapping[str, object], available_bytes: int) -> None:
        for_tensors = {
            "collections.OrderedDict": OrderedDict,
            "torch.FloatStorage": None,
            "torch._utils._rebuild_tensor_v2": self._view,  # a pickle can alter a function, but not a bound method
        }
        super().__init__(file, {**for_tensors, **stand_ins})
        self._storages: dict[str, np.ndarray] = {}
        self._available_bytes = available_bytes

    def persistent_load(self, identity: tuple[Any, ...]) -> np.ndarray:
        _, _, key, _, count, *_ = identity
        if key not in self._storages:
            self._available_bytes -= count * _FLOAT32.itemsize
            if self._available_bytes < 0:
                raise ValueError("the storages are larger than the file")
            self._storages[key] = np.zeros(count, _FLOAT32)
        return self._storages[key]

    def fill(self, stored: Mapping[str, bytes]) -> None:
        for key, storage in self._storages.items():
            if len(stored[key]) != storage.nbytes:
                raise ValueError("a storage is cut short")
            storage[:] = np.frombuffer(stored[key], _FLOAT32)

    def _view(
        self, storage: np.ndarray, offset: int, shape: tuple[int, ...], strides: tuple[int, ...], *_: object
    ) -> np.ndarray:
        last = offset + sum((length - 1) * stride for length, stride in zip(shape, strides, strict=True))
        if min(offset, *shape, *strides, 0) < 0 or last >= storage.size or math.prod(shape) > storage.size:
            raise ValueError("a tensor reaches outside its storage")
        size = _FLOAT32.itemsize
        return np.ndarray(shape, _FLOAT32, storage, offset * size, [stride * size for stride in strides])
