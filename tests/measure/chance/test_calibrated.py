import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from renyi.measure.chance import calibrated
from renyi.measure.chance.calibrated import LEVEL, Effect, adjust_p
from renyi.measure.chance.gap import gap

effects = st.builds(Effect, st.floats(-3, 3), st.floats(0.01, 1), st.integers(2, 50), st.integers(10, 10**5))


def test_the_gap_by_hand():
    """C = (1/4 + 1/4 + 1/8 + 1/8) / 4 and S₂ = 1/8, against (1 + 1/2) of 6 possible pairs."""
    assert gap(1, np.array([2.0, 2, 3, 3]), 3) == pytest.approx(math.log2((3 / 16) ** 2 * 8 / (1.5 / 6)))


def test_the_gap_barely_moves_when_the_model_is_too_peaked():
    rng = np.random.default_rng(0)
    truth = rng.dirichlet(np.full(20_000, 0.5))
    words = rng.choice(len(truth), 20_000, p=truth)
    pairs = sum(math.comb(count, 2) for count in np.bincount(words))
    peaked = truth**1.1 / (truth**1.1).sum()
    entropies = [-math.log2((q**2).sum()) for q in (truth, peaked)]
    gaps = [gap(pairs, -np.log2(q[words]), entropy) for q, entropy in zip((truth, peaked), entropies, strict=True)]
    assert gaps[0] == pytest.approx(0, abs=0.03)
    assert abs(gaps[1] - gaps[0]) < abs(entropies[1] - entropies[0]) / 10


def test_without_margins_it_is_a_t_test_of_one_new_observation(monkeypatch):
    monkeypatch.setattr(calibrated, "margins", lambda _: (0, 0))
    gaps = np.random.default_rng(0).normal(0.1, 0.2, 20)
    effect = Effect.against(0.7, gaps, np.full(20, 10**6), 7000)
    assert effect.p == pytest.approx(stats.ttest_ind([0.7], gaps).pvalue)


@given(effects)
def test_the_interval_leaves_out_zero_exactly_when_p_is_under_the_level(effect):
    lower, upper = effect.interval
    assert (lower > 0 or upper < 0) == (effect.p < LEVEL)


@pytest.mark.parametrize("direction", [0, 1])
def test_the_detectable_effect_is_found_nine_times_in_ten(direction):
    rng, many_pairs = np.random.default_rng(0), np.full(20, 10**6)
    planted = Effect(0, 0.1 * math.sqrt(1.05), 20, 7000).detectable[direction]
    found = [
        Effect.against(rng.normal(planted, 0.1), rng.normal(0, 0.1, 20), many_pairs, 7000).p < LEVEL
        for _ in range(3000)
    ]
    assert np.mean(found) == pytest.approx(0.9, abs=0.02)


@pytest.mark.parametrize(
    ("bits", "se", "verdict"),
    [(0.5, 0.05, "fewer"), (-0.5, 0.05, "more"), (0.1, 0.05, "consistent"), (0.4, 0.25, "inconclusive")],
)
def test_verdicts(bits, se, verdict):
    effect = Effect(bits, se, 20, 7000)
    assert effect.verdict(effect.p) == verdict


def test_one_chance_pair_is_no_finding_even_if_no_refit_has_any():
    effect = Effect.against(-math.log2(3), np.random.default_rng(0).normal(0, 0.01, 20), np.zeros(20), 5000)
    assert effect.verdict(effect.p) == "inconclusive"


def test_holm_by_hand():
    assert adjust_p([0.04, 0.001, 0.6, 0.03]) == pytest.approx([0.09, 0.004, 0.6, 0.09])
    assert adjust_p([math.nan, 0.04, 0.01]) == pytest.approx([math.nan, 0.04, 0.02], nan_ok=True)
