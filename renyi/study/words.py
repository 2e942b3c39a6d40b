"""Scoring and sampling words, and the sampled Shannon entropy."""

import math

import numpy as np

from renyi.errors import RenyiError
from renyi.measure.entropy.shannon import estimate_shannon, sample_moments
from renyi.measure.tree.words import sample_words, score_words
from renyi.models.forms import Forms
from renyi.runtime.shard import Arrays, Context, Plan
from renyi.study.settings import SampleSettings
from renyi.study.subject import Stream, Subject, batch_size

_SHANNON_ERROR_BITS, _SHANNON_ERROR_SHARE = 0.02, 5e-4
_SCORED_PER_SHARD = 8_192
_SAMPLED_PER_SHARD = 32_768
_MAX_REJECTIONS = 2_000_000


def score(subject: Subject, forms: Forms) -> Plan[np.ndarray]:
    """Each form's surprisal in bits, computed in float64."""
    chunks = np.split(np.arange(len(forms)), range(_SCORED_PER_SHARD, len(forms), _SCORED_PER_SHARD))
    results = yield from subject.map("scoring", _score, [(forms.take(chunk),) for chunk in chunks])
    return np.concatenate([result["bits"] for result in results])


def pseudowords(
    subject: Subject, settings: SampleSettings, taken: set[str] | None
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
        calls = [
            (min(_SAMPLED_PER_SHARD, drawn + wanted - first), (settings.seed, Stream.SAMPLE, first))
            for first in range(drawn, drawn + wanted, _SAMPLED_PER_SHARD)
        ]
        for result in (yield from subject.map("sampling", _sample, calls)):
            forms = gather_forms([result])
            fitting = np.flatnonzero(forms.lengths == (settings.length or forms.lengths))
            spelled = forms.take(fitting).decode(subject.file.phones)
            for word, surprisal in zip(spelled, result["bits"][fitting].tolist(), strict=True):
                if taken is None or word not in taken:
                    words.append(word)
                    bits.append(surprisal)
                    if taken is not None:
                        taken.add(word)
        drawn += wanted
        wanted = min(max(drawn, 1000), _MAX_REJECTIONS)
    return words[: settings.count], np.array(bits[: settings.count])


def sampled_shannon(subject: Subject, seed: int) -> Plan[tuple[float, float]]:
    """The entropy, and its standard error, which is small in bits or, for very long words, beside the entropy."""
    moments: list[np.ndarray] = []
    wanted = 1
    while wanted > len(moments):
        calls = [((seed, Stream.SHANNON, shard),) for shard in range(len(moments), wanted)]
        moments += [each["moments"] for each in (yield from subject.map("Shannon entropy", _sample_moments, calls))]
        entropy, error = estimate_shannon(np.sum(moments, axis=0))
        wanted = math.ceil(len(moments) * (error / max(_SHANNON_ERROR_BITS, _SHANNON_ERROR_SHARE * entropy)) ** 2)
    return entropy, error


def gather_forms(results: list[Arrays]) -> Forms:
    return Forms.concatenate([Forms(result["symbols"], result["lengths"]) for result in results])


def _score(context: Context, forms: Forms) -> Arrays:
    return {"bits": score_words(context.asset, forms, batch_size=batch_size(context))}


def _sample(context: Context, count: int, seed: tuple[int, ...]) -> Arrays:
    forms, bits = sample_words(context.asset, count, np.random.default_rng(seed), batch_size=batch_size(context))
    return {"symbols": forms.symbols, "lengths": forms.lengths, "bits": bits}


def _sample_moments(context: Context, seed: tuple[int, ...]) -> Arrays:
    rng = np.random.default_rng(seed)
    return {"moments": sample_moments(context.asset, _SAMPLED_PER_SHARD // 2, rng, batch_size=batch_size(context))}
