"""Verdict: the calibrated test, which models may give it, and what must be said beside it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from renyi.measure.chance.calibrated import Effect, adjust_p
from renyi.models.settings import FitSettings
from renyi.runtime.plans import Plan, Task, together
from renyi.study.cases import Case
from renyi.study.refitting import Refit, measure_gap, refit
from renyi.study.settings import DEFAULT_REFITS
from renyi.study.steps.result import Columns, StepResult, Tables
from renyi.study.trained import TrainedModel

VALIDATED_ENTRIES = (1_500, 30_000)
_UNTESTED = Effect(bits=math.nan, se=math.nan, refits=0, entries=1)


@dataclass(frozen=True)
class Verdict(StepResult):
    NULLABLE_TYPES: ClassVar = {"verdict": "string"}

    case: Case
    observed_gap: float = math.nan
    refits: Sequence[Refit] = ()
    adjusted_p: float | None = None
    """Over the study's lexicons. None for a lexicon on its own."""

    @cached_property
    def effect(self) -> Effect:
        if not self.refits:
            return _UNTESTED
        gaps, pairs = np.array([each.gap for each in self.refits]), np.array([each.pairs for each in self.refits])
        return Effect.against(self.observed_gap, gaps, pairs, len(self.case.lexicon))

    @classmethod
    def across_lexicons(cls, results: Sequence[Self]) -> list[Self]:
        adjusted = adjust_p([each.effect.p for each in results])
        return [replace(each, adjusted_p=float(p)) for each, p in zip(results, adjusted, strict=True)]

    def columns(self) -> Columns:
        effect, objection = self.effect, _objection(self.case)
        (lower, upper), (towards_fewer, towards_more) = effect.interval, effect.detectable
        p_adjusted = effect.p if self.adjusted_p is None else self.adjusted_p
        verdict = None if objection else effect.verdict(p_adjusted)
        return {
            "effect_bits": effect.bits,
            "effect_se": effect.se,
            "effect_lower": lower,
            "effect_upper": upper,
            "pairs_ratio": _ratio(effect.bits),
            "pairs_ratio_lower": _ratio(upper),
            "pairs_ratio_upper": _ratio(lower),
            "detectable_fewer_bits": towards_fewer,
            "detectable_more_bits": towards_more,
            "p_calibrated": effect.p,
            "p_adjusted": p_adjusted,
            "verdict": verdict,
            "verdict_note": " ".join(self._caveats(verdict)) if verdict else objection,
        }

    def tables(self) -> Tables:
        refits = {
            "refit": np.arange(len(self.refits)),
            "pairs": np.array([each.pairs for each in self.refits], np.int64),
            "gap": np.array([each.gap for each in self.refits], float),
        }
        return {"refits": pd.DataFrame(refits).assign(observed_gap=self.observed_gap)}

    def _caveats(self, verdict: str) -> list[str]:
        lexicon, (smallest, largest) = self.case.lexicon, VALIDATED_ENTRIES
        caveats = []
        if not smallest <= len(lexicon) <= largest or len(self.refits) < DEFAULT_REFITS:
            covered = f"{smallest:,} to {largest:,} entries, with {DEFAULT_REFITS} refits"
            caveats.append(f"This verdict is unvalidated: the calibration study covers {covered}.")
        if lexicon.blind_spot:
            caveats.append(f"This verdict was asked for although {lexicon.blind_spot}.")
        if verdict == "inconclusive":
            caveats.append("The lexicon has too few homophones to tell chance from a doubling or a halving.")
        if verdict == "consistent":
            caveats.append(
                "This is no proof that there is no pressure: one under the detectable effect could be missed."
            )
        if verdict == "more":
            caveats.append("Sound patterns that the model missed would also give this.")
        if verdict == "fewer" and lexicon.has_complex_words:
            caveats.append("This lexicon holds complex words, and morphology alone does this, with no avoidance.")
        return caveats


def run(case: Case, model: TrainedModel) -> Plan[Verdict]:
    if not (count := count_fits(case)):
        return Verdict(case)
    observed = Task(measure_gap(model, case.splits, case.seed))
    refits = Task(refit(model, case.splits, case.method, case.seed, range(count)))
    yield from together(observed, refits)
    return Verdict(case, observed.result, refits.result)


def count_fits(case: Case) -> int:
    return 0 if _why_no_refits(case) else case.settings.refits


def _why_no_refits(case: Case) -> str | None:
    if case.follows_paper:
        return "No verdict: the paper's test ignores that the model was fitted, and rejects random lexicons too."
    if not case.method.family.calibrated:
        return "No verdict: this model has not passed the calibration study."
    return None if case.settings.refits else "No verdict: the test needs refits, and --refits is 0."


def _objection(case: Case) -> str | None:
    if reason := _why_no_refits(case):
        return reason
    if case.lexicon.blind_spot and not case.settings.trust_source:
        return f"No verdict: {case.lexicon.blind_spot}. --trust-source overrides this."
    if case.method.recipe != case.method.family.model_class.recipe(FitSettings(), case.splits):
        return "No verdict: only the LSTM's default recipe has passed the calibration study."
    return None


def _ratio(effect_bits: float) -> float:
    return 2.0 ** min(-effect_bits, 1000)
