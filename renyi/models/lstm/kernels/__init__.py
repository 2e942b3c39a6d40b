"""The LSTM's two costly operations, each in the fastest form that the hardware has."""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec

import torch
from torch import Tensor
from torch.nn import functional

from renyi.models.lstm.kernels import onednn

type Cell = Callable[[Tensor, Tensor, Tensor, Tensor, Tensor, int, Tensor], Tensor]

# oneDNN compiles and keeps a kernel for each batch size that it meets, so batches are padded to few sizes.
_SIZES_PER_DOUBLING = 16


class Linear:
    """x ↦ x·weightᵀ + bias. In float32 on a CPU, oneDNN's packed weights can double the rate."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        self.dtype = weight.dtype
        self._packed = weight.is_cpu and weight.dtype == torch.float32 and onednn.AVAILABLE
        self._weight = onednn.pack(weight) if self._packed else weight
        self._bias = bias

    def __call__(self, x: Tensor) -> Tensor:
        if not self._packed:
            return functional.linear(x, self._weight, self._bias)
        rows = len(x)
        if spare := -rows % max(2 ** rows.bit_length() // (2 * _SIZES_PER_DOUBLING), 16):
            x = torch.cat([x, x.new_zeros(spare, x.shape[1])])
        return onednn.product(x, self._weight, self._bias)[:rows]


def plain_cell(
    gates: Tensor, gate_rows: Tensor, recurrent: Tensor, states: Tensor, rows: Tensor, layer: int, out: Tensor
) -> Tensor:
    """One layer's gate arithmetic. The fused kernels compute the same in one pass over memory.

    Prefix i has the input product `gates[gate_rows[i]]`, and its parent has the recurrent product
    `recurrent[rows[i]]` and the state `states[rows[i]]`. Its h and c go to `out[i, layer]`, and h is returned.
    """
    summed = gates.index_select(0, gate_rows).add_(recurrent.index_select(0, rows))
    write, keep, candidate, show = summed.chunk(4, dim=1)
    memory = keep.sigmoid() * states[:, layer, 1].index_select(0, rows) + write.sigmoid() * _tanh(candidate)
    out[:, layer, 0] = show.sigmoid() * _tanh(memory)
    out[:, layer, 1] = memory
    return out[:, layer, 0]


def _tanh(x: Tensor) -> Tensor:
    """As exact as torch's own in absolute terms, and several times faster in float64."""
    return (2 * x).sigmoid_().mul_(2).sub_(1)


@cache
def cell_kernel(device: torch.device, dtype: torch.dtype) -> Cell:
    if device.type == "cpu" and dtype == torch.float32:
        from renyi.models.lstm.kernels.cpu import cpu_cell

        return cpu_cell
    if device.type == "cuda" and dtype != torch.float64 and find_spec("triton"):
        from renyi.models.lstm.kernels.cuda import cuda_cell

        return cuda_cell
    return plain_cell
