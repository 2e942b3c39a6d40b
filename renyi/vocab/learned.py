"""Was a word's vector learned? It was if other seeds give it the same neighbours, and one seed can predict that."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, special, stats

from renyi.streams import Stream
from renyi.vocab.geometry import NEIGHBOURS, frequent_words, nearest, unit_rows

_CHANCE = 0.002  # of a random vector's counting as learned; with 2,000 frequent words, it takes 4 shared of 30


class Judgement(NamedTuple):
    probability: np.ndarray
    """For each word of the first seed."""
    agreed_share: float
    auc: float
    """On held-out words. It is NaN where they are all of one kind."""
    auc_of_vector: float
    """Without the word's count."""
    auc_of_count: float


def judge(seeds: Sequence[np.ndarray], counts: np.ndarray) -> Judgement:
    """With three seeds or more, the labels come from seeds other than the first, which gives the features."""
    anchors, counts = frequent_words(counts), counts[: len(seeds[0])]
    count = min(NEIGHBOURS, max(anchors // 10, 1))
    shared = shared_neighbours(seeds[1:] if len(seeds) > 2 else seeds, anchors, count)
    agreed = shared > stats.hypergeom.isf(_CHANCE, anchors, count, count)
    features = np.column_stack([np.log(counts), *_describe(seeds[0], anchors)])
    held_out = Stream.JUDGED_WORDS.rng(0).random(len(counts)) < 0.5
    scores = [_logistic(columns, agreed, ~held_out) for columns in (features, features[:, 1:])]
    aucs = (auc(score[held_out], agreed[held_out]) for score in (*scores, counts))
    return Judgement(special.expit(scores[0]), float(agreed.mean()), *aucs)


def shared_neighbours(seeds: Sequence[np.ndarray], anchors: int, count: int) -> np.ndarray:
    """For each word, how many of its `count` nearest among the `anchors` most frequent two seeds share, on average."""
    near = [nearest(vectors, np.arange(len(vectors)), count, among=anchors)[1] for vectors in seeds]
    merged = (np.sort(np.hstack(pair)) for pair in itertools.combinations(near, 2))
    return np.mean([(np.diff(both) == 0).sum(axis=1) for both in merged], axis=0)


def auc(scores: np.ndarray, labels: np.ndarray) -> float:
    """The chance that a word with the label outscores one without, with ties as half."""
    if labels.all() or not labels.any():
        return np.nan
    return float(stats.mannwhitneyu(scores[labels], scores[~labels]).statistic) / labels.sum() / (~labels).sum()


def _describe(vectors: np.ndarray, anchors: int) -> list[np.ndarray]:
    """A vector's length, and how much of it lies along the directions that the frequent words use."""
    units = unit_rows(vectors)
    _, strengths, directions = np.linalg.svd(units[:anchors], full_matrices=False)
    along = np.square(units @ directions.T)
    parts = np.square(vectors).sum(axis=1), along[:, 0], along[:, :8].sum(axis=1), along @ strengths**2
    return [np.log(part + 1e-9) for part in parts]


def _logistic(features: np.ndarray, labels: np.ndarray, training: np.ndarray) -> np.ndarray:
    """Every word's log odds, from a regression on the training words with a weak penalty."""
    design = np.column_stack([np.ones(len(labels)), (features - features.mean(axis=0)) / (features.std(axis=0) + 1e-9)])
    x, y = design[training], labels[training]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = x @ weights
        total = np.logaddexp(0, odds).sum() - odds[y].sum() + weights @ weights / 2
        return total, x.T @ (special.expit(odds) - y) + weights

    return design @ optimize.minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x
