"""What held-out probabilities show: the floor test, and each form's expected homophones."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

FLOOR_LEVEL = 0.005


@dataclass(frozen=True)
class Floor:
    """For any model q, Cauchy–Schwarz gives S₂(p) ≥ (Σ p·q)² / S₂(q). So no i.i.d. lexicon expects fewer `pairs`."""

    pairs: float
    z: float

    @classmethod
    def under(cls, held_out: np.ndarray, homophones: np.ndarray, power_sum: float) -> Self:
        """From each entry's held-out probability and number of homophones, and an upper bound on S₂(q)."""
        entries, mean = len(held_out), float(held_out.mean())
        floor, shares = mean**2 / power_sum, homophones / (entries - 1)
        observed, influence = float(shares.mean()), shares - held_out * mean / power_sum
        variance = max(0, 4 * float(influence.var()) / entries - 4 * observed / entries**2)
        variance += 2 * max(observed, floor) / entries**2
        return cls(floor * math.comb(entries, 2), (observed - floor) / math.sqrt(variance) if variance else 0.0)

    @property
    def p(self) -> float:
        """One-sided: too many homophones can always be blamed on the model."""
        return float(special.ndtr(self.z))


def expected_homophones(probability: np.ndarray, entries: int) -> np.ndarray:
    """E[n − 1 | n ≥ 1] for n ~ Binomial(entries, probability): a form has a row only if it occurs."""
    with np.errstate(divide="ignore", invalid="ignore"):
        given_one = entries * probability / -np.expm1(entries * np.log1p(-probability))
    return np.where(probability > 0, given_one - 1, 0).clip(min=0)
