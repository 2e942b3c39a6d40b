"""How far a lexicon lies from the model that was fitted to it."""

import math

import numpy as np
from scipy import special

from renyi.measure.chance.sample_entropy import sample_entropy


def gap(pairs: int, surprisal_bits: np.ndarray, collision_entropy: float) -> float:
    """D = R + log₂(C² / S₂), in bits, where C is the mean probability that the model gives to the entries.

    R − H₂ would move with every small error in how peaked the fit is. C moves with it, and the ratio cancels such
    errors to first order. Half a pair is added, so that D is finite.
    """
    log2_mean = special.logsumexp(-surprisal_bits * math.log(2), b=1 / len(surprisal_bits)) / math.log(2)
    return float(sample_entropy(pairs + 0.5, len(surprisal_bits)) + 2 * log2_mean + collision_entropy)
