"""The debate's own questions, each against lexicons drawn from the model.

A lexicon differs from its model's draws partly because the model was fitted to it. Each refit shows how large that
difference is by chance, as it does for the verdict.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import torch

from renyi.lexicon.vowels import find_vowels
from renyi.measure.calibrated import adjust_p
from renyi.measure.comparison import compare
from renyi.measure.matching import draw_lexicons
from renyi.measure.profile import Yardstick
from renyi.measure.walk import fit_batch_size
from renyi.measure.words import score_words
from renyi.models.forms import Forms
from renyi.runtime.shard import Arrays, Context, Plan, Shard, Stage
from renyi.study.refitting import Refitted
from renyi.study.settings import QuestionSettings
from renyi.study.subject import Stream, Subject, load_model

_DRAWS_PER_SHARD = 4


@dataclass(frozen=True)
class Questions:
    forms: Forms
    yardstick: Yardstick
    settings: QuestionSettings

    @classmethod
    def about(cls, forms: Sequence[str], phones: Sequence[str], settings: QuestionSettings) -> Self:
        counted = find_vowels(phones, settings.vowels) if settings.match_length == "syllables" else phones
        encoded, units = Forms.encode(sorted(forms), phones), np.array([0, *(phone in counted for phone in phones)])
        return cls(encoded, Yardstick.of(encoded, units), settings)

    def measure(self, subject: Subject, seed: int) -> Plan[tuple[np.ndarray, np.ndarray]]:
        """The lexicon's statistics, and [draws, statistics] for lexicons drawn from its model."""
        draws, matched = self.settings.draws, self.settings.match_length is not None
        calls = [
            (None, self.forms, self.yardstick, matched, min(_DRAWS_PER_SHARD, draws - first), (seed, 0, first))
            for first in range(0, draws, _DRAWS_PER_SHARD)
        ]
        results = yield from subject.map("lexicons for the other questions", _measure, calls)
        return results[0]["observed"], np.concatenate([result["drawn"] for result in results])

    def fitting_errors(self, name: str, refitted: Sequence[Refitted], seed: int) -> Plan[np.ndarray]:
        """[refits, statistics]: how far each refitted lexicon lies from the draws of its own model."""
        shared = self.yardstick, self.settings.match_length is not None, _DRAWS_PER_SHARD
        shards = [
            Shard(_measure, None, (each.model, each.forms, *shared, (seed, 1, index)))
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


def _measure(
    context: Context,
    file: np.ndarray | None,
    forms: Forms,
    yardstick: Yardstick,
    matched: bool,
    draws: int,
    seed: tuple[int, ...],
) -> Arrays:
    """A refit's model is used once, so it comes as an argument and not as the asset."""
    model = context.asset if file is None else load_model(file.tobytes(), context.device)
    batch, rng = fit_batch_size(model, context.memory_share), np.random.default_rng((*seed, Stream.QUESTIONS))
    bits = score_words(model, forms, batch_size=batch, precision=torch.float32)
    drawn = draw_lexicons(model, forms, draws, yardstick if matched else None, rng, batch_size=batch)
    return {"observed": yardstick.measure(forms, bits), "drawn": np.array([yardstick.measure(*each) for each in drawn])}
