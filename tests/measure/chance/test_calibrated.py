import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from renyi.measure.chance import calibrated
from renyi.measure.chance.calibrated import LEVEL, CalibratedTest, Effect, ImprobableForms, adjust_p
from tests.support import census

NONE_SHARED = ImprobableForms(entries=2000, shared=0, allowed=15)
effects = st.builds(
    Effect, st.floats(-3, 3), st.floats(0.01, 1), st.integers(2, 50), st.integers(0, 10**5), st.floats(0, 1)
)


@pytest.fixture
def no_margins(monkeypatch):
    monkeypatch.setattr(calibrated, "TOWARDS_FEWER", 0)
    monkeypatch.setattr(calibrated, "towards_more", lambda *_: 0)


def judged(own_gap, gaps, **own):
    return CalibratedTest.of(census(own_gap, **own), [census(gap, **own) for gap in gaps])


def finding(effect, improbable=NONE_SHARED):
    test = CalibratedTest(effect, improbable, 0)
    return test.finding(test.p)


def test_without_margins_it_is_a_t_test_of_one_new_observation(no_margins):
    gaps = np.random.default_rng(0).normal(0.1, 0.2, 20)
    assert judged(0.7, gaps).p == pytest.approx(stats.ttest_ind([0.7], gaps).pvalue)


@given(effects)
def test_the_interval_leaves_out_zero_exactly_when_the_total_is_a_finding(effect):
    lower, upper = effect.interval()
    assert (lower > 0, upper < 0) == (finding(effect) == "fewer", finding(effect) == "more")


@pytest.mark.parametrize(("direction", "misfit"), [(0, -0.2), (1, 0.03)])
def test_the_detectable_effect_is_found_nine_times_in_ten_under_the_worst_misfit(direction, misfit):
    rng = np.random.default_rng(0)
    planted = Effect(0, 0.1 * math.sqrt(1.05), 20, 10**6, allowance=0.2).detectable[direction]
    found = [judged(rng.normal(planted + misfit, 0.1), rng.normal(0, 0.1, 20)).p < LEVEL for _ in range(1500)]
    assert np.mean(found) == pytest.approx(0.9, abs=0.025)


def test_stopping_early_keeps_the_level_and_the_interval_and_spares_refits(no_margins):
    """The counts of pairs are too large to steady the noise, and no margin helps."""
    rng, outcomes = np.random.default_rng(0), []
    for own, *gaps in rng.normal(0, 0.1, (8000, 21)):
        for count in 8, 14, 20:
            if (test := judged(own, gaps[:count])).is_settled(20, lexicons=1):
                break
        outcomes.append((test.p < LEVEL, count))
    false_findings, refits = np.mean(outcomes, axis=0)
    assert 0.004 < false_findings <= LEVEL
    assert refits < 10


@pytest.mark.parametrize(
    ("bits", "se", "allowance", "verdict"),
    [
        (0.5, 0.05, 0.6, "fewer"),
        (-0.5, 0.05, 0.15, "more"),
        (-0.5, 0.05, 0.6, "consistent"),
        (0.1, 0.05, 0.15, "consistent"),
        (0.1, 0.05, 0.9, "inconclusive"),
        (0.4, 0.25, 0.15, "inconclusive"),
    ],
)
def test_verdicts(bits, se, allowance, verdict):
    assert finding(Effect(bits, se, 20, 1000, allowance)) == verdict


@pytest.mark.parametrize(
    ("bits", "shared", "verdict"), [(-0.2, 70, "more"), (-0.2, 20, "consistent"), (0.05, 70, "consistent")]
)
def test_improbable_forms_give_more_only_beyond_roughness_and_with_the_total(bits, shared, verdict):
    assert finding(Effect(bits, 0.05, 20, 1000, 0.5), ImprobableForms(2000, shared, 15)) == verdict


def test_a_handful_of_pairs_is_no_finding_however_alike_the_refits_are():
    gaps = np.random.default_rng(0).normal(0, 0.01, 20)
    one = CalibratedTest.of(census(-math.log2(3), pairs=1), [census(gap, pairs=0) for gap in gaps])
    none = CalibratedTest.of(census(math.log2(9), pairs=0), [census(gap, pairs=4) for gap in gaps])
    assert one.finding(one.p) == none.finding(none.p) == "inconclusive"


def test_holm_by_hand():
    assert adjust_p([0.04, 0.001, 0.6, 0.03]) == pytest.approx([0.09, 0.004, 0.6, 0.09])
    assert adjust_p([math.nan, 0.04, 0.01]) == pytest.approx([math.nan, 0.04, 0.02], nan_ok=True)
