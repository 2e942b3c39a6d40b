"""Observed against expected pairs, by band of probability. It shows where an excess or a shortfall lies."""

from collections.abc import Sequence

import numpy as np

from renyi.measure.chance.census import BAND_EDGES, IMPROBABLE_BELOW, Census

_EDGES = IMPROBABLE_BELOW * 10.0 ** np.arange(4)
_STEADYING_PAIRS = 5  # keeps a band's correction near 1 where the refits have few pairs in it


def compare_bands(own: Census, refits: Sequence[Census], expected_pairs: float) -> dict[str, np.ndarray]:
    """The columns of a table whose first row is the improbable forms, and whose `expected` sum to `expected_pairs`.

    A fit moves the forms that it saw twice into higher bands. The refits show by how much.
    """
    wider = np.digitize(np.append(0, BAND_EDGES) * 1.001, _EDGES)

    def widened(*narrow: np.ndarray) -> np.ndarray:
        return np.bincount(wider, np.sum(narrow, axis=0))

    in_refits = widened(*(each.pairs for each in refits)) + _STEADYING_PAIRS
    expected_in_refits = widened(*(each.expected_pairs for each in refits)) + _STEADYING_PAIRS
    expected = widened(own.expected_pairs) * in_refits / expected_in_refits
    return {
        "at_least": np.append(0, _EDGES),
        "below": np.append(_EDGES, np.inf),
        "entries": widened(own.entries).astype(np.int64),
        "observed": widened(own.pairs).astype(np.int64),
        "expected": expected * expected_pairs / expected.sum(),
    }
