"""Null: the lexicon against ones drawn from its model, taken as true.

Each shard is a block of lexicons within a group of subtrees.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np
import pandas as pd

from renyi.measure.chance.monte_carlo import NullDistribution
from renyi.measure.chance.null import count_pairs, words_in_part
from renyi.measure.tree.crown import Subtrees
from renyi.models.protocol import Model
from renyi.runtime.plans import Plan
from renyi.runtime.shard import Arrays, Context
from renyi.streams import Stream
from renyi.study.cases import Case
from renyi.study.settings import NullSettings
from renyi.study.steps.result import Columns, StepResult, Tables
from renyi.study.trained import TrainedModel, batch_size

_WORDS_PER_SHARD = 2**24
# Large blocks share more prefixes, but each of a block's shards returns a count for every lexicon in it.
_MAX_BLOCK_LEXICONS, _MAX_BLOCK_WORDS = 2**17, 2**32


@dataclass(frozen=True)
class FixedModelTest(StepResult):
    NULLABLE_TYPES: ClassVar = {"paper_rejects": "boolean"}

    null: NullDistribution
    observed_pairs: int
    follows_paper: bool

    def columns(self) -> Columns:
        tails = self.null.tails(self.observed_pairs)
        return {
            **self.null.figures(),
            "p_fewer": tails.fewer,
            "p_more": tails.more,
            "p_fixed": tails.two_sided,
            "paper_rejects": tails.paper_rejects if self.follows_paper else None,
        }

    def tables(self) -> Tables:
        return {"null": null_table(self.null, numbered_by="draw")}


def run(case: Case, model: TrainedModel) -> Plan[FixedModelTest]:
    settings = NullSettings(seed=case.seed, size=len(case.lexicon), lexicons=case.settings.null_lexicons)
    return FixedModelTest((yield from draw_null(model, settings)), case.lexicon.pairs, case.follows_paper)


def draw_null(model: TrainedModel, settings: NullSettings) -> Plan[NullDistribution]:
    rest = (yield from model.crown()).rest
    block_size = min(_MAX_BLOCK_LEXICONS, _MAX_BLOCK_WORDS // settings.size)
    pairs = []
    for first in range(0, settings.lexicons, block_size):
        lexicons = min(block_size, settings.lexicons - first)
        parts = rest.split(rest.mass, math.ceil(lexicons * settings.size / _WORDS_PER_SHARD))
        masses = np.array([part.mass.sum() for part in parts])
        draw = partial(_draw, masses=masses, size=settings.size, lexicons=lexicons, seed=settings.seed, block=first)
        works = (partial(draw, part=part, index=index) for index, part in enumerate(parts))
        results = yield from model.map(f"null lexicons {first + 1:,} to {first + lexicons:,}", works)
        pairs.append(np.sum([result["pairs"] for result in results], axis=0))
    return NullDistribution(settings.size, np.concatenate(pairs))


def null_table(null: NullDistribution, *, numbered_by: str) -> pd.DataFrame:
    draws = np.arange(len(null.pairs))
    return pd.DataFrame({numbered_by: draws, "pairs": null.pairs, "sample_entropy": null.sample_entropies})


def _draw(
    context: Context[Model],
    part: Subtrees,
    index: int,
    masses: np.ndarray,
    size: int,
    lexicons: int,
    seed: int,
    block: int,
) -> Arrays:
    words = words_in_part(masses, index, size=size, lexicons=lexicons, seed=seed, block=block)
    rng = Stream.NULL_WORDS.rng(seed, block, index)
    return {"pairs": count_pairs(context.asset, part, words, rng, batch_size=batch_size(context))}
