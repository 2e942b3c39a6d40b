import itertools
import math

import numpy as np
import pytest
from scipy import stats

from renyi.measure.chance.floor import FLOOR_LEVEL, Floor, expected_homophones

TRUTH = 1 / (np.arange(50_000) + 100.0)
TRUTH /= TRUTH.sum()


def floor_of(words):
    return Floor.under(TRUTH[words], np.bincount(words)[words] - 1, float(TRUTH @ TRUTH))


@pytest.mark.parametrize("entries", [500, 5000])
def test_it_holds_its_level_given_the_true_model(entries):
    """That is its worst case, since the floor is then the truth itself."""
    lexicons = np.random.default_rng(entries).choice(len(TRUTH), (2000, entries), p=TRUTH)
    floors = [floor_of(words) for words in lexicons]
    assert sum(floor.p < FLOOR_LEVEL for floor in floors) <= stats.binom.ppf(0.99, 2000, FLOOR_LEVEL)
    assert np.std([floor.z for floor in floors]) == pytest.approx(1, abs=0.25)
    assert np.mean([floor.pairs for floor in floors]) == pytest.approx(math.comb(entries, 2) * TRUTH @ TRUTH, rel=0.02)


def test_it_finds_strong_avoidance():
    assert floor_of(np.unique(np.random.default_rng(0).choice(len(TRUTH), 5000, p=TRUTH))).p < 1e-6


def test_expected_homophones_are_the_mean_over_the_lexicons_that_have_the_form():
    lexicons = [
        (sum(each), math.prod(0.2 if hit else 0.8 for hit in each)) for each in itertools.product([0, 1], repeat=6)
    ]
    expected = sum((count - 1) * p for count, p in lexicons if count) / sum(p for count, p in lexicons if count)
    assert expected_homophones(np.array([0.2, 0, 1e-300, 1]), 6) == pytest.approx([expected, 0, 0, 5])
