"""From a path to a model on a device."""

from collections.abc import Callable
from pathlib import Path

import torch

from renyi.errors import RenyiError
from renyi.lexicon.files import read_bytes
from renyi.models.authors import read_checkpoint
from renyi.models.file import ModelFile
from renyi.models.lstm.model import Lstm
from renyi.models.ngram.model import Ngram
from renyi.models.protocol import Model

_CLASSES: dict[str, Callable[[ModelFile, torch.device], Model]] = {"lstm": Lstm, "ngram": Ngram, "kneser-ney": Ngram}


def read_model(path: Path) -> ModelFile:
    """One of our files, or one of the authors' checkpoints."""
    data = read_bytes(path)
    is_safetensors = data[8:9] == b"{"
    file = ModelFile.from_bytes(data, str(path)) if is_safetensors else read_checkpoint(data, str(path))
    if file.kind not in _CLASSES:
        raise RenyiError(f"{path} holds a model of the kind {file.kind!r}, which this release lacks. Upgrade renyi.")
    return file


def build_model(file: ModelFile, device: torch.device) -> Model:
    return _CLASSES[file.kind](file, device)


def is_finite_state(file: ModelFile) -> bool:
    """Whether the built model is a `FiniteState`."""
    return _CLASSES[file.kind] is Ngram
