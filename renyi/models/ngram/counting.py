"""Fitting an n-gram, which is counting."""

from dataclasses import replace

import numpy as np

from renyi.models.file import ModelFile
from renyi.models.forms import Forms
from renyi.models.protocol import END
from renyi.models.settings import NgramSettings

BEFORE_WORD = END
"""What pads a context that reaches back past the start. No context holds a true `END`."""


def fit_ngram(train: Forms, phones: tuple[str, ...], settings: NgramSettings, kind: str = "ngram") -> ModelFile:
    """Counts each n-gram: a context of n − 1 symbols, and the symbol that follows it."""
    order = settings.ngram_order
    word_of_symbol = np.repeat(np.arange(len(train)), train.lengths)
    # Each word becomes n − 1 pads, its phones and an end.
    text = np.full(len(train.symbols) + order * len(train), END)
    positions = np.arange(len(train.symbols)) + order * word_of_symbol + order - 1
    text[positions] = train.symbols
    ends = train.starts + train.lengths + order * np.arange(len(train)) + order - 1
    windows = np.lib.stride_tricks.sliding_window_view(text, order)[np.append(positions, ends) - order + 1]
    grams, counts = np.unique(windows, axis=0, return_counts=True)
    file = ngram_file(phones, grams, counts, settings.smoothing)
    return replace(file, kind=kind, options={} if kind == "kneser-ney" else file.options)


def ngram_file(phones: tuple[str, ...], grams: np.ndarray, counts: np.ndarray, smoothing: float) -> ModelFile:
    tensors: dict[str, np.ndarray] = {"grams": grams.astype(np.int32), "counts": counts.astype(np.int64)}
    return ModelFile("ngram", phones, {"smoothing": smoothing}, tensors)
