"""Lets precision follow mass: light prefixes hold nearly all of the work and almost none of Sα."""

from collections.abc import Sequence

import numpy as np
import torch

from renyi.measure.entropy.forecast import Forecast
from renyi.measure.tree.walk import Tier
from renyi.measure.tree.words import sample_words, score_words
from renyi.models.protocol import Model
from renyi.streams import Stream

EXACT = Tier(torch.float64, error=1e-13)

_PROBE_WORDS = 256
_SAFETY = 3
_SHARE_OF_WIDTH = 0.04
# Down to the paper's δ, counts of words and prefixes should not hang on 16-bit rounding.
_HALF_PRECISION_BELOW = 1e-8


def measure_tiers(model: Model, *, batch_size: int) -> list[Tier]:
    """Each of the model's coarser precisions, with the error that it shows against float64 on sampled words.

    Sα errs by a weighted mean of its words' errors, which is well inside a multiple of their root mean square.
    """
    coarse = model.precisions[1:]
    if not coarse:
        return []
    forms, _ = sample_words(model, _PROBE_WORDS, Stream.ROUNDING.rng(0), batch_size=batch_size)
    exact_bits = score_words(model, forms, batch_size=batch_size)
    tiers = []
    for precision in coarse:
        error_bits = score_words(model, forms, batch_size=batch_size, precision=precision) - exact_bits
        error = _SAFETY * np.log(2) * np.sqrt(np.mean(error_bits**2))
        tiers.append(Tier(precision, error=max(float(error), torch.finfo(precision).eps)))
    return tiers


def assign_tiers(coarse: Sequence[Tier], delta: float, forecast: Forecast) -> list[Tier]:
    """Gives each precision the prefixes whose rounding is a small share of the interval's width at δ.

    All that lies under the prefixes lighter than T adds at most B(T) = B(δ)·(T/δ)^decay to A + B.
    """
    tiers, current = [], EXACT
    for tier in coarse:
        largest_ratio = _SHARE_OF_WIDTH / (forecast.ladder.order * tier.error)
        log_ceiling = np.log(delta) + np.log(largest_ratio) / forecast.decay
        ceiling = float(np.exp(min(log_ceiling, 0)))
        if tier.precision == torch.float16:
            ceiling = min(ceiling, _HALF_PRECISION_BELOW)
        if ceiling > delta:
            tiers.append(Tier(current.precision, ceiling, current.error))
            current = tier
    return [*tiers, current]
