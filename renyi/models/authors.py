"""Reads the files that Pimentel et al. released. They are pickles, so only listed classes are let in."""

import io
import pickle
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import torch

from renyi.errors import RenyiError
from renyi.lexicon.files import read_bytes
from renyi.models.file import ModelFile, damaged_model
from renyi.models.network import Network
from renyi.models.ngram import BEFORE_WORD, ngram_file

# Their symbols are padding, start, end, then the phones. Ours are end, then the phones.
_START, _END = 1, 2


class _Alphabet:
    _chars2idx: dict[str, int]


class _Ngram:
    counts: dict[tuple[int | str, ...], torch.Tensor]
    laplace_smoothing: float


def read_checkpoint(data: bytes, name: str) -> ModelFile:
    """A `model.tch`, without the probability that it gives to padding, the start and the empty word."""
    stand_ins: list[Any] = [(_Alphabet, "h01_data.alphabet.Alphabet"), (_Ngram, "h02_learn.model.ngram.Ngram")]
    try:
        with torch.serialization.safe_globals(stand_ins), warnings.catch_warnings(action="ignore"):
            checkpoint = torch.load(io.BytesIO(data), map_location="cpu", weights_only=True)
        symbols = checkpoint["kwargs"]["alphabet"]._chars2idx
        phones = tuple(sorted(symbols, key=symbols.get)[_END + 1 :])
        if "ngram" in checkpoint:
            file = _convert_ngram(checkpoint["ngram"], phones)
        else:
            file = _convert_lstm(checkpoint["model_state_dict"], phones)
    except Exception as error:  # a damaged pickle can raise almost anything
        raise damaged_model(name) from error
    if not all(np.isfinite(tensor).all() for tensor in file.tensors.values()):
        raise damaged_model(name)
    return file


def _convert_ngram(ngram: _Ngram, phones: tuple[str, ...]) -> ModelFile:
    contexts = np.array(
        [
            [BEFORE_WORD if symbol in ("PAD", _START) else int(symbol) - _END for symbol in context]
            for context in ngram.counts
        ]
    )
    counts = torch.stack(list(ngram.counts.values())).numpy()[:, _END:]
    rows, symbols = counts.nonzero()
    grams = np.column_stack([contexts[rows], symbols])
    if grams.min() < 0 or grams.max() > len(phones) or counts.min() < 0 or (counts % 1).any():
        raise ValueError("these are not counts of the alphabet's symbols")
    return ngram_file(phones, grams, counts[rows, symbols], float(ngram.laplace_smoothing))


def _convert_lstm(weights: dict[str, torch.Tensor], phones: tuple[str, ...]) -> ModelFile:
    embedding = weights["embedding.weight"]
    renamed = {name: tensor for name, tensor in weights.items() if name.startswith("lstm.")} | {
        "embedding.weight": torch.cat([embedding[_END:], embedding[[_START]]]),
        "head.weight": weights["linear.weight"],
        "head.bias": weights["linear.bias"],
        "output_bias": weights["out.bias"][_END:],
    }
    file = ModelFile("lstm", phones, {}, {name: tensor.numpy() for name, tensor in renamed.items()})
    Network.from_file(file)  # checks every name and shape
    return file


class _ArrayUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return {
            ("numpy.core.multiarray", "_reconstruct"): np.empty(0).__reduce__()[0],
            ("numpy", "ndarray"): np.ndarray,
            ("numpy", "dtype"): np.dtype,
        }[module, name]


def read_scored_words(path: Path) -> dict[str, dict[str, float]]:
    """A `losses.pckl`: for each split, its forms and their bits under the authors' own scoring."""
    data = read_bytes(path)
    try:
        splits = _ArrayUnpickler(io.BytesIO(data)).load()
        return {
            name: dict(zip(map(" ".join, splits[name]["words"]), splits[name]["losses"].tolist(), strict=True))
            for name in ("train", "dev", "test")
        }
    except Exception as error:  # as above
        raise RenyiError(f"{path} is damaged. Copy it again from the authors' repository.") from error
