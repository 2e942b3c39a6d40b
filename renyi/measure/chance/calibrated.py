"""The calibrated test: a lexicon's gap from its model, against the gaps of lexicons refitted in the same way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from scipy import special

LEVEL = 0.01
POWER = 0.9

_MARGIN_TOWARDS_FEWER = 0.03
_SIZES = (300, 1_500, 3_000, 4_500, 7_000, 30_000)
_MARGINS_TOWARDS_MORE = (1.5, 0.75, 0.55, 0.3, 0.1, 0.05)  # the first is a guess, below the sizes studied

Verdict = Literal["fewer", "more", "consistent", "inconclusive"]


def margins(entries: int) -> tuple[float, float]:
    """How far the effect of an i.i.d. lexicon may lean towards `fewer`, and towards `more`, in bits.

    A fit is smoother than its truth, and what it misses looks like extra homophones. The margins cover the biases
    that jobs/calibration/tuning.toml measures.
    """
    return _MARGIN_TOWARDS_FEWER, float(np.interp(math.log(entries), np.log(_SIZES), _MARGINS_TOWARDS_MORE))


@dataclass(frozen=True)
class Effect:
    """In bits. It is positive where the lexicon has fewer homophones than chance."""

    bits: float
    se: float
    refits: int
    entries: int

    @classmethod
    def against(cls, observed_gap: float, gaps: np.ndarray, pairs: np.ndarray, entries: int) -> Self:
        """From the gaps and the pairs of the refitted lexicons."""
        # Where pairs are rare, all the refits can have the same number, and their spread misses the Poisson noise.
        counting_sd = 1 / math.log(2) / math.sqrt(pairs.mean() + 0.5)
        sd = max(float(gaps.std(ddof=1)), counting_sd)
        return cls(observed_gap - float(gaps.mean()), sd * math.sqrt(1 + 1 / len(gaps)), len(gaps), entries)

    @property
    def p(self) -> float:
        """Two-sided, from Student's t, for the part of the effect that lies beyond the margin."""
        towards_fewer, towards_more = margins(self.entries)
        beyond = max(self.bits - towards_fewer, -self.bits - towards_more, 0)
        return float(2 * special.stdtr(self.refits - 1, -beyond / self.se))

    @property
    def interval(self) -> tuple[float, float]:
        """The effects that the test would not reject at `LEVEL`."""
        towards_fewer, towards_more = self._thresholds()
        return self.bits - towards_fewer, self.bits + towards_more

    @property
    def detectable(self) -> tuple[float, float]:
        """The smallest effects, towards `fewer` and towards `more`, that would be found with probability `POWER`."""
        towards_fewer, towards_more = self._thresholds()
        extra = float(special.stdtrit(self.refits - 1, POWER)) * self.se
        return towards_fewer + extra, -towards_more - extra

    def verdict(self, p_adjusted: float) -> Verdict:
        if p_adjusted < LEVEL:
            return "fewer" if self.bits > 0 else "more"
        lower, upper = self.interval
        return "inconclusive" if lower <= -1 or upper >= 1 else "consistent"

    def _thresholds(self) -> tuple[float, float]:
        noise = float(special.stdtrit(self.refits - 1, 1 - LEVEL / 2)) * self.se
        towards_fewer, towards_more = margins(self.entries)
        return noise + towards_fewer, noise + towards_more


def adjust_p(p_values: Sequence[float]) -> np.ndarray:
    """Holm's method, which bounds the chance of any false verdict, however the lexicons are related.

    A NaN stands for a test that was not made. It stays NaN, and does not count against the others.
    """
    p = np.asarray(p_values, float)
    order = np.argsort(p, kind="stable")[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted
