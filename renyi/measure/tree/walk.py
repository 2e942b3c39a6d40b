"""The depth-first walk down the prefix tree that enumeration and null sampling share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor

from renyi.errors import RenyiError
from renyi.models.protocol import Model

MAX_LENGTH = 20_000


@dataclass(frozen=True)
class Tier:
    """Prefixes of at least `min_mass` are computed in `precision`, unless an earlier tier takes them."""

    precision: torch.dtype
    min_mass: float = 0.0
    error: float = 0.0
    """The relative error to allow in a probability computed in this tier."""


class Batch(NamedTuple):
    """Prefixes that the model has just evaluated."""

    mass: Tensor
    """[prefixes], float64"""
    children: Tensor
    """[prefixes, 1 + phones], float64: the probability of the prefix as a word, then each extension's mass."""
    tags: Tensor
    tier: Tier


class Choice(NamedTuple):
    """The children to visit, in order of row. Each one's tag comes back in its `Batch`."""

    rows: Tensor
    symbols: Tensor
    tags: Tensor


class _Waiting(NamedTuple):
    """Prefixes not yet evaluated: each is a row of `parents` and one more symbol."""

    parents: Tensor
    rows: Tensor
    mass: Tensor
    labels: Tensor
    """[prefixes, 3]: the symbol, the tag and the length."""


def walk(
    model: Model,
    states: Tensor,
    children: Tensor,
    first: Choice,
    visit: Callable[[Batch], Choice],
    *,
    tiers: Sequence[Tier],
    batch_size: int,
) -> None:
    """Visits the `first` children of some prefixes, and then whichever descendants `visit` chooses.

    Memory is bounded by the batch size times the tree's depth, however many prefixes there are.
    """
    stacks = [_Stack() for _ in tiers]

    def push(states: Tensor, children: Tensor, lengths: Tensor, choice: Choice, level: int) -> None:
        rows, mass = choice.rows, children.take(choice.rows * children.shape[1] + choice.symbols)
        labels = torch.stack([choice.symbols, choice.tags, lengths.index_select(0, rows) + 1], dim=1)
        for tier, stack in zip(tiers[level:-1], stacks[level:-1], strict=True):
            heavy = mass >= tier.min_mass
            here, lighter = heavy.nonzero()[:, 0], (~heavy).nonzero()[:, 0]
            stack.push(model, states, tier.precision, rows[here], mass[here], labels[here])
            rows, mass, labels = rows[lighter], mass[lighter], labels[lighter]
        stacks[-1].push(model, states, tiers[-1].precision, rows, mass, labels)

    push(states, children, torch.zeros(len(children), dtype=torch.int64, device=model.device), first, 0)
    steps = 0
    while (level := _next_level(stacks, batch_size)) is not None:
        waiting = stacks[level].pop(batch_size)
        symbols, tags, lengths = waiting.labels.T.contiguous()
        if (steps := steps + 1) % 1000 == 0:
            check_length(int(lengths.max()))
        states, distributions = model.step(waiting.parents, waiting.rows, symbols)
        children = distributions * waiting.mass[:, None]
        push(states, children, lengths, visit(Batch(waiting.mass, children, tags, tiers[level])), level)
        del states  # so that the next batch takes its memory


def check_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise RenyiError(
            f"The model goes on for more than {MAX_LENGTH:,} phones without ending a word. "
            "Train it for longer, or on more entries."
        )


class _Stack:
    def __init__(self) -> None:
        self._chunks: list[_Waiting] = []
        self.size = 0

    def push(
        self, model: Model, states: Tensor, precision: torch.dtype, rows: Tensor, mass: Tensor, labels: Tensor
    ) -> None:
        if len(rows):
            parents, rows = rows.unique_consecutive(return_inverse=True)
            self._chunks.append(_Waiting(model.select(states, parents, precision), rows, mass, labels))
            self.size += len(rows)

    def pop(self, wanted: int) -> _Waiting:
        """The newest prefixes, drawn from several chunks if need be, so that batches stay full."""
        wanted = min(wanted, self.size)
        self.size -= wanted
        taken, offset = [], 0
        while wanted:
            parents, rows, mass, labels = self._chunks.pop()
            if (cut := len(rows) - wanted) > 0:
                last_left, first_taken = rows[cut - 1 : cut + 1].tolist()
                self._chunks.append(_Waiting(parents[: last_left + 1], rows[:cut], mass[:cut], labels[:cut]))
                parents, rows, mass, labels = parents[first_taken:], rows[cut:] - first_taken, mass[cut:], labels[cut:]
            taken.append(_Waiting(parents, rows + offset, mass, labels))
            wanted, offset = wanted - len(rows), offset + len(parents)
        return taken[0] if len(taken) == 1 else _Waiting(*map(torch.cat, zip(*taken, strict=True)))


def _next_level(stacks: list[_Stack], batch_size: int) -> int | None:
    """The lightest tier with a full batch, which bounds memory, or else the heaviest with any work."""
    full = (level for level in reversed(range(len(stacks))) if stacks[level].size >= batch_size)
    return next(full, next((level for level, stack in enumerate(stacks) if stack.size), None))


def fit_batch_size(model: Model, memory_share: float = 1.0) -> int:
    """A batch that outweighs the cost of a call, or fills a GPU. It depends on the model and kind of device alone."""
    if model.device.type == "cuda":
        memory = torch.cuda.get_device_properties(model.device).total_memory // 4
        rows = min(memory // model.bytes_per_prefix, 2**20)
    else:
        rows = min(max(80 * 2**20 // model.bytes_per_prefix, 256), 2**12)
    return 1 << (max(int(rows * memory_share), 1).bit_length() - 1)
