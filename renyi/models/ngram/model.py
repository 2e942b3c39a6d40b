"""N-grams, as automata whose state is the longest suffix seen in training."""

from typing import cast

import numpy as np
import torch
from torch import Tensor

from renyi.errors import RenyiError
from renyi.models.file import ModelFile
from renyi.models.ngram.counting import BEFORE_WORD, fit_ngram
from renyi.models.protocol import END, Model, Training
from renyi.models.settings import FitSettings, NgramSettings
from renyi.models.splits import Splits

MAX_CELLS = 250_000_000
"""Of the tables. With the exact entropies, each takes 20 bytes."""


class Ngram(Model):
    """A table of distributions, smoothed by Laplace's rule."""

    finite_state = True

    def __init__(self, file: ModelFile, device: torch.device) -> None:
        super().__init__(file, device)
        width = 1 + len(self.phones)
        self.bytes_per_prefix = 48 * width

        grams = file.tensors["grams"].astype(np.int64)
        successors, suffixes = _build_automaton(grams, width)
        weights = np.ones(successors.shape)
        self._fill(weights, file, grams, suffixes)

        # The start is a state of its own, because it alone may not end the word.
        start = suffixes[-1][(grams[:, :-1] == BEFORE_WORD).all(axis=1)][0]
        weights[-1], successors[-1] = weights[start], successors[start]
        weights[-1, END], successors[:, END] = 0, len(successors)
        weights /= weights.sum(axis=1, keepdims=True)
        self.distributions = torch.from_numpy(weights).to(device)
        self.successors = torch.from_numpy(successors).to(device)

    @classmethod
    def recipe(cls, settings: FitSettings, splits: Splits) -> NgramSettings:
        return settings.only(NgramSettings)

    @classmethod
    def fit(cls, training: Training) -> ModelFile:
        splits = training.splits
        return fit_ngram(splits.train, splits.phones, cast(NgramSettings, training.recipe), training.kind)

    def start(self) -> tuple[Tensor, Tensor]:
        state = torch.tensor([len(self.successors) - 1], dtype=self.successors.dtype, device=self.device)
        return state, self.distributions[state]

    def step(self, states: Tensor, rows: Tensor, symbols: Tensor) -> tuple[Tensor, Tensor]:
        states = self.successors[states[rows], symbols]
        return states, self.distributions.index_select(0, states)

    def _fill(self, weights: np.ndarray, file: ModelFile, grams: np.ndarray, suffixes: list[np.ndarray]) -> None:
        """After an unseen context the weights stay uniform."""
        weights[suffixes[-1]] = file.options["smoothing"]
        weights[suffixes[-1], grams[:, -1]] += file.tensors["counts"]


class KneserNey(Ngram):
    def _fill(self, weights: np.ndarray, file: ModelFile, grams: np.ndarray, suffixes: list[np.ndarray]) -> None:
        _fill_kneser_ney(weights, grams, file.tensors["counts"], suffixes)


def _build_automaton(grams: np.ndarray, width: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """The successor table, with a spare last row, and for each length the state of that suffix of each context.

    The states are the suffixes of the seen contexts, numbered from the shortest. Where a state has never been
    followed by a symbol, it moves as its own next shorter suffix does.
    """
    continuing = grams[:, -1] != END
    symbols = grams[continuing, -1]
    contexts = np.concatenate([grams[:, :-1], grams[continuing, 1:]])
    before, after = np.flatnonzero(continuing), slice(len(grams), None)

    suffixes = [np.zeros(len(contexts), np.int64)]  # for each length, the state of each context's suffix
    for column in contexts.T[::-1]:
        _, ranks = np.unique(suffixes[-1] * width + column, return_inverse=True)
        suffixes.append(suffixes[-1].max() + 1 + ranks)

    if (count := int(suffixes[-1].max()) + 2) * width > MAX_CELLS:
        raise RenyiError(
            f"This n-gram has {count:,} contexts and {width - 1:,} phones, and the limit of their product is "
            f"{MAX_CELLS:,}. Lower --ngram-order, or give --model lstm."
        )
    successors = np.zeros((count, width), np.int32)
    for length, states in enumerate(suffixes):
        if length > 0:
            distinct, first = np.unique(states, return_index=True)
            successors[distinct] = successors[suffixes[length - 1][first]]
        longer = suffixes[min(length + 1, len(suffixes) - 1)]
        successors[states[before], symbols] = longer[after]
    return successors, [states[: len(grams)] for states in suffixes]


def _fill_kneser_ney(table: np.ndarray, grams: np.ndarray, counts: np.ndarray, suffixes: list[np.ndarray]) -> None:
    """Interpolates from the uniform distribution up to the longest context, with one discount for each length."""
    width, symbols = table.shape[1], grams[:, -1]
    phones_in_context = (grams[:, :-1] != BEFORE_WORD).sum(axis=1)
    table /= width
    for length, states in enumerate(suffixes):
        # A shorter context counts the different contexts that end in it, unless nothing can come before it.
        weights = np.where(length <= phones_in_context + 1, counts, 0)
        if length < len(suffixes) - 1:
            is_new = np.zeros(len(grams), int)
            is_new[np.unique(suffixes[length + 1] * width + symbols, return_index=True)[1]] = 1
            weights = np.where(length <= phones_in_context, is_new, weights)
        distinct, first, rows = np.unique(states, return_index=True, return_inverse=True)
        cells, cell_of_gram = np.unique(rows * width + symbols, return_inverse=True)
        seen, (rows, followers) = np.bincount(cell_of_gram, weights), np.divmod(cells, width)
        once, twice = (seen == 1).sum(), (seen == 2).sum()
        discount = once / (once + 2 * twice) if once else 0.5
        kept = np.maximum(seen - discount, 0) / np.maximum(np.bincount(rows, seen), 1)[rows]
        interpolated = table[suffixes[max(length - 1, 0)][first]]
        interpolated *= 1 - np.bincount(rows, kept)[:, None]
        interpolated[rows, followers] += kept
        table[distinct] = interpolated
