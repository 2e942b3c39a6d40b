"""The calibrated test: a lexicon's census, against those of chance lexicons that were refitted in the same way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from scipy import special

from renyi.measure.chance.allowance import TOWARDS_FEWER, among_improbable, roughness, towards_more
from renyi.measure.chance.census import IMPROBABLE, Census

LEVEL = 0.01
POWER = 0.9
# The level is divided among the three ways to a finding: too few pairs, too many, and too many among improbable forms.
_SHARE_OF_FEWER, _SHARE_OF_MORE, _SHARE_OF_IMPROBABLE = 1 / 2, 1 / 4, 1 / 4
# To stop early, a finding must hold at a level this much stricter, and any other answer with this much less noise.
_STRICTER, _QUIETER = 20, 0.7

Finding = Literal["fewer", "more", "consistent", "inconclusive"]


@dataclass(frozen=True)
class Effect:
    """The total of pairs against chance, in bits. It is positive where the lexicon has fewer homophones."""

    bits: float
    se: float
    refits: int
    pairs: int
    allowance: float
    """How far sound patterns that the model missed may have lowered `bits`."""

    @property
    def expected_pairs(self) -> float:
        return (self.pairs + 0.5) * 2**self.bits

    @property
    def p_fewer(self) -> float:
        """One-sided, beyond the margin. For a handful of pairs Student's t is too bold, and Poisson's tail rules."""
        by_t = special.stdtr(self.refits - 1, (TOWARDS_FEWER - self.bits) / self.se)
        return float(max(by_t, special.pdtr(self.pairs, self.expected_pairs * 2**-TOWARDS_FEWER)))

    @property
    def p_more(self) -> float:
        return float(special.stdtr(self.refits - 1, (self.bits + self.allowance) / self.se))

    def interval(self, level: float = LEVEL) -> tuple[float, float]:
        """The true effects that the test would not reject."""
        most_pairs = special.pdtri(self.pairs, level * _SHARE_OF_FEWER)
        lower = min(self.bits - self._noise(level * _SHARE_OF_FEWER), math.log2(self.expected_pairs / most_pairs))
        return lower - TOWARDS_FEWER, self.bits + self._noise(level * _SHARE_OF_MORE) + self.allowance

    @property
    def detectable(self) -> tuple[float, float]:
        """The smallest true effects, towards `fewer` and `more`, that the total shows with probability `POWER`.

        Each has both margins: it must pass one, and misfit may have moved it the wrong way by the other.
        """
        spare = self._noise(1 - POWER) + TOWARDS_FEWER + self.allowance
        return self._noise(LEVEL * _SHARE_OF_FEWER) + spare, -self._noise(LEVEL * _SHARE_OF_MORE) - spare

    def _noise(self, tail: float) -> float:
        return float(special.stdtrit(self.refits - 1, 1 - tail)) * self.se


@dataclass(frozen=True)
class ImprobableForms:
    """Roughness multiplies a form's chance of a homophone, and reuse adds to it. So reuse shows where that is least."""

    entries: int
    shared: int
    """Forms, not pairs, so that one word listed many times counts once."""
    allowed: float
    """What chance may give on average, in a language this rough."""

    @property
    def p(self) -> float:
        return float(special.pdtrc(self.shared - 1, self.allowed)) if self.shared else 1.0

    @property
    def is_excess(self) -> bool:
        return self.p < LEVEL * _SHARE_OF_IMPROBABLE


@dataclass(frozen=True)
class CalibratedTest:
    effect: Effect
    improbable: ImprobableForms
    roughness_bits: float

    @classmethod
    def of(cls, own: Census, refits: Sequence[Census]) -> Self:
        gaps = np.array([each.gap for each in refits])
        # Where pairs are rare, all the refits can have the same number, and their spread misses the Poisson noise.
        counting_sd = 1 / math.log(2) / math.sqrt(np.mean([each.pairs.sum() for each in refits]) + 0.5)
        roughness_bits = roughness(own, refits)
        effect = Effect(
            bits=float(own.gap - gaps.mean()),
            se=max(float(gaps.std(ddof=1)), counting_sd) * math.sqrt(1 + 1 / len(gaps)),
            refits=len(gaps),
            pairs=int(own.pairs.sum()),
            allowance=towards_more(int(own.entries.sum()), roughness_bits),
        )
        improbable = ImprobableForms(
            entries=int(own.entries[IMPROBABLE].sum()),
            shared=int(own.shared_forms[IMPROBABLE].sum()),
            allowed=among_improbable(own, refits),
        )
        return cls(effect, improbable, roughness_bits)

    @property
    def p(self) -> float:
        """An excess among improbable forms makes `more` only where the total is above expectation too."""
        if self.effect.bits >= 0:
            return min(self.effect.p_fewer / _SHARE_OF_FEWER, 1)
        return min(self.effect.p_more / _SHARE_OF_MORE, self.improbable.p / _SHARE_OF_IMPROBABLE, 1)

    def finding(self, p_adjusted: float, level: float = LEVEL) -> Finding:
        if p_adjusted < level:
            return "fewer" if self.effect.bits > 0 else "more"
        lower, upper = self.effect.interval(level)
        return "inconclusive" if lower <= -1 or upper >= 1 else "consistent"

    def is_settled(self, most_refits: int, lexicons: int) -> bool:
        """Whether the answer is the same at the worst and the best that further refits could plausibly bring."""
        best = replace(self, effect=replace(self.effect, se=self.effect.se * _QUIETER, refits=most_refits))
        worst = self.finding(self.p * lexicons, LEVEL / _STRICTER)
        if worst == "inconclusive" and self.finding(self.p * lexicons) == "consistent":
            worst = "consistent"  # its interval is valid as it stands, and no finding is at stake
        return best.finding(best.p) == worst


def adjust_p(p_values: Sequence[float]) -> np.ndarray:
    """Holm's method, which bounds the chance of any false verdict, however the lexicons are related.

    A NaN stands for a test that was not made. It stays NaN, and does not count against the others.
    """
    p = np.asarray(p_values, float)
    order = np.argsort(p, kind="stable")[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted
