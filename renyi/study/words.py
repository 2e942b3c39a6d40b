"""Scoring and sampling words."""

from functools import partial

import numpy as np
import pandas as pd

from renyi.errors import RenyiError
from renyi.measure.tree.words import sample_words, score_words
from renyi.models.forms import Forms
from renyi.models.protocol import Model
from renyi.runtime.plans import Plan
from renyi.runtime.shard import Arrays, Context
from renyi.streams import Stream
from renyi.study.settings import SampleSettings
from renyi.study.trained import TrainedModel, batch_size

_SCORED_PER_SHARD = 8_192
_SAMPLED_PER_SHARD = 32_768
_MAX_REJECTIONS = 2_000_000


def score(model: TrainedModel, forms: Forms) -> Plan[np.ndarray]:
    """Each form's surprisal in bits, computed in float64."""
    chunks = np.split(np.arange(len(forms)), range(_SCORED_PER_SHARD, len(forms), _SCORED_PER_SHARD))
    results = yield from model.map("scoring", (partial(_score, forms=forms.take(chunk)) for chunk in chunks))
    return np.concatenate([result["bits"] for result in results])


def pseudowords(
    model: TrainedModel, settings: SampleSettings, taken: set[str] | None
) -> Plan[tuple[list[str], np.ndarray]]:
    """Words and their surprisals in bits, by rejection. With `taken`, they are new to it and to each other."""
    words: list[str] = []
    bits: list[float] = []
    drawn, wanted = 0, settings.count
    while len(words) < settings.count:
        if drawn >= _MAX_REJECTIONS + 100 * len(words):
            raise RenyiError(
                f"{drawn:,} draws gave only {len(words):,} such words. Lower --count, or choose another --length."
            )
        works = (
            partial(_sample, count=min(_SAMPLED_PER_SHARD, drawn + wanted - first), seed=settings.seed, first=first)
            for first in range(drawn, drawn + wanted, _SAMPLED_PER_SHARD)
        )
        for result in (yield from model.map("sampling", works)):
            forms = gather_forms([result])
            fitting = np.flatnonzero(forms.lengths == (settings.length or forms.lengths))
            spelled = forms.take(fitting).decode(model.file.phones)
            for word, surprisal in zip(spelled, result["bits"][fitting].tolist(), strict=True):
                if taken is None or word not in taken:
                    words.append(word)
                    bits.append(surprisal)
                    if taken is not None:
                        taken.add(word)
        drawn += wanted
        wanted = min(max(drawn, 1000), _MAX_REJECTIONS)
    return words[: settings.count], np.array(bits[: settings.count])


def words_table(columns: dict[str, list[str]], bits: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(columns, dtype="str").assign(surprisal_bits=bits, probability=np.exp2(-bits))


def gather_forms(results: list[Arrays]) -> Forms:
    return Forms.concatenate([Forms(result["symbols"], result["lengths"]) for result in results])


def _score(context: Context[Model], forms: Forms) -> Arrays:
    return {"bits": score_words(context.asset, forms, batch_size=batch_size(context))}


def _sample(context: Context[Model], count: int, seed: int, first: int) -> Arrays:
    rng = Stream.SAMPLE.rng(seed, first)
    forms, bits = sample_words(context.asset, count, rng, batch_size=batch_size(context))
    return {"symbols": forms.symbols, "lengths": forms.lengths, "bits": bits}
