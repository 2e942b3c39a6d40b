"""The top of the prefix tree, and its division into the subtrees that shards explore.

The crown is computed once, and each shard is told the masses of its subtrees. So no two shards can disagree over
who has a prefix, even on devices that round differently.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from renyi.measure.tree.pruning import heavy_children
from renyi.measure.tree.trie import Trie
from renyi.measure.tree.walk import Batch, Choice, Tier, walk
from renyi.models.protocol import END, Model

CROWN_MASS = 1e-4
_RUNS_PER_PART = 8


@dataclass(frozen=True)
class Subtrees:
    """Some children of a trie's nodes, with all that lies under them."""

    trie: Trie
    mass: np.ndarray
    """[nodes, 1 + phones]: as in `Batch.children`, and zero for a child that is not among these."""

    def split(self, work: np.ndarray, parts: int) -> list["Subtrees"]:
        """Up to `parts` sets of the children that have `work`.

        Their sums of `work` fall steadily from twice the mean, so that any number of workers end at about one time.
        Each is a few runs of neighbours, which share their ancestors. The runs lie far apart in the tree, so that
        errors in the guess of their work cancel.
        """
        cells = np.flatnonzero(work)
        own = work.ravel()[cells]
        place = (np.cumsum(own) - own / 2) / own.sum() * _RUNS_PER_PART % 1
        part = (parts * (1 - np.sqrt(1 - place))).astype(int)
        sums = np.bincount(part, own)
        return [self._only(cells[part == each]) for each in np.argsort(-sums, kind="stable") if sums[each]]

    def _only(self, cells: np.ndarray) -> "Subtrees":
        rows, symbols = np.divmod(cells, self.mass.shape[1])
        nodes = self.trie.with_ancestors(rows)
        mass = np.zeros((len(nodes), self.mass.shape[1]))
        mass[np.searchsorted(nodes, rows), symbols] = self.mass[rows, symbols]
        return Subtrees(self.trie.renumber(nodes), mass)

    def on_device(self, model: Model) -> tuple[Tensor, Tensor]:
        """The nodes' states, and `mass`."""
        return self.trie.states(model), torch.tensor(self.mass, device=model.device)


@dataclass(frozen=True)
class Crown:
    """Every prefix of at least `CROWN_MASS`, in dictionary order, computed in float64."""

    trie: Trie
    children: np.ndarray

    @property
    def mass(self) -> np.ndarray:
        return np.append(1.0, self.children[self.trie.parents[1:], self.trie.symbols[1:]])

    @property
    def rest(self) -> Subtrees:
        """The crown's words and the prefixes just outside it. Their masses sum to one."""
        mass = self.children.copy()
        mass[self.trie.parents[1:], self.trie.symbols[1:]] = 0
        return Subtrees(self.trie, mass)


class Recorder:
    """A visitor that extends a trie with every prefix of mass at least δ. A tag is a node's number."""

    def __init__(self, trie: Trie, delta: float) -> None:
        self._parents, self._symbols, self._size = [trie.parents], [trie.symbols], len(trie)
        self._delta = delta

    def choose(self, children: Tensor, nodes: Tensor) -> Choice:
        rows, symbols = heavy_children(children, self._delta)
        self._parents.append(nodes[rows].cpu().numpy())
        self._symbols.append(symbols.cpu().numpy().copy())
        self._size += len(rows)
        return Choice(rows, symbols, torch.arange(self._size - len(rows), self._size, device=rows.device))

    @property
    def trie(self) -> Trie:
        return Trie(np.concatenate(self._parents), np.concatenate(self._symbols))


def grow_crown(model: Model, *, batch_size: int) -> Crown:
    recorder = Recorder(Trie(np.array([0]), np.array([END])), CROWN_MASS)
    states, first = model.start()
    nodes, children = [torch.zeros(1, dtype=torch.int64, device=model.device)], [first]

    def visit(batch: Batch) -> Choice:
        nodes.append(batch.tags)
        children.append(batch.children)
        return recorder.choose(batch.children, batch.tags)

    choice = recorder.choose(first, nodes[0])
    walk(model, states, first, choice, visit, tiers=[Tier(torch.float64)], batch_size=batch_size)
    trie = recorder.trie
    by_node = torch.cat(children)[torch.cat(nodes).argsort()].cpu().numpy()
    # In dictionary order, neighbours share their ancestors, so a shard has few states to rebuild.
    spelled = trie.spell(np.arange(len(trie)))
    prefixes = [symbols.tolist() for symbols in np.split(spelled.symbols, spelled.starts[1:])]
    order = np.array(sorted(range(len(trie)), key=prefixes.__getitem__))
    return Crown(trie.renumber(order), by_node[order])
