"""Folds: every entry is scored by a model that was not trained on it, for the floor test and the per-form table."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from renyi.lexicon.entries import Lexicon
from renyi.measure.chance.calibrated import adjust_p
from renyi.measure.chance.floor import FLOOR_LEVEL, Floor, expected_homophones
from renyi.measure.profile.neighbours import count_neighbours, distinct_forms
from renyi.models.forms import Forms
from renyi.models.splits import Splits, divide_entries
from renyi.runtime.crew import Crew
from renyi.runtime.plans import Plan, Task, each, together
from renyi.streams import Stream
from renyi.study.cases import Case
from renyi.study.settings import Accuracy
from renyi.study.steps.entropy import bound_power_sum
from renyi.study.steps.fit import train
from renyi.study.steps.result import Columns, StepResult, Tables
from renyi.study.trained import TrainedModel
from renyi.study.words import score

_DEV_SHARE = 1 / 16
_ACCURACY = Accuracy(tolerance=0.05, max_prefixes=2e6)  # a wider interval only lowers the floor: this by 3.4%
_UNTESTED = Floor(pairs=math.nan, z=math.nan)


@dataclass(frozen=True)
class Folds(StepResult):
    NULLABLE_TYPES: ClassVar = {"below_floor": "boolean"}

    floor: Floor = _UNTESTED
    forms: pd.DataFrame | None = None
    may_conclude: bool = False
    """False for a source that cannot show all homophones, which would fall under the floor for that alone."""
    is_subsample: bool = False
    p_adjusted: float = math.nan

    @classmethod
    def across_lexicons(cls, results: Sequence[Self]) -> list[Self]:
        adjusted = adjust_p(
            [each.floor.p if each.may_conclude and not each.is_subsample else math.nan for each in results]
        )
        return [
            each if math.isnan(p) else replace(each, p_adjusted=float(p))
            for each, p in zip(results, adjusted, strict=True)
        ]

    def columns(self) -> Columns:
        return {
            "floor_pairs": self.floor.pairs,
            "floor_z": self.floor.z,
            "p_floor": self.floor.p,
            "p_floor_adjusted": self.p_adjusted,
            "below_floor": self.p_adjusted < FLOOR_LEVEL if self.may_conclude else None,
        }

    def tables(self) -> Tables:
        return {} if self.forms is None else {"forms": self.forms}


@dataclass(frozen=True)
class _HeldOut:
    surprisal_bits: np.ndarray
    power_sum: float
    """An upper bound on the S₂ of the fold's model."""


def run(case: Case, fitted: TrainedModel, crew: Crew) -> Plan[Folds]:
    """Folds are of entries, not forms, since the floor needs each to be an independent draw."""
    if not (count := _count_folds(case)):
        return Folds()
    lexicon, shares_fit = case.lexicon, _shares_fit(case)
    if shares_fit:
        trained_on, held_out_already = divide_entries(lexicon, case.seed)
        parts = [held_out_already, *np.array_split(trained_on, count - 1)]
    else:
        parts = np.array_split(Stream.FOLDS.rng(case.seed).permutation(lexicon.by_form), count)
    forms, shuffled = Forms.encode(lexicon.forms, lexicon.phones), np.concatenate(parts)

    def fit_without(fold: int) -> Plan[TrainedModel]:
        rest = np.concatenate(parts[fold + 1 :] + parts[:fold])
        dev, training = np.split(rest, [max(round(_DEV_SHARE * len(rest)), 1)])
        splits = Splits(lexicon.phones, train=forms.take(training), dev=forms.take(dev), test=forms.take(parts[fold]))
        seed = Stream.FOLD_TRAINING.seed(case.seed, fold)
        return (yield from train(f"{case.name} fold {fold + 1}", splits, case.method, seed)).model

    def hold_out(fold: int) -> Plan[_HeldOut]:
        model = fitted if shares_fit and fold == 0 else (yield from fit_without(fold))
        bits, power_sum = Task(score(model, forms.take(parts[fold]))), Task(bound_power_sum(model, _ACCURACY, crew))
        yield from together(bits, power_sum)
        return _HeldOut(bits.result, power_sum.result)

    folds = yield from each(map(hold_out, range(count)))
    held_out = np.empty(len(lexicon))
    held_out[shuffled] = np.exp2(-np.concatenate([fold.surprisal_bits for fold in folds]))
    power_sum = float(np.mean([fold.power_sum for fold in folds]))
    floor = Floor.under(held_out[shuffled], np.array(lexicon.homophones)[shuffled], power_sum)
    may_conclude = case.settings.trust_source or not lexicon.blind_spot
    return Folds(floor, _forms_table(lexicon, forms, held_out), may_conclude, case.is_subsample, floor.p)


def count_fits(case: Case) -> int:
    return _count_folds(case) - _shares_fit(case)


def _count_folds(case: Case) -> int:
    return (case.settings.folds or 0) if case.has_best_model else 0


def _shares_fit(case: Case) -> bool:
    """The study's own model did not train on a random fifth of the entries, so it serves as one of five folds."""
    return _count_folds(case) == 5 and not case.follows_paper and not case.lexicon.splits


def _forms_table(lexicon: Lexicon, forms: Forms, held_out: np.ndarray) -> pd.DataFrame:
    words = defaultdict(list)
    for form, word in zip(lexicon.forms, lexicon.words, strict=True):
        words[form].append(word)
    first, of_entry, entries = distinct_forms(forms)
    pronunciations = [lexicon.forms[entry] for entry in first]
    probability, distinct = np.bincount(of_entry, held_out) / entries, forms.take(first)
    expected, neighbours = expected_homophones(probability, len(lexicon)), count_neighbours(distinct)
    with np.errstate(divide="ignore"):
        surprisal_bits = -np.log2(probability)
    table = pd.DataFrame({
        "pronunciation": pronunciations,
        "words": [", ".join(filter(None, words[form])) for form in pronunciations],
        "entries": entries,
        "length": distinct.lengths,
        "surprisal_bits": surprisal_bits,
        "expected_homophones": expected,
        "excess_homophones": entries - 1 - expected,
        "neighbours": neighbours.all,
        "minimal_pairs": neighbours.same_length,
    })  # fmt: skip
    return table.sort_values(["excess_homophones", "pronunciation"], ascending=[False, True], ignore_index=True)
