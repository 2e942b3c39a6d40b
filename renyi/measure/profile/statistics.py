"""The statistics that the debate on homophony turns on, for any one lexicon."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from renyi.measure.profile.neighbours import count_neighbours, distinct_forms
from renyi.models.forms import Forms

SCALARS = (
    "pairs", "share_with_homophones", "homophones_per_form", "largest_group", "homophones_of_short_forms",
    "homophones_of_probable_forms", "homophones_of_other_forms", "length_slope", "surprisal_slope", "neighbours",
    "minimal_pairs",
)  # fmt: skip
TESTED = ("surprisal_slope", "neighbours", "minimal_pairs")
"""Those that kept their level in the calibration study. Patterns that a model misses move all the others."""
_TENTHS = 10
_PROBABLE_TENTHS = 2
_SHORT_SHARE = 0.2
_TAIL_SHARE = 0.01
_RANKS = 30
_RIDGE = 1e-3  # keeps a slope finite where all the homophones are at one extreme


@dataclass(frozen=True)
class Yardstick:
    """How lexicons are measured. The real one fixes it for all that are compared with it."""

    units: np.ndarray
    """What each symbol adds to a form's length: 1 for every phone, or for vowels alone."""
    shortest: int
    short: int
    longest: int
    """Lengths outside `shortest` to `longest` are rare, and count as those."""
    ranks: np.ndarray

    @classmethod
    def of(cls, forms: Forms, units: np.ndarray) -> Self:
        lengths = _lengths(forms, units)[distinct_forms(forms).first]
        shortest, short, longest = np.quantile(lengths, [_TAIL_SHARE, _SHORT_SHARE, 1 - _TAIL_SHARE], method="lower")
        ranks = np.unique(np.geomspace(1, len(lengths), _RANKS).round().astype(int))
        return cls(units, int(shortest), int(short), int(longest), ranks)

    @property
    def statistics(self) -> list[tuple[str, float]]:
        """The name of each value of `measure`, with its place if it lies on a curve."""
        return [
            *((name, np.nan) for name in SCALARS),
            *(("by_rank", rank) for rank in self.ranks.tolist()),
            *(("by_length", length) for length in range(self.shortest, self.longest + 1)),
            *(("by_probability", tenth + 1) for tenth in range(_TENTHS)),
        ]

    def length_classes(self, forms: Forms) -> np.ndarray:
        return _lengths(forms, self.units).clip(self.shortest, self.longest) - self.shortest

    def measure(self, entries: Forms, surprisal_bits: np.ndarray) -> np.ndarray:
        """A form's homophones are its entries less one. Every mean is over distinct forms, and is 0 over none."""
        first, _, counts = distinct_forms(entries)
        forms, bits, homophones = entries.take(first), surprisal_bits[first], counts - 1
        lengths, neighbours = _lengths(forms, self.units), count_neighbours(forms)
        tenths = np.empty(len(forms), int)
        tenths[np.argsort(bits, kind="stable")] = np.arange(len(forms)) * _TENTHS // len(forms)

        def means(classes: np.ndarray, count: int) -> np.ndarray:
            return np.bincount(classes, homophones, count) / np.bincount(classes, minlength=count).clip(min=1)

        possible = np.isfinite(bits)
        predictors = np.column_stack([lengths, bits / forms.lengths])
        return np.array([
            (counts * homophones).sum() // 2,
            (homophones > 0).mean(),
            homophones.mean(),
            counts.max(),
            means(lengths > self.short, 2)[0],
            *means(tenths >= _PROBABLE_TENTHS, 2),
            *poisson_slopes(predictors[possible], homophones[possible]),
            neighbours.all.sum() // 2,
            neighbours.same_length.sum() // 2,
            *np.append(np.sort(homophones)[::-1], 0)[self.ranks.clip(max=len(forms) + 1) - 1],
            *means(self.length_classes(forms), self.longest - self.shortest + 1),
            *means(tenths, _TENTHS),
        ])  # fmt: skip


def poisson_slopes(predictors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The slopes of log E[count], with an intercept, by Newton's method. They are 0 if every count is."""
    if not counts.any():
        return np.zeros(predictors.shape[1])
    design = np.column_stack([np.ones(len(counts)), predictors - predictors.mean(axis=0)])
    penalty = np.diag([0, *[_RIDGE] * predictors.shape[1]])
    weights = np.append(np.log(counts.mean()), np.zeros(predictors.shape[1]))
    for _ in range(200):
        rates = np.exp((design @ weights).clip(max=30))
        step = np.linalg.solve((design.T * rates) @ design + penalty, design.T @ (counts - rates) - penalty @ weights)
        weights += step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-8:
            break
    return weights[1:]


def _lengths(forms: Forms, units: np.ndarray) -> np.ndarray:
    return np.add.reduceat(units[forms.symbols], forms.starts)
