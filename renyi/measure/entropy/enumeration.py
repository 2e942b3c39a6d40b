"""δ-bounded enumeration: expands every prefix of mass at least δ, and keeps sums rather than words."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from renyi.measure.tree.crown import CROWN_MASS, Crown, Recorder, Subtrees
from renyi.measure.tree.pruning import heavy_children, power, prune, prune_quickly
from renyi.measure.tree.walk import Batch, Choice, Tier, walk
from renyi.models.forms import Forms
from renyi.models.protocol import END, Model

_ROWS_AT_ONCE = 2**13


@dataclass(frozen=True)
class Ladder:
    """What one pass measures: the order α, at each decade of δ down to the last."""

    order: float
    deltas: tuple[float, ...]
    unit: float
    """At least every δ and every word's probability. Masses are divided by it before they are raised to α,
    so that high orders do not underflow."""

    @classmethod
    def down_to(cls, delta: float, order: float, crown: Crown) -> Self:
        unit = max(float(crown.children[:, END].max()), CROWN_MASS, delta)
        decades = (float(f"1e-{exponent}") for exponent in range(1, 308))
        return cls(order, (*(decade for decade in decades if delta < decade <= unit), delta), unit)


class Sums(NamedTuple):
    """Sums for one δ. They add over disjoint subtrees. Powers are of mass / `Ladder.unit`."""

    prefixes: float
    words: float
    """The size of Wδ, the words of probability at least δ."""
    mass: float
    """ξ: Σ p over Wδ."""
    power_sum: float
    """η: Σ p^α over Wδ."""
    reached_power: float
    """A: Σ p^α over the words that the expanded prefixes spell, however improbable."""
    pruned_power: float
    """B: Σ mass^α over the prefixes that were met and not expanded."""
    rounding: float
    """The most by which rounding is taken to have moved A + B."""
    reached_words: float
    reached_surprisal: float


class _Tally:
    """Adds up several batches at once, since for short vectors an operation's cost is mostly fixed."""

    def __init__(self, ladder: Ladder, device: torch.device, pruner: Callable[..., tuple[Tensor, ...]]) -> None:
        self._ladder, self._prune = ladder, pruner
        self._deltas = torch.tensor(ladder.deltas, dtype=torch.float64, device=device)[:, None]
        self._sums = self._deltas.new_zeros(len(Sums._fields), len(ladder.deltas))
        self._waiting: dict[Tier, list[tuple[Tensor, ...]]] = defaultdict(list)

    def __call__(self, batch: Batch) -> Choice:
        ladder, waiting = self._ladder, self._waiting[batch.tier]
        rows, symbols, kept_mass, pruned = self._prune(batch.children, ladder.deltas[-1], ladder.unit, ladder.order)
        waiting.append(
            (batch.mass, batch.children[:, END].clone(), pruned, batch.mass.index_select(0, rows), kept_mass)
        )
        if len(waiting) * len(batch.mass) >= _ROWS_AT_ONCE:
            self._add(batch.tier)
        return Choice(rows, symbols, rows)

    def total(self) -> np.ndarray:
        """[δ, `Sums`]"""
        for tier in list(self._waiting):
            self._add(tier)
        return self._sums.T.cpu().numpy()

    def _power(self, mass: Tensor) -> Tensor:
        return power(mass, self._ladder.unit, self._ladder.order)

    def _add(self, tier: Tier) -> None:
        mass, word, pruned_power, parents_mass, kept_mass = map(torch.cat, zip(*self._waiting.pop(tier), strict=True))
        # Each mask is [δ, prefixes]. A child that this pass keeps is pruned at the δs between its parent and it.
        deltas, word_power = self._deltas, self._power(word)
        pruned_higher_up = (parents_mass >= deltas) & (kept_mass < deltas)
        one, possible = torch.ones_like(word), word > 0
        surprisal = torch.where(possible, -word.log2(), 0)
        prefixes, reached, pruned, reached_words, reached_surprisal = _masked_sums(
            mass >= deltas, one, word_power, pruned_power, possible.double(), surprisal
        )
        pruned = pruned + _masked_sums(pruned_higher_up, self._power(kept_mass))[0]
        words, listed_mass, power_sum = _masked_sums(word >= deltas, one, word, word_power)
        rounding = math.expm1(self._ladder.order * tier.error) * (reached + pruned)
        self._sums += torch.stack(
            [prefixes, words, listed_mass, power_sum, reached, pruned, rounding, reached_words, reached_surprisal]
        )


def _masked_sums(masks: Tensor, *values: Tensor) -> Tensor:
    """[values, masks]. A matrix product adds in a fixed order, which a GPU's scatter does not."""
    return torch.stack(values) @ masks.double().T


def sum_crown(crown: Crown, ladder: Ladder, tier: Tier) -> np.ndarray:
    """[δ, `Sums`], over the crown's prefixes."""
    tally = _Tally(ladder, torch.device("cpu"), prune)  # on the driver, where compiling would hold every worker up
    mass = torch.tensor(crown.mass)
    tally(Batch(mass, torch.tensor(crown.children), mass, tier))
    return tally.total()


def sum_subtrees(
    model: Model, subtrees: Subtrees, ladder: Ladder, tiers: Sequence[Tier], *, batch_size: int
) -> np.ndarray:
    """[δ, `Sums`], over the prefixes in `subtrees`."""
    tally = _Tally(ladder, model.device, prune_quickly)
    states, children = subtrees.on_device(model)
    rows, symbols = heavy_children(children, ladder.deltas[-1])
    walk(model, states, children, Choice(rows, symbols, rows), tally, tiers=tiers, batch_size=batch_size)
    return tally.total()


def list_words(
    model: Model, subtrees: Subtrees, delta: float, tiers: Sequence[Tier], *, batch_size: int
) -> tuple[Forms, np.ndarray]:
    """The words of Wδ in `subtrees`, and their probabilities."""
    recorder = Recorder(subtrees.trie, delta)
    nodes, probabilities = [], []

    def record(children: Tensor, tags: Tensor) -> Choice:
        listed = children[:, END] >= delta
        nodes.append(tags[listed])
        probabilities.append(children[listed, END])
        return recorder.choose(children, tags)

    states, children = subtrees.on_device(model)
    first = record(children, torch.arange(len(children), device=model.device))
    walk(
        model, states, children, first, lambda batch: record(batch.children, batch.tags),
        tiers=tiers, batch_size=batch_size,
    )  # fmt: skip
    return recorder.trie.spell(torch.cat(nodes).cpu().numpy()), torch.cat(probabilities).cpu().numpy()
