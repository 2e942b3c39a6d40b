"""A lexicon's statistics against those that chance would give."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from renyi.measure.chance.calibrated import LEVEL


class Comparison(NamedTuple):
    """One value for each statistic."""

    expected: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    """A chance lexicon falls between `lower` and `upper` with probability 1 − `LEVEL`."""
    p: np.ndarray


def compare(observed: np.ndarray, reference: np.ndarray) -> Comparison:
    """By Student's prediction interval. `reference` is [lexicons, statistics]; p is NaN where it has no spread."""
    count, expected = len(reference), reference.mean(axis=0)
    spread = reference.std(axis=0, ddof=1) * math.sqrt(1 + 1 / count)
    reach = special.stdtrit(count - 1, 1 - LEVEL / 2) * spread
    t = np.divide(observed - expected, spread, out=np.full(len(spread), np.nan), where=spread > 1e-12)
    return Comparison(expected, expected - reach, expected + reach, 2 * special.stdtr(count - 1, -np.abs(t)))
