"""From an enumeration's sums to bounds on the Rényi entropy."""

import math
from dataclasses import dataclass
from typing import Self

from renyi.measure.entropy.enumeration import Ladder, Sums


@dataclass(frozen=True)
class Bounds:
    """What enumeration to one δ shows about Hα. Entropies are in bits."""

    delta: float
    lower: float
    upper: float
    """`lower` ≤ Hα ≤ `upper`, because A ≤ Sα ≤ A + B."""
    rounding: float
    """The part of `upper` − `lower` that allows for rounding."""
    truncated: float
    """The paper's estimate (eq. 6), from Wδ alone."""
    theorem_bound: float
    """Theorem 3.1: `truncated` exceeds Hα by at most this."""
    mass: float
    power_sum: float
    words: int
    prefixes: int
    mean_reached_surprisal: float
    """What the paper prints as H₁. It is no entropy: it grows without limit as δ falls."""

    @property
    def width(self) -> float:
        return self.upper - self.lower

    @classmethod
    def from_sums(cls, sums: Sums, delta: float, ladder: Ladder) -> Self:
        order, unit = ladder.order, ladder.unit

        def entropy(power_sum: float) -> float:
            if power_sum <= 0:
                return math.inf
            return max(0.0, (math.log2(power_sum) + order * math.log2(unit)) / (1 - order))

        most = sums.reached_power + sums.pruned_power
        lower, upper = entropy(most + sums.rounding), entropy(sums.reached_power - sums.rounding)
        rounding = (entropy(most) - lower) + (upper - entropy(sums.reached_power))
        # The words outside Wδ share 1 − ξ, each with under δ, so they add at most (1 − ξ)·δ^(α − 1) to Sα.
        missing = max(0.0, 1 - sums.mass) * (delta / unit) ** (order - 1) / unit
        return cls(
            delta=delta,
            lower=lower if most > 0 else -math.log2(unit),  # Hα is at least the surprisal of the likeliest word
            upper=upper,
            rounding=rounding if math.isfinite(upper) else 0.0,
            truncated=entropy(sums.power_sum),
            theorem_bound=math.log2(1 + missing / sums.power_sum) / (order - 1) if sums.power_sum else math.inf,
            mass=sums.mass,
            power_sum=sums.power_sum * unit**order,
            words=round(sums.words),
            prefixes=round(sums.prefixes),
            mean_reached_surprisal=sums.reached_surprisal / sums.reached_words if sums.reached_words else math.nan,
        )
