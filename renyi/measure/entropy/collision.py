"""Quick estimates of Hα, whose cost does not depend on how spread out the model is."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from scipy import special

from renyi.measure.entropy.enumeration import Ladder, Sums, list_words, sum_crown, sum_subtrees
from renyi.measure.tree.crown import grow_crown
from renyi.measure.tree.walk import Tier
from renyi.measure.tree.words import sample_words
from renyi.models.protocol import Model

_MIN_DRAWS = 8_192
_SHARE_OF_VARIANCE = 0.02
_LARGEST_DELTA = 1e-5
_TIER = Tier(torch.float32)


def estimate_collision_entropy(model: Model, entries: int, rng: np.random.Generator, *, batch_size: int) -> float:
    """H₂ in bits.

    With n draws, the estimate's variance is at most δ·S₂/n. The share of pairs in a lexicon of M entries has a
    variance of about 2·S₂/M², and δ is set to make the first a small part of the second.
    """
    draws = max(entries, _MIN_DRAWS)
    delta = min(_SHARE_OF_VARIANCE * 2 * draws / entries**2, _LARGEST_DELTA)
    crown = grow_crown(model, batch_size=batch_size)
    ladder = Ladder.down_to(delta, 2, crown)
    sums = sum_crown(crown, ladder, _TIER) + sum_subtrees(model, crown.rest, ladder, [_TIER], batch_size=batch_size)
    _, bits = sample_words(model, draws, rng, batch_size=batch_size)
    return _complete(Sums(*sums[-1]).power_sum * ladder.unit**2, bits, delta, 2)


def estimate_spectrum(
    model: Model, orders: Sequence[float], rng: np.random.Generator, *, batch_size: int
) -> list[float]:
    """Hα in bits at each order above 1, to about 0.03 bits."""
    rest, delta = grow_crown(model, batch_size=batch_size).rest, _LARGEST_DELTA
    _, listed = list_words(model, rest, delta, [_TIER], batch_size=batch_size)
    _, bits = sample_words(model, 4 * _MIN_DRAWS, rng, batch_size=batch_size)
    return [_complete(float(np.sum(listed**order)), bits, delta, order) for order in orders]


def _complete(power_sum: float, sampled_bits: np.ndarray, delta: float, order: float) -> float:
    """Hα from Sα = η + E[p(w)^(α − 1) if p(w) < δ, else 0]: Wδ was enumerated, and the other words are sampled."""
    light = sampled_bits[sampled_bits > -math.log2(delta)]
    log_terms = -light * (order - 1) * math.log(2) - math.log(len(sampled_bits))
    if power_sum:
        log_terms = np.append(log_terms, math.log(power_sum))
    return float(special.logsumexp(log_terms)) / math.log(2) / (1 - order)
