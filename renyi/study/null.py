"""The null distribution in shards: each is a block of lexicons within a group of subtrees."""

import math

import numpy as np

from renyi.measure.chance.monte_carlo import NullDistribution
from renyi.measure.chance.null import count_pairs, words_in_part
from renyi.measure.tree.crown import Crown, Subtrees
from renyi.runtime.shard import Arrays, Context, Plan
from renyi.study.settings import NullSettings
from renyi.study.subject import Stream, Subject, batch_size

_WORDS_PER_SHARD = 2**24
# Large blocks share more prefixes, but each of a block's shards returns a count for every lexicon in it.
_MAX_BLOCK_LEXICONS, _MAX_BLOCK_WORDS = 2**17, 2**32


def draw_null(subject: Subject, settings: NullSettings, crown: Crown | None = None) -> Plan[NullDistribution]:
    rest = (crown or (yield from subject.crown())).rest
    block_size = min(_MAX_BLOCK_LEXICONS, _MAX_BLOCK_WORDS // settings.size)
    pairs = []
    for first in range(0, settings.lexicons, block_size):
        lexicons = min(block_size, settings.lexicons - first)
        parts = rest.split(rest.mass, math.ceil(lexicons * settings.size / _WORDS_PER_SHARD))
        masses = np.array([part.mass.sum() for part in parts])
        calls = [
            (part, index, masses, settings.size, lexicons, settings.seed, first) for index, part in enumerate(parts)
        ]
        results = yield from subject.map(f"null lexicons {first + 1:,} to {first + lexicons:,}", _draw, calls)
        pairs.append(np.sum([result["pairs"] for result in results], axis=0))
    return NullDistribution(settings.size, np.concatenate(pairs))


def _draw(
    context: Context, part: Subtrees, index: int, masses: np.ndarray, size: int, lexicons: int, seed: int, block: int
) -> Arrays:
    words = words_in_part(masses, index, size=size, lexicons=lexicons, seed=(seed, Stream.NULL_PARTS, block))
    rng = np.random.default_rng((seed, Stream.NULL_WORDS, block, index))
    return {"pairs": count_pairs(context.asset, part, words, rng, batch_size=batch_size(context))}
