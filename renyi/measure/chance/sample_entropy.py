"""The sample Rényi entropy (eq. 5 of the paper)."""

import math

import numpy as np
from numpy.typing import ArrayLike


def sample_entropy(pairs: ArrayLike, entries: int) -> np.ndarray:
    """R = −log₂(pairs / C(entries, 2)), in bits. It is infinite where there is no pair."""
    with np.errstate(divide="ignore"):
        return np.log2(max(math.comb(entries, 2), 1) / np.asarray(pairs, float))
