"""From a path to a model on a device."""

from pathlib import Path

import torch

from renyi.lexicon.files import read_bytes
from renyi.models.authors import read_checkpoint
from renyi.models.family import Family
from renyi.models.file import ModelFile
from renyi.models.protocol import Model


def read_model(path: Path) -> ModelFile:
    """One of our files, or one of the authors' checkpoints."""
    data = read_bytes(path)
    is_safetensors = data[8:9] == b"{"
    return ModelFile.from_bytes(data, str(path)) if is_safetensors else read_checkpoint(data, str(path))


def build_model(file: ModelFile, device: torch.device) -> Model:
    """For the built-in families."""
    return Family.of_file(file, "The file").build(file, device)
