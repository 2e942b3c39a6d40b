"""`plain_cell` for a GPU, fused into one Triton kernel that computes in float32."""

import triton
import triton.language as tl
from torch import Tensor

_TILE = 1024


def cuda_cell(
    gates: Tensor, gate_rows: Tensor, recurrent: Tensor, states: Tensor, rows: Tensor, layer: int, out: Tensor
) -> Tensor:
    count, layers, _, size = out.shape
    columns = min(triton.next_power_of_2(size), _TILE)
    height = _TILE // columns
    grid = (triton.cdiv(count, height), triton.cdiv(size, columns))
    _cell[grid](gates, gate_rows, recurrent, states, rows, out, count, layer, layers, size, height, columns)
    return out[:, layer, 0]


@triton.jit
def _gate(own: tl.tensor, shared: tl.tensor, offset: tl.constexpr, inside: tl.tensor) -> tl.tensor:
    return tl.load(own + offset, inside).to(tl.float32) + tl.load(shared + offset, inside).to(tl.float32)


@triton.jit
def _tanh(x: tl.tensor) -> tl.tensor:
    return 2 * tl.sigmoid(2 * x) - 1


@triton.jit(do_not_specialize=["count", "layer"], do_not_specialize_on_alignment=["gate_rows", "rows"])
def _cell(
    gates: tl.tensor,
    gate_rows: tl.tensor,
    recurrent: tl.tensor,
    states: tl.tensor,
    rows: tl.tensor,
    out: tl.tensor,
    count: int,
    layer: int,
    layers: tl.constexpr,
    size: tl.constexpr,
    height: tl.constexpr,
    columns: tl.constexpr,
) -> None:
    i = tl.program_id(0).to(tl.int64) * height + tl.arange(0, height)[:, None]
    j = tl.program_id(1) * columns + tl.arange(0, columns)[None, :]
    inside = (i < count) & (j < size)
    parent = tl.load(rows + i, i < count)
    own = gates + tl.load(gate_rows + i, i < count) * 4 * size + j
    shared = recurrent + parent * 4 * size + j
    old_memory = tl.load(states + ((parent * layers + layer) * 2 + 1) * size + j, inside).to(tl.float32)

    memory = tl.sigmoid(_gate(own, shared, size, inside)) * old_memory
    memory += tl.sigmoid(_gate(own, shared, 0, inside)) * _tanh(_gate(own, shared, 2 * size, inside))
    output = out + (i * layers + layer) * 2 * size + j
    tl.store(output, tl.sigmoid(_gate(own, shared, 3 * size, inside)) * _tanh(memory), inside)
    tl.store(output + size, memory, inside)
