"""The Shannon entropy, from sampled words.

Most of the spread of a word's surprisal comes from which phones it drew and where it ended. Each of those has a known
mean at every step, so what it departs from that by is a control variate, and is regressed away.
"""

import math

import numpy as np
import torch
from torch import Tensor

from renyi.measure.tree.words import sample_words
from renyi.models.protocol import END, Model

_ENDING_CONTROLS = 4
_RIDGE = 1e-3  # a control that hardly varies in the sample is waiting on a rare event, and is not trusted


def sample_moments(model: Model, count: int, rng: np.random.Generator, *, batch_size: int) -> np.ndarray:
    """The sums of products of 1, surprisal and the controls. They add over samples."""
    entropies, endings = np.zeros(count), np.zeros((count, _ENDING_CONTROLS))

    def watch(position: int, words: np.ndarray, distributions: Tensor, symbols: np.ndarray) -> None:
        entropies[words] -= (distributions * distributions.clamp(min=1e-30).log2()).sum(dim=1).cpu().numpy()
        surprise = (symbols == END) - distributions[:, END].to("cpu", torch.float64).numpy()
        endings[words] += np.outer(surprise, [1, position, math.log1p(position), 1 / (1 + position)])

    _, bits = sample_words(model, count, rng, batch_size=batch_size, watch=watch)
    columns = np.column_stack([np.ones(count), bits, bits - entropies, endings])
    return columns.T @ columns


def estimate_shannon(moments: np.ndarray) -> tuple[float, float]:
    """In bits, with its standard error."""
    count = moments[0, 0]
    means = moments[0, 1:] / count
    covariance = moments[1:, 1:] / count - np.outer(means, means)
    slopes = np.linalg.solve(covariance[1:, 1:] + _RIDGE * np.eye(len(means) - 1), covariance[0, 1:])
    combination = np.append(1, -slopes)
    return float(combination @ means), math.sqrt(max(combination @ covariance @ combination, 0) / count)
