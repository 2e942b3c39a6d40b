"""Text classifiers that learn their own word vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from renyi.vocab import kernels
from renyi.vocab.corpus import TRAIN, Corpus
from renyi.vocab.improving import improved_vectors
from renyi.vocab.settings import Architecture

_START_RANGE = 0.05  # Keras's default
_FILTERS = 64
_MIN_PAIR_TEXTS = 3
# For the vectors, and for the other weights. Chosen on the validation texts of IMDB and of sentence polarity.
_RATES = {"mean": (0.02, 0.05), "improved": (0.02, 0.02), "pairs": (0.01, 0.02), "cnn": (0.05, 0.03)}
_FIRST_SUM = 1e-5  # from zero, one sighting would move a word as far as many do
_IMPROVED_LENGTH = 10  # long enough that training moves them little


@dataclass(frozen=True)
class Classifier:
    corpus: Corpus
    size: int
    kernel: Callable[..., int]
    inputs: tuple[np.ndarray, ...]
    rates: tuple[float, float]
    weights: tuple[np.ndarray, ...]
    """The first are vectors: of the words, then of all other words together, then of any pairs."""
    sums: tuple[np.ndarray, ...]

    @classmethod
    def start(
        cls, corpus: Corpus, architecture: Architecture, size: int, dimensions: int, rng: np.random.Generator
    ) -> Self:
        def uniform(rows: int, columns: int, reach: float) -> np.ndarray:
            return (rng.random((rows, columns), np.float32) * 2 - 1) * np.float32(reach)

        improved = improved_vectors(corpus, dimensions, rng) if architecture == "improved" else None
        dimensions = dimensions if improved is None else improved.shape[1]
        inputs: tuple[np.ndarray, ...]
        classes, inputs = corpus.labels.max() + 1, (corpus.edges, corpus.restricted(size))
        if architecture == "cnn":
            kernel, rows = kernels.convolve, size + 1
            filters = uniform(kernels.WIDTH * _FILTERS, dimensions, (kernels.WIDTH * dimensions) ** -0.5)
            others = [uniform(classes, _FILTERS + 1, _FILTERS**-0.5), filters]
        else:
            bags = _telling_features(corpus, size) if architecture == "pairs" else _word_shares(corpus, size)
            kernel, rows, inputs = kernels.pool, bags.shape[1], (bags.indptr, bags.indices, bags.data)
            others = [uniform(classes, dimensions + 1, dimensions**-0.5)]
        vectors = uniform(rows, dimensions, _START_RANGE)
        vectors[size:] = 0
        if improved is not None:
            vectors[:size] = _IMPROVED_LENGTH * improved
        weights = (vectors, *others)
        sums = tuple(np.zeros(len(each), np.float32) for each in weights)
        if architecture == "mean":
            sums[0][:] = _FIRST_SUM
        return cls(corpus, size, kernel, inputs, _RATES[architecture], weights, sums)

    @property
    def vectors(self) -> np.ndarray:
        return self.weights[0][: self.size]

    def learn(self, texts: np.ndarray) -> float:
        """One pass over those texts. Returns the accuracy on them, each just before it was learned from."""
        return self.kernel(texts, self.corpus.labels, self.inputs, self.weights, self.sums, *self.rates) / len(texts)

    def accuracy(self, part: int) -> float:
        texts = self.corpus.texts_in(part)
        return self.kernel(texts, self.corpus.labels, self.inputs, self.weights, self.sums, 0.0, 0.0) / len(texts)


def _word_shares(corpus: Corpus, size: int) -> sparse.csr_array:
    bags = corpus.bags(corpus.restricted(size), size + 1)
    bags.data /= np.repeat(np.diff(corpus.edges), np.diff(bags.indptr))
    return bags


def _telling_features(corpus: Corpus, size: int) -> sparse.csr_array:
    """Each word and pair that a text has, weighted by how unevenly the classes use it, as in NBSVM."""
    tokens, train = corpus.restricted(size), corpus.texts_in(TRAIN)
    bags = sparse.hstack([corpus.bags(tokens, size + 1), _common_pairs(corpus, tokens, size)], format="csr")
    bags.data[:] = 1

    everywhere, weights = _total(bags, train), np.zeros(bags.shape[1], np.float32)
    for label in range(corpus.labels.max() + 1):
        inside = _total(bags, train[corpus.labels[train] == label])
        ratios = (inside + 1) / (everywhere - inside + 1) * (everywhere - inside + 1).sum() / (inside + 1).sum()
        weights = np.maximum(weights, np.abs(np.log(ratios)), dtype=np.float32)
    bags.data = weights[bags.indices]
    bags.data /= np.repeat(np.sqrt(bags.power(2).sum(axis=1)).clip(min=1e-6), np.diff(bags.indptr))
    return bags


def _common_pairs(corpus: Corpus, tokens: np.ndarray, size: int) -> sparse.csr_array:
    codes = tokens.astype(np.int64) * (size + 1) + np.append(tokens[1:], size)
    codes[corpus.edges[1:] - 1] = -1  # a text's last word starts no pair
    codes, distinct = pd.factorize(codes, sort=True)
    pairs = corpus.bags(codes.astype(np.int32), len(distinct))
    pairs.data[:] = 1
    return pairs[:, (_total(pairs, corpus.texts_in(TRAIN)) >= _MIN_PAIR_TEXTS) & (distinct >= 0)]


def _total(bags: sparse.csr_array, texts: np.ndarray) -> np.ndarray:
    """The sum of those rows, without copying them."""
    return np.bincount(texts, minlength=bags.shape[0]).astype(np.float32) @ bags
