"""Scores and samples whole words. Words that begin alike share their first steps."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from renyi.measure.tree.trie import advance
from renyi.measure.tree.walk import check_length
from renyi.models.forms import Forms
from renyi.models.protocol import END, Model

type NextSymbols = Callable[[int, np.ndarray, Tensor], np.ndarray]
"""Given a position, the unfinished words and their distributions, the symbol that each of them has there."""
type Watcher = Callable[[int, np.ndarray, Tensor, np.ndarray], None]
"""Is given the same, and the symbols that were drawn."""

_BATCHES_OF_WORDS = 4  # more words at once share more prefixes


def score_words(model: Model, forms: Forms, *, batch_size: int, precision: torch.dtype = torch.float64) -> np.ndarray:
    """−log₂ p(word) for each form."""
    return _follow(model, len(forms), _reader(forms), batch_size, precision)


def score_prefixes(model: Model, forms: Forms, *, batch_size: int) -> tuple[np.ndarray, np.ndarray]:
    """In float32: the surprisal in bits of each form, and of its beginning up to each of `forms.symbols`."""
    read, so_far, prefix_bits = _reader(forms), np.zeros(len(forms)), np.empty(len(forms.symbols))

    def record(position: int, words: np.ndarray, distributions: Tensor) -> np.ndarray:
        symbols = read(position, words, distributions)
        so_far[words] += _surprisals(distributions, symbols)
        going = words[symbols != END]
        prefix_bits[forms.starts[going] + position] = so_far[going]
        return symbols

    return _follow(model, len(forms), record, batch_size, torch.float32), prefix_bits


def sample_words(
    model: Model, count: int, rng: np.random.Generator, *, batch_size: int, watch: Watcher | None = None
) -> tuple[Forms, np.ndarray]:
    """Independent draws, each run to its end however improbable, and their surprisals in bits."""
    owners, drawn = [], []

    def draw(position: int, words: np.ndarray, distributions: Tensor) -> np.ndarray:
        cumulative = distributions.cumsum(dim=1, dtype=torch.float64)
        points = torch.tensor(rng.random((len(words), 1)), device=model.device) * cumulative[:, -1:]
        symbols = torch.searchsorted(cumulative, points, right=True)[:, 0].cpu().numpy()
        owners.append(words[symbols != END])
        drawn.append(symbols[symbols != END])
        if watch:
            watch(position, words, distributions, symbols)
        return symbols

    bits = _follow(model, count, draw, batch_size, torch.float32)
    owner = np.concatenate(owners)
    return Forms(np.concatenate(drawn)[np.argsort(owner, kind="stable")], np.bincount(owner)), bits


def _reader(forms: Forms) -> NextSymbols:
    symbols = np.append(forms.symbols, END)
    return lambda position, words, _: symbols[
        np.where(position < forms.lengths[words], forms.starts[words] + position, -1)
    ]


def _surprisals(distributions: Tensor, symbols: np.ndarray) -> np.ndarray:
    chosen = distributions.gather(1, torch.tensor(symbols, device=distributions.device)[:, None])[:, 0]
    return -chosen.double().log2().cpu().numpy()


def _follow(model: Model, count: int, next_symbols: NextSymbols, batch_size: int, precision: torch.dtype) -> np.ndarray:
    bits = np.zeros(count)
    width, at_once = 1 + len(model.phones), _BATCHES_OF_WORDS * batch_size
    for first in range(0, count, at_once):
        words = np.arange(first, min(first + at_once, count))
        prefix_of_word = np.zeros_like(words)
        states, distributions = model.start()
        position = 0
        while True:
            own = distributions[torch.tensor(prefix_of_word, device=model.device)]
            symbols = next_symbols(position, words, own)
            bits[words] += _surprisals(own, symbols)
            if not (going := symbols != END).any():
                break
            words = words[going]
            edges, prefix_of_word = np.unique(prefix_of_word[going] * width + symbols[going], return_inverse=True)
            batches = np.split(edges, range(batch_size, len(edges), batch_size))
            stepped = [advance(model, states, *np.divmod(batch, width), precision) for batch in batches]
            states, distributions = map(torch.cat, zip(*stepped, strict=True))
            check_length(position := position + 1)
    return bits
