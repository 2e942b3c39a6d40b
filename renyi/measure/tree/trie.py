"""Sets of prefixes, stored as a tree."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from renyi.models.forms import Forms
from renyi.models.protocol import Model


@dataclass(frozen=True)
class Trie:
    """Node 0 is the empty prefix. Any other is its parent, which comes before it, and one more symbol."""

    parents: np.ndarray
    symbols: np.ndarray

    def __len__(self) -> int:
        return len(self.parents)

    def spell(self, nodes: np.ndarray) -> Forms:
        lengths = np.zeros(len(nodes), np.int64)
        climbs = []  # for each step towards the root: the forms that are not there yet, and their symbols
        forms = np.arange(len(nodes))
        while (below_root := nodes > 0).any():
            forms, nodes = forms[below_root], nodes[below_root]
            lengths[forms] += 1
            climbs.append((forms, self.symbols[nodes]))
            nodes = self.parents[nodes]
        ends = np.cumsum(lengths)
        symbols = np.empty(lengths.sum(), np.int16)
        for back, (forms, found) in enumerate(climbs, 1):
            symbols[ends[forms] - back] = found
        return Forms(symbols, lengths)

    def with_ancestors(self, nodes: np.ndarray) -> np.ndarray:
        """Those nodes and all above them, in order."""
        marked = np.zeros(len(self), bool)
        while len(nodes):
            marked[nodes] = True
            nodes = np.unique(self.parents[nodes])
            nodes = nodes[~marked[nodes]]
        return np.flatnonzero(marked)

    def renumber(self, nodes: np.ndarray) -> Self:
        """The trie whose node i is `nodes[i]`. Each node's parent must come before it."""
        position = np.empty(len(self), np.int64)
        position[nodes] = np.arange(len(nodes))
        return type(self)(position[self.parents[nodes]], self.symbols[nodes])

    def states(self, model: Model) -> Tensor:
        """Every node's state, in float64."""
        start, _ = model.start()
        states = start.new_empty(len(self), *start.shape[1:])
        states[0] = start[0]
        lengths = self.spell(np.arange(len(self))).lengths
        for length in range(1, lengths.max() + 1):
            level = np.flatnonzero(lengths == length)
            states[level], _ = advance(model, states, self.parents[level], self.symbols[level], torch.float64)
        return states


def advance(
    model: Model, states: Tensor, parents: np.ndarray, symbols: np.ndarray, precision: torch.dtype
) -> tuple[Tensor, Tensor]:
    """Extends each prefix `parents[i]` by `symbols[i]`."""
    arrays = *np.unique(parents, return_inverse=True), symbols
    distinct, rows, next_symbols = (torch.tensor(array, device=model.device) for array in arrays)
    return model.step(model.select(states, distinct, precision), rows, next_symbols)
