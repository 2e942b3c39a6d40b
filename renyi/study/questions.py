"""The debate's own questions, each against lexicons drawn from the model.

A lexicon differs from its model's draws partly because the model was fitted to it. Each refit shows how large that
difference is by chance, as it does for the verdict.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
import torch

from renyi.lexicon.entries import Lexicon
from renyi.lexicon.vowels import find_vowels
from renyi.measure.chance.calibrated import adjust_p
from renyi.measure.chance.comparison import compare
from renyi.measure.profile.matching import draw_lexicons
from renyi.measure.profile.statistics import Yardstick
from renyi.measure.tree.words import score_words
from renyi.models.forms import Forms
from renyi.runtime.shard import Arrays, Context, Plan, Shard, Stage
from renyi.study.refitting import Refitted
from renyi.study.settings import QuestionSettings
from renyi.study.subject import Stream, Subject, batch_size, load_model

_DRAWS_PER_SHARD = 4


@dataclass(frozen=True)
class Questions:
    forms: Forms
    yardstick: Yardstick
    settings: QuestionSettings

    @classmethod
    def about(cls, lexicon: Lexicon, settings: QuestionSettings) -> Self:
        phones = lexicon.phones
        counted = find_vowels(phones, settings.vowels) if settings.match_length == "syllables" else phones
        forms = Forms.encode(sorted(lexicon.forms), phones)
        return cls(forms, Yardstick.of(forms, np.array([0, *(phone in counted for phone in phones)])), settings)

    def measure(self, subject: Subject, seed: int) -> Plan[tuple[np.ndarray, np.ndarray]]:
        """The lexicon's statistics, and [draws, statistics] for lexicons drawn from its model."""
        draws = self.settings.draws
        calls = [
            (self, min(_DRAWS_PER_SHARD, draws - first), (seed, 0, first))
            for first in range(0, draws, _DRAWS_PER_SHARD)
        ]
        own, results = yield [
            subject.call("the lexicon's statistics", _observe, self),
            subject.map("lexicons for the other questions", _draw, calls),
        ]
        return own["observed"], np.concatenate([result["drawn"] for result in results])

    def fitting_errors(self, name: str, refitted: Sequence[Refitted], seed: int) -> Plan[np.ndarray]:
        """[refits, statistics]: how far each refitted lexicon lies from the draws of its own model."""
        shards = [
            Shard(_measure_refit, None, (each.model, replace(self, forms=each.forms), (seed, 1, index)))
            for index, each in enumerate(refitted)
        ]
        results = yield Stage(f"{name}: the other questions on the refits", shards)
        return np.array([result["observed"] - result["drawn"].mean(axis=0) for result in results])

    def answer(self, observed: np.ndarray, drawn: np.ndarray, errors: np.ndarray | None) -> pd.DataFrame:
        """With no refits the comparison is descriptive, and has no p."""
        null_mean = drawn.mean(axis=0)
        compared = compare(observed, drawn if errors is None else null_mean + errors)
        table = pd.DataFrame(self.yardstick.statistics, columns=["statistic", "at"])
        table = table.assign(observed=observed, null_mean=null_mean, **compared._asdict(), p_adjusted=np.nan)
        if not table.query("statistic == 'pairs'").observed.item():  # with no homophones there is nothing to regress
            table = table[~table.statistic.str.endswith("_slope")].copy()
        table["p"] = table.p.where(table["at"].isna() & (errors is not None))
        table.loc[table.p.notna(), "p_adjusted"] = adjust_p(table.p.dropna().tolist())
        return table.assign(allows_for_fit=errors is not None, matched_on=self.settings.match_length or "nothing")


def _observe(context: Context, asked: Questions) -> Arrays:
    bits = score_words(context.asset, asked.forms, batch_size=batch_size(context), precision=torch.float32)
    return {"observed": asked.yardstick.measure(asked.forms, bits)}


def _draw(context: Context, asked: Questions, draws: int, seed: tuple[int, ...]) -> Arrays:
    matched = asked.yardstick if asked.settings.match_length else None
    rng = np.random.default_rng((*seed, Stream.QUESTIONS))
    drawn = draw_lexicons(context.asset, asked.forms, draws, matched, rng, batch_size=batch_size(context))
    return {"drawn": np.array([asked.yardstick.measure(*each) for each in drawn])}


def _measure_refit(context: Context, file: np.ndarray, asked: Questions, seed: tuple[int, ...]) -> Arrays:
    """A refit's model is used once, so it comes as an argument and not as an asset that a worker keeps."""
    context = replace(context, asset=load_model(file.tobytes(), context.device))
    return _observe(context, asked) | _draw(context, asked, _DRAWS_PER_SHARD, seed)
