"""`plain_cell` for float32 on a CPU, fused into one vectorised loop."""

import math

import numba
import numpy as np
from torch import Tensor

compiled = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract", "nnan", "ninf", "nsz"})

ONE, TWO, _HALF = np.float32(1), np.float32(2), np.float32(0.5)
_LIMIT = np.float32(40)  # the product of two exponentials stays finite
_LOG2_E, _LN_2 = np.float32(math.log2(math.e)), np.float32(math.log(2))
_TAYLOR = tuple(np.float32(1 / math.factorial(power)) for power in range(7, -1, -1))


def cpu_cell(
    gates: Tensor, gate_rows: Tensor, recurrent: Tensor, states: Tensor, rows: Tensor, layer: int, out: Tensor
) -> None:
    _cell(gates.numpy(), gate_rows.numpy(), recurrent.numpy(), states.numpy(), rows.numpy(), layer, out.numpy())


@compiled
def exp(x: np.float32) -> np.float32:
    """2^k · e^r with |r| ≤ ln(2)/2. Unlike the C library's exp, this vectorises."""
    x = min(max(x, -_LIMIT), _LIMIT)
    k = np.floor(x * _LOG2_E + _HALF)
    r = x - k * _LN_2
    series = _TAYLOR[0]
    for coefficient in _TAYLOR[1:]:
        series = series * r + coefficient
    return series * np.int32((np.int32(k) + 127) << 23).view(np.float32)


@compiled
def _gated_tanh(gate: np.float32, x: np.float32) -> np.float32:
    """sigmoid(gate) · tanh(x), with one division."""
    growth = exp(TWO * x)
    return (growth - ONE) / ((growth + ONE) * (ONE + exp(-gate)))


@compiled
def _cell(
    gates: np.ndarray,
    gate_rows: np.ndarray,
    recurrent: np.ndarray,
    states: np.ndarray,
    rows: np.ndarray,
    layer: int,
    out: np.ndarray,
) -> None:
    size = out.shape[3]
    summed = np.empty((4, size), np.float32)
    flat, write, keep, candidate, show = summed.reshape(-1), summed[0], summed[1], summed[2], summed[3]
    for i in range(len(rows)):
        own, shared, old_memory = gates[gate_rows[i]], recurrent[rows[i]], states[rows[i], layer, 1]
        output, memory = out[i, layer, 0], out[i, layer, 1]
        for j in range(4 * size):
            flat[j] = own[j] + shared[j]
        for j in range(size):
            memory[j] = old_memory[j] / (ONE + exp(-keep[j])) + _gated_tanh(write[j], candidate[j])
        for j in range(size):
            output[j] = _gated_tanh(show[j], memory[j])
