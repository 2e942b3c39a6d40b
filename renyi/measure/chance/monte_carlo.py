"""The paper's test: a lexicon against lexicons drawn from a model that is taken as true."""

from dataclasses import dataclass

import numpy as np

from renyi.measure.chance.sample_entropy import sample_entropy

_PAPER_TAIL = 0.005


@dataclass(frozen=True)
class Tails:
    """The chance that a null lexicon has as few pairs as the observed one, and as many."""

    fewer: float
    more: float

    @property
    def two_sided(self) -> float:
        return min(1.0, 2 * min(self.fewer, self.more))

    @property
    def paper_rejects(self) -> bool:
        return min(self.fewer, self.more) < _PAPER_TAIL


@dataclass(frozen=True)
class NullDistribution:
    size: int
    pairs: np.ndarray
    """One count for each lexicon drawn."""

    @property
    def sample_entropies(self) -> np.ndarray:
        return sample_entropy(self.pairs, self.size)

    def figures(self) -> dict[str, float]:
        """The mean R is infinite if any lexicon has no pair."""
        return {
            "null_mean": float(self.sample_entropies.mean()),
            "null_pairs_mean": float(self.pairs.mean()),
            "null_pairs_sd": float(self.pairs.std()),
        }

    def tails(self, observed_pairs: int) -> Tails:
        """The observed lexicon counts as one more draw, so that p is never 0, and ties count in both tails."""
        draws = np.append(self.pairs, observed_pairs)
        return Tails(float(np.mean(draws <= observed_pairs)), float(np.mean(draws >= observed_pairs)))
