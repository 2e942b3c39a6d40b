"""How far a lexicon of independent words may stray from its model, because the model misses some of its patterns.

A fit is smoother than its language, and what it misses looks like extra homophones. The constants cover the biases
that jobs/calibration/tuning.toml measures.
"""

import math
from collections.abc import Sequence

import numpy as np

from renyi.measure.chance.census import IMPROBABLE, Census

TOWARDS_FEWER = 0.03
_LEAST_BITS, _BITS_PER_ROUGHNESS = 0.2, 1.15
# Beginnings do not show patterns such as reduplication, which a small lexicon is too small to teach.
# The first size is a guess, below those that were studied.
_SIZES = (300, 1_500, 3_000, 4_500, 7_000)
_BITS_AT_SIZE = (1.5, 0.75, 0.55, 0.3, 0)
_IMPROBABLE_SHARE_AT_SIZE = (0.036, 0.018, 0.01, 0.007, 0.006)


def roughness(own: Census, refits: Sequence[Census]) -> float:
    """In bits: the excess of pairs that patterns missed by the model should cause."""
    return math.log2(np.average(_excess_beginnings(own, refits), weights=own.expected_pairs + 1e-300))


def among_improbable(own: Census, refits: Sequence[Census]) -> float:
    """How many improbable forms a language this rough may repeat by chance, on average."""
    expected = own.expected_pairs * _excess_beginnings(own, refits).clip(min=1)
    share = _at_size(int(own.entries.sum()), _IMPROBABLE_SHARE_AT_SIZE)
    return float((expected + share * own.entries)[IMPROBABLE].sum())


def towards_more(entries: int, roughness_bits: float) -> float:
    return max(_LEAST_BITS + _BITS_PER_ROUGHNESS * max(roughness_bits, 0), _at_size(entries, _BITS_AT_SIZE))


def _at_size(entries: int, values: tuple[float, ...]) -> float:
    return float(np.interp(math.log(entries), np.log(_SIZES), values))


def _excess_beginnings(own: Census, refits: Sequence[Census]) -> np.ndarray:
    """For each band, how many times too often different words begin alike.

    Patterns that the model missed do that, just as they make whole words coincide. Reuse and avoidance touch whole
    words alone. So beginnings are a control for words of the same probability.
    """
    in_refits = _observed_over_expected(
        np.mean([each.beginnings for each in refits], axis=0),
        np.mean([each.expected_beginnings for each in refits], axis=0),
    )
    return _observed_over_expected(own.beginnings, own.expected_beginnings) / in_refits


def _observed_over_expected(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """A band with few beginnings, as where all words have one length, leans on the next likelier band."""
    ratios = np.ones(len(observed) + 1)
    for band in reversed(range(len(observed))):
        ratios[band] = (observed[band] + ratios[band + 1]) / (expected[band] + 1)
    return ratios[:-1]
