"""Which of a batch's children are expanded, and what the others could add to Sα."""

import numba
import numpy as np
import torch
from torch import Tensor

from renyi.models.protocol import END


def heavy_children(children: Tensor, delta: float) -> tuple[Tensor, Tensor]:
    """The rows and symbols of the extensions whose mass is at least δ."""
    heavy = children >= delta
    heavy[:, END] = False
    rows, symbols = heavy.nonzero(as_tuple=True)
    return rows, symbols


def power(mass: Tensor, unit: float, order: float) -> Tensor:
    return (mass / unit).clamp_(max=1).pow_(order)


def prune(children: Tensor, delta: float, unit: float, order: float) -> tuple[Tensor, ...]:
    """The heavy children's rows, symbols and masses, and for each row Σ (mass / unit)^α over its other extensions."""
    rows, symbols = heavy_children(children, delta)
    cells, pruned = rows * children.shape[1] + symbols, power(children, unit, order)
    pruned[:, END] = 0
    pruned.view(-1).index_fill_(0, cells, 0)
    return rows, symbols, children.take(cells), pruned.sum(dim=1)


def prune_quickly(children: Tensor, delta: float, unit: float, order: float) -> tuple[Tensor, ...]:
    """`prune`, with a fused loop for the usual case. With a small model, torch's passes take as long as it does."""
    if children.is_cpu and order == 2:
        return tuple(map(torch.from_numpy, _prune_squares(children.numpy(), delta, unit)))
    return prune(children, delta, unit, order)


@numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
def _prune_squares(children: np.ndarray, delta: float, unit: float) -> tuple[np.ndarray, ...]:
    pruned, heavy = np.empty(len(children)), np.empty(len(children), np.int64)
    for row in range(len(children)):
        extensions, total, count = children[row, END + 1 :], 0.0, 0
        for j in range(len(extensions)):
            total += extensions[j] ** 2 if extensions[j] < delta else 0.0
            count += extensions[j] >= delta
        pruned[row], heavy[row] = total / unit**2, count
    kept = heavy.sum()
    rows, symbols, mass, at = np.empty(kept + 1, np.int64), np.empty(kept + 1, np.int64), np.empty(kept + 1), 0
    for row in range(len(children)):
        for symbol in range(END + 1, children.shape[1] if heavy[row] else 0):
            rows[at], symbols[at], mass[at] = row, symbol, children[row, symbol]
            at += int(children[row, symbol] >= delta)  # a branch would be mispredicted
    return rows[:kept], symbols[:kept], mass[:kept], pruned
