"""Extends a cheap enumeration to smaller δ, along which the work and the width follow power laws."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from renyi.measure.entropy.enumeration import Ladder, Sums

SMALLEST_DELTA = 1e-300
_SLOWING = 0.973  # the growth of one decade over that of the last, as measured on English
_MARGIN = 0.8  # aims under the tolerance, since a near miss costs a second pass


@dataclass(frozen=True)
class Forecast:
    ladder: Ladder
    last: Sums
    growth: float
    """The number of prefixes goes as δ^−growth, at first."""
    decay: float
    """B, and so the interval's width, goes as δ^decay."""

    @classmethod
    def from_sums(cls, ladder: Ladder, sums: Sequence[Sums]) -> Self:
        # The last δ can be close to the decade above it, and so short a span would give a poor slope.
        above = max(rung for rung, delta in enumerate(ladder.deltas) if rung == 0 or delta >= 3 * ladder.deltas[-1])
        span = math.log(ladder.deltas[above] / ladder.deltas[-1])
        earlier, last = sums[above], sums[-1]
        if span < 1:
            return cls(ladder, last, growth=1, decay=ladder.order)  # the most that either can be
        growth = math.log(last.prefixes / earlier.prefixes) / span
        decay = ladder.order
        if earlier.pruned_power > 0 and last.pruned_power > 0:
            decay = math.log(earlier.pruned_power / last.pruned_power) / span
        # Pruned prefixes share a mass of at most 1, each with under δ, so in the long run B ≤ δ^(α − 1).
        return cls(ladder, last, min(max(growth, 0.1), 1), min(max(decay, ladder.order - 1), ladder.order))

    @property
    def delta(self) -> float:
        return self.ladder.deltas[-1]

    def prefixes_at(self, delta: float) -> float:
        decades = math.log10(self.delta / delta)
        return self.last.prefixes * 10 ** (self.growth * _SLOWING * (1 - _SLOWING**decades) / (1 - _SLOWING))

    def delta_within(self, prefixes: float) -> float:
        """A smaller δ, with two digits, that should take no more prefixes than that."""
        return max(float(f"{self.delta * (self.last.prefixes / prefixes) ** (1 / self.growth):.1e}"), SMALLEST_DELTA)

    def delta_for(self, tolerance: float) -> float:
        """A smaller δ, with two digits, at which the interval should be no wider than `tolerance` bits."""
        exponent = min(_MARGIN * tolerance * (self.ladder.order - 1) * math.log(2), 100)
        allowed = self.last.reached_power * math.expm1(exponent)
        shrink = 0.1
        if 0 < allowed < self.last.pruned_power:
            shrink = min((allowed / self.last.pruned_power) ** (1 / self.decay), 0.5)
        return max(float(f"{self.delta * shrink:.1e}"), SMALLEST_DELTA)
