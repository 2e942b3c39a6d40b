"""Verdict: the lexicon against chance lexicons, each refitted as it was fitted."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from renyi.lexicon.slips import told_apart
from renyi.measure.chance.bands import compare_bands
from renyi.measure.chance.calibrated import CalibratedTest, adjust_p
from renyi.measure.chance.census import Census, recount
from renyi.models.family import Method
from renyi.models.splits import split_lexicon
from renyi.runtime.plans import Plan, Task, together
from renyi.study.cases import Case
from renyi.study.refitting import Observed, Refit, observe, refit
from renyi.study.steps.fit import train
from renyi.study.steps.result import Columns, StepResult, Tables
from renyi.study.trained import TrainedModel
from renyi.study.withholding import caveats, objection, objection_to_copies

_LOOKS = (8, 14)
"""After this many refits, the test stops if its answer is settled."""


@dataclass(frozen=True)
class Figures:
    """The summary's columns. All are NaN where the verdict is withheld."""

    expected_pairs: float = math.nan
    pairs_ratio: float = math.nan
    pairs_ratio_lower: float = math.nan
    pairs_ratio_upper: float = math.nan
    effect_bits: float = math.nan
    effect_se: float = math.nan
    effect_lower: float = math.nan
    effect_upper: float = math.nan
    roughness_bits: float = math.nan
    allowance_bits: float = math.nan
    detectable_fewer_bits: float = math.nan
    detectable_more_bits: float = math.nan
    improbable_entries: float = math.nan
    improbable_pairs: float = math.nan
    improbable_expected: float = math.nan
    p_calibrated: float = math.nan
    p_adjusted: float = math.nan


@dataclass(frozen=True)
class Verdict(StepResult):
    NULLABLE_TYPES: ClassVar = {"verdict": "string"}

    case: Case
    model: TrainedModel
    observed: Observed | None = None
    refits: Sequence[Refit] = ()
    adjusted_p: float = math.nan
    """Over the study's lexicons. NaN for one that is judged on its own."""

    @cached_property
    def test(self) -> CalibratedTest:
        return self._against_refits(self._own.census)

    @cached_property
    def withheld_because(self) -> str | None:
        if self.observed is None:
            return objection(self.case)
        lexicon, own = self.case.lexicon, self._own
        if (entries := told_apart(lexicon)) == lexicon.entries_by_form:
            return None
        bits = dict(zip(own.forms.decode(lexicon.phones), own.word_bits, strict=True))
        census = recount(own.census, np.array([bits[form] for form in entries]), np.array(list(entries.values())))
        return objection_to_copies(self.test, self._against_refits(census))

    @property
    def trusted_refits(self) -> Sequence[Refit]:
        """None, if the verdict is withheld."""
        return () if self.withheld_because else self.refits

    @classmethod
    def across_lexicons(cls, results: Sequence[Self]) -> list[Self]:
        """A subsample repeats its lexicon's question, so it neither counts against the others nor is adjusted."""
        p_values = [math.nan if each.withheld_because or each.case.is_subsample else each.test.p for each in results]
        return [replace(each, adjusted_p=float(p)) for each, p in zip(results, adjust_p(p_values), strict=True)]

    def columns(self) -> Columns:
        if reason := self.withheld_because:
            return asdict(Figures()) | {"verdict": None, "verdict_note": f"No verdict: {reason}."}
        figures = self._figures()
        finding = self.test.finding(figures.p_adjusted)
        return asdict(figures) | {"verdict": finding, "verdict_note": " ".join(caveats(self.case, self.test, finding))}

    def tables(self) -> Tables:
        shown = [each.census for each in self.trusted_refits]
        refits = {
            "refit": np.arange(len(shown)),
            "pairs": np.array([each.pairs.sum() for each in shown], np.int64),
            "gap": np.array([each.gap for each in shown], float),
            "observed_gap": np.full(len(shown), self._own.census.gap if shown else math.nan),
        }
        return {"refits": pd.DataFrame(refits)} | ({"bands": self._bands} if shown else {})

    @property
    def _own(self) -> Observed:
        assert self.observed, "a verdict that was withheld from the start has no test"
        return self.observed

    @cached_property
    def _bands(self) -> pd.DataFrame:
        censuses = [each.census for each in self.refits]
        return pd.DataFrame(compare_bands(self._own.census, censuses, self.test.effect.expected_pairs))

    def _against_refits(self, census: Census) -> CalibratedTest:
        return CalibratedTest.of(census, [each.census for each in self.refits])

    def _figures(self) -> Figures:
        test, effect, improbable = self.test, self.test.effect, self._bands.iloc[0]
        (lower, upper), (towards_fewer, towards_more) = effect.interval(), effect.detectable
        ratio = effect.pairs / effect.expected_pairs
        return Figures(
            expected_pairs=effect.expected_pairs,
            pairs_ratio=ratio,
            pairs_ratio_lower=min(
                2**-upper, ratio
            ),  # the effect has half a pair more, which shows where there are none
            pairs_ratio_upper=2.0 ** min(-lower, 1000),
            effect_bits=effect.bits,
            effect_se=effect.se,
            effect_lower=lower,
            effect_upper=upper,
            roughness_bits=test.roughness_bits,
            allowance_bits=effect.allowance,
            detectable_fewer_bits=towards_fewer,
            detectable_more_bits=towards_more,
            improbable_entries=improbable.entries,
            improbable_pairs=improbable.observed,
            improbable_expected=improbable.expected,
            p_calibrated=test.p,
            p_adjusted=test.p if math.isnan(self.adjusted_p) else self.adjusted_p,
        )


def run(case: Case, model: TrainedModel) -> Plan[Verdict]:
    if objection(case):
        return Verdict(case, model)
    splits, method, most = case.splits, case.method, case.settings.refits
    if case.lexicon.splits:  # the refits are split at random, and the real lexicon must be treated as they are
        splits = split_lexicon(replace(case.lexicon, splits=None), seed=case.seed, distinct_forms=False)
        method = Method(method.family, method.family.model_class.recipe(case.settings, splits))
        model = (yield from train(f"{case.name}, split at random", splits, method, case.seed)).model
    first, *later = [*(count for count in _LOOKS if count < most), most]
    observed, refits = (
        Task(observe(model, splits, case.seed)),
        Task(refit(model, splits, method, case.seed, range(first))),
    )
    yield from together(observed, refits)
    verdict = Verdict(case, model, observed.result, refits.result)
    for count in later:
        if verdict.test.is_settled(most, case.lexicons_compared):
            break
        more = yield from refit(model, splits, method, case.seed, range(len(verdict.refits), count))
        verdict = replace(verdict, refits=[*verdict.refits, *more])
    return verdict


def count_fits(case: Case) -> int:
    """At most."""
    return 0 if objection(case) else case.settings.refits + bool(case.lexicon.splits)
