"""Reads the files that Pimentel et al. released. They are pickles, so only listed classes are let in."""

import io
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from renyi.errors import RenyiError
from renyi.lexicon.files import read_bytes
from renyi.models.file import ModelFile, damaged_model
from renyi.models.lstm.network import Network
from renyi.models.ngram.counting import BEFORE_WORD, ngram_file
from renyi.models.pickles import ForbiddenGlobalError, ListedUnpickler, read_torch_file

# Their symbols are padding, start, end, then the phones. Ours are end, then the phones.
_START, _END = 1, 2
_THEIR_CLASSES = {"h01_data.alphabet.Alphabet": SimpleNamespace, "h02_learn.model.ngram.Ngram": SimpleNamespace}
_FOR_ARRAYS = {
    "numpy.core.multiarray._reconstruct": np.empty(0).__reduce__()[0],
    "numpy.ndarray": np.ndarray,
    "numpy.dtype": np.dtype,
}


def read_checkpoint(data: bytes, name: str) -> ModelFile:
    """A `model.tch`, without the probability that it gives to padding, the start and the empty word."""
    try:
        checkpoint = read_torch_file(data, _THEIR_CLASSES)
        symbols = checkpoint["kwargs"]["alphabet"]._chars2idx
        phones = tuple(sorted(symbols, key=symbols.get)[_END + 1 :])
        if "ngram" in checkpoint:
            file = _convert_ngram(checkpoint["ngram"], phones)
        else:
            file = _convert_lstm(checkpoint["model_state_dict"], phones)
    except ForbiddenGlobalError as error:
        raise RenyiError(
            f"{name} is refused: it asks for {str(error)[:80]!r}, which the authors' checkpoints do not use, and "
            "nothing that a model file names is ever run. Give one of their model.tch files, or one of renyi's."
        ) from error
    except Exception as error:  # a damaged pickle can raise almost anything
        raise damaged_model(name) from error
    if not all(np.isfinite(tensor).all() for tensor in file.tensors.values()):
        raise damaged_model(name)
    return file


def _convert_ngram(ngram: SimpleNamespace, phones: tuple[str, ...]) -> ModelFile:
    contexts = np.array(
        [
            [BEFORE_WORD if symbol in ("PAD", _START) else int(symbol) - _END for symbol in context]
            for context in ngram.counts
        ]
    )
    counts = np.stack(list(ngram.counts.values()))[:, _END:]
    rows, symbols = counts.nonzero()
    grams = np.column_stack([contexts[rows], symbols])
    if grams.min() < 0 or grams.max() > len(phones) or counts.min() < 0 or (counts % 1).any():
        raise ValueError("these are not counts of the alphabet's symbols")
    return ngram_file(phones, grams, counts[rows, symbols], float(ngram.laplace_smoothing))


def _convert_lstm(weights: dict[str, np.ndarray], phones: tuple[str, ...]) -> ModelFile:
    embedding = weights["embedding.weight"]
    renamed = {name: tensor for name, tensor in weights.items() if name.startswith("lstm.")} | {
        "embedding.weight": np.concatenate([embedding[_END:], embedding[[_START]]]),
        "head.weight": weights["linear.weight"],
        "head.bias": weights["linear.bias"],
        "output_bias": weights["out.bias"][_END:],
    }
    file = ModelFile("lstm", phones, {}, renamed)
    Network.from_file(file)  # checks every name and shape
    return file


def read_scored_words(path: Path) -> dict[str, dict[str, float]]:
    """A `losses.pckl`: for each split, its forms and their bits under the authors' own scoring."""
    data = read_bytes(path)
    try:
        splits = ListedUnpickler(io.BytesIO(data), _FOR_ARRAYS).load()
        return {
            name: dict(zip(map(" ".join, splits[name]["words"]), splits[name]["losses"].tolist(), strict=True))
            for name in ("train", "dev", "test")
        }
    except Exception as error:  # as above
        raise RenyiError(f"{path} is damaged. Copy it again from the authors' repository.") from error
