"""`plain_cell` for float32 on a CPU, fused into one vectorised loop."""

import math

import numba
import numpy as np
import torch
from torch import Tensor

compiled = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "nnan", "ninf", "nsz"})

ONE, TWO = np.float32(1), np.float32(2)
_LIMIT = np.float32(58)  # the product of two exponentials stays finite
_LOG2_E = np.float32(math.log2(math.e))
# A polynomial for 2^r on [−½, ½], with a relative error of 1e-7.
_NODES = np.cos(np.linspace(0, math.pi, 101)) / 2
_SERIES = tuple(map(np.float32, np.polyfit(_NODES, 2**_NODES, 5, w=2**-_NODES)))


def cpu_cell(
    gates: Tensor, gate_rows: Tensor, recurrent: Tensor, states: Tensor, rows: Tensor, layer: int, out: Tensor
) -> Tensor:
    compact = out.new_empty(len(out), out.shape[3])  # the next product would otherwise copy h, at more cost
    _cell(layer, *(each.numpy() for each in (gates, gate_rows, recurrent, states, rows, out, compact)))
    return compact


def as_array(tensor: Tensor) -> np.ndarray:
    """numba has no bfloat16, so that comes as its bits, for `widen` and `narrow`."""
    return (tensor.view(torch.uint16) if tensor.dtype == torch.bfloat16 else tensor).numpy()


@compiled
def widen(x: np.float32 | np.uint16) -> np.float32:
    if isinstance(x, np.uint16):
        return np.uint32(np.uint32(x) << np.uint32(16)).view(np.float32)
    return x


@compiled
def narrow(x: np.float32, like: np.float32 | np.uint16) -> np.float32 | np.uint16:
    if isinstance(like, np.uint16):
        return np.uint16((np.float32(x).view(np.uint32) + np.uint32(0x8000)) >> np.uint32(16))
    return x


@compiled
def exp(x: np.float32) -> np.float32:
    """2^k · 2^r, with k whole and |r| ≤ ½. Unlike the C library's exp, this vectorises."""
    x = min(max(x * _LOG2_E, -_LIMIT), _LIMIT)
    k = np.rint(x)
    r = x - k
    series = _SERIES[0]
    for coefficient in _SERIES[1:]:
        series = series * r + coefficient
    return series * np.int32((np.int32(k) + 127) << 23).view(np.float32)


@compiled
def _gated_tanh(gate: np.float32, x: np.float32) -> np.float32:
    """sigmoid(gate) · tanh(x), with one division."""
    growth = exp(TWO * x)
    return (growth - ONE) / ((growth + ONE) * (ONE + exp(-gate)))


@compiled
def _cell(
    layer: int,
    gates: np.ndarray,
    gate_rows: np.ndarray,
    recurrent: np.ndarray,
    states: np.ndarray,
    rows: np.ndarray,
    out: np.ndarray,
    compact: np.ndarray,
) -> None:
    size = out.shape[3]
    summed = np.empty((4, size), np.float32)
    flat, write, keep, candidate, show = summed.reshape(-1), summed[0], summed[1], summed[2], summed[3]
    for i in range(len(rows)):
        own, shared, old_memory = gates[gate_rows[i]], recurrent[rows[i]], states[rows[i], layer, 1]
        output, memory, copy = out[i, layer, 0], out[i, layer, 1], compact[i]
        for j in range(4 * size):
            flat[j] = own[j] + shared[j]
        for j in range(size):
            memory[j] = old_memory[j] / (ONE + exp(-keep[j])) + _gated_tanh(write[j], candidate[j])
        for j in range(size):
            output[j] = copy[j] = _gated_tanh(show[j], memory[j])
