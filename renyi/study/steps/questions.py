"""Questions: the debate's other questions, each against lexicons drawn from the model.

A lexicon differs from its model's draws partly because the model was fitted to it. Each refit shows how large that
difference is by chance.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import torch

from renyi.lexicon.vowels import find_vowels
from renyi.measure.chance.calibrated import adjust_p
from renyi.measure.chance.comparison import compare
from renyi.measure.profile.matching import draw_lexicons
from renyi.measure.profile.statistics import TESTED, Yardstick
from renyi.measure.tree.words import score_words
from renyi.models.family import Family
from renyi.models.forms import Forms
from renyi.models.protocol import Model
from renyi.runtime.plans import Plan, Task, compute, together
from renyi.runtime.shard import Arrays, Context, Shard
from renyi.streams import Stream
from renyi.study.cases import Case
from renyi.study.refitting import Refit
from renyi.study.steps.result import StepResult, Tables
from renyi.study.trained import TrainedModel, batch_size

_DRAWS_PER_SHARD = 4


@dataclass(frozen=True)
class Answers(StepResult):
    table: pd.DataFrame | None = None

    def tables(self) -> Tables:
        return {} if self.table is None else {"questions": self.table}


@dataclass(frozen=True)
class _Asked:
    """A lexicon, and how it and those that are drawn for it are measured."""

    forms: Forms
    yardstick: Yardstick
    matched: bool


def run(case: Case, model: TrainedModel, refits: Sequence[Refit]) -> Plan[Answers]:
    settings = case.settings
    if not (settings.draws and case.has_best_model):
        return Answers()
    asked = _ask_about(case)
    works = (
        partial(_draw, asked=asked, draws=min(_DRAWS_PER_SHARD, settings.draws - first), seed=(case.seed, 0, first))
        for first in range(0, settings.draws, _DRAWS_PER_SHARD)
    )
    own = Task(model.call("the lexicon's statistics", partial(_observe, asked=asked)))
    draws = Task(model.map("lexicons for the other questions", works))
    errors = Task(_fitting_errors(case, asked, refits))
    yield from together(own, draws, errors)
    drawn = np.concatenate([result["drawn"] for result in draws.result])
    table = _answer(asked, own.result["observed"], drawn, errors.result if refits else None)
    return Answers(table.assign(matched_on=settings.match_length or "nothing"))


def _ask_about(case: Case) -> _Asked:
    phones, match_length = case.lexicon.phones, case.settings.match_length
    counted = find_vowels(phones, case.settings.vowels) if match_length == "syllables" else phones
    forms = Forms.encode(sorted(case.lexicon.forms), phones)
    return _Asked(
        forms, Yardstick.of(forms, np.array([0, *(phone in counted for phone in phones)])), bool(match_length)
    )


def _fitting_errors(case: Case, asked: _Asked, refits: Sequence[Refit]) -> Plan[np.ndarray]:
    """[refits, statistics]: how far each refitted lexicon lies from the draws of its own model."""
    work = partial(_measure_refit, family=case.method.family)
    shards = (
        Shard(partial(work, file=each.model_bytes, asked=replace(asked, forms=each.forms), seed=(case.seed, 1, index)))
        for index, each in enumerate(refits)
    )
    results = yield from compute(f"{case.name}: the other questions on the refits", shards)
    return np.array([result["observed"] - result["drawn"].mean(axis=0) for result in results])


def _answer(asked: _Asked, observed: np.ndarray, drawn: np.ndarray, errors: np.ndarray | None) -> pd.DataFrame:
    """Only a statistic that keeps its level has a p, and only with refits. The rest is description."""
    null_mean = drawn.mean(axis=0)
    compared = compare(observed, drawn if errors is None else null_mean + errors)
    table = pd.DataFrame(asked.yardstick.statistics, columns=["statistic", "at"])
    table = table.assign(observed=observed, null_mean=null_mean, **compared._asdict())
    is_pairs = table.statistic == "pairs"
    unwanted = is_pairs & (not asked.matched)  # that is the verdict's own question
    if not table.observed[is_pairs].item():  # with no homophones there is nothing to regress
        unwanted |= table.statistic.str.endswith("_slope")
    table = table[~unwanted]
    p = table.p.where(table.statistic.isin(TESTED) & (errors is not None) & (not asked.matched))
    return table.assign(p=p, p_adjusted=adjust_p(p.tolist()), allows_for_fit=errors is not None)


def _observe(context: Context[Model], asked: _Asked) -> Arrays:
    bits = score_words(context.asset, asked.forms, batch_size=batch_size(context), precision=torch.float32)
    return {"observed": asked.yardstick.measure(asked.forms, bits)}


def _draw(context: Context[Model], asked: _Asked, draws: int, seed: tuple[int, ...]) -> Arrays:
    matched = asked.yardstick if asked.matched else None
    rng = Stream.QUESTIONS.rng(*seed)
    drawn = draw_lexicons(context.asset, asked.forms, draws, matched, rng, batch_size=batch_size(context))
    return {"drawn": np.array([asked.yardstick.measure(*each) for each in drawn])}


def _measure_refit(
    context: Context[None], family: Family, file: np.ndarray, asked: _Asked, seed: tuple[int, ...]
) -> Arrays:
    """A refit's model is used once, so it comes as an argument and not as an asset that a worker keeps."""
    own = Context(context.device, family.load(file.tobytes(), context.device), context.memory_share, context.report)
    return _observe(own, asked) | _draw(own, asked, _DRAWS_PER_SHARD, seed)
