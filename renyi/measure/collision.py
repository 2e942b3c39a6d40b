"""A quick estimate of H₂ for refits, whose cost does not depend on how spread out the model is."""

import math

import numpy as np
import torch
from scipy import special

from renyi.measure.crown import grow_crown
from renyi.measure.enumeration import Ladder, Sums, sum_crown, sum_subtrees
from renyi.measure.walk import Tier
from renyi.measure.words import sample_words
from renyi.models.protocol import Model

_MIN_DRAWS = 8_192
_SHARE_OF_VARIANCE = 0.02


def estimate_collision_entropy(model: Model, entries: int, rng: np.random.Generator, *, batch_size: int) -> float:
    """H₂ in bits, from S₂ = η + E[p(w) if p(w) < δ, else 0]: Wδ is enumerated, and the other words are sampled.

    With n draws, the estimate's variance is at most δ·S₂/n. The share of pairs in a lexicon of M entries has a
    variance of about 2·S₂/M², and δ is set to make the first a small part of the second.
    """
    draws = max(entries, _MIN_DRAWS)
    delta = min(_SHARE_OF_VARIANCE * 2 * draws / entries**2, 1e-5)
    crown, tier = grow_crown(model, batch_size=batch_size), Tier(torch.float32)
    ladder = Ladder.down_to(delta, 2, crown)
    sums = sum_crown(crown, ladder, tier) + sum_subtrees(model, crown.rest, ladder, [tier], batch_size=batch_size)
    enumerated = Sums(*sums[-1]).power_sum * ladder.unit**2

    _, bits = sample_words(model, draws, rng, batch_size=batch_size)
    log_terms = -bits[bits > -math.log2(delta)] * math.log(2) - math.log(draws)
    if enumerated:
        log_terms = np.append(log_terms, math.log(enumerated))
    return -float(special.logsumexp(log_terms)) / math.log(2)
