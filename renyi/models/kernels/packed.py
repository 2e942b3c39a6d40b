"""The LSTM's layers with their gradients, for training in float32 on a CPU.

torch's own need padded words there, and reach half of the processor's matrix rate or less.
"""

from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor

from renyi.models.kernels import ROW_MULTIPLE, product
from renyi.models.kernels.cpu import ONE, TWO, compiled, exp

_TOKEN_MULTIPLE = 64


def spare_rows(tokens: int) -> int:
    """How many rows to add, so that oneDNN meets few shapes and `_rows` can run over the end."""
    return ROW_MULTIPLE + -(tokens + ROW_MULTIPLE) % _TOKEN_MULTIPLE


class Affine(torch.autograd.Function):
    """`functional.linear`."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        ctx.save_for_backward(x, weight)
        return product(x, weight, bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, ...]:
        (x, weight), (gradient,) = ctx.saved_tensors, gradients
        return product(gradient, weight.T), product(x.T, gradient.T).T, gradient.sum(dim=0)


class Recurrence(torch.autograd.Function):
    """From a layer's input products, which it overwrites, to its outputs.

    They have a row for each word's first step, then for each that has a second, and so on. `going` counts those.
    """

    @staticmethod
    def forward(ctx: Any, gates: Tensor, weight: Tensor, going: list[int]) -> Tensor:
        gates, shape, starts = gates.detach(), (len(gates), weight.shape[1]), [-1, 0, *accumulate(going)]
        outputs, earlier, memory = torch.zeros(shape), torch.zeros(shape), np.empty((shape[0], 2, shape[1]), np.float32)
        arrays = gates.numpy(), outputs.numpy(), earlier.numpy(), memory
        steps = list(zip(starts[1:], starts, going, strict=False))
        for start, before, count in steps:
            shared = product(_rows(outputs, before, count), weight) if start else gates[:0]
            _forward(*arrays, shared.numpy(), start, before, count)
        ctx.kept = gates, weight, earlier, memory, steps
        return outputs

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        gates, weight, earlier, memory, steps = ctx.kept
        carried = np.zeros((steps[0][2], weight.shape[1]), np.float32)
        arrays, later = (gates.numpy(), memory, gradients[0].contiguous().numpy(), carried), carried[:0]
        gates[steps[-1][0] + steps[-1][2] :] = 0
        for start, before, count in reversed(steps):
            _backward(*arrays, later, start, before, count)
            if start:
                later = product(_rows(gates, start, count), weight.T).numpy()[:count]
        return gates, product(earlier.T, gates.T).T, None


def _rows(matrix: Tensor, start: int, count: int) -> Tensor:
    return matrix[start : start + count + -count % ROW_MULTIPLE]


@compiled
def _sigmoid(x: np.float32) -> np.float32:
    return ONE / (ONE + exp(-x))


@compiled
def _forward(
    gates: np.ndarray,
    outputs: np.ndarray,
    earlier: np.ndarray,
    memory: np.ndarray,
    shared: np.ndarray,
    start: int,
    before: int,
    count: int,
) -> None:
    """Turns one step's `gates` into their activations. `memory` keeps c and tanh(c), and `earlier` the last output."""
    size = outputs.shape[1]
    blank = np.zeros(size, np.float32)
    for word in range(count):
        own, output = gates[start + word], outputs[start + word]
        write, keep, candidate, show = own[:size], own[size : 2 * size], own[2 * size : 3 * size], own[3 * size :]
        old, new, squashed = blank, memory[start + word, 0], memory[start + word, 1]
        if before >= 0:
            old, added, last, copy = (
                memory[before + word, 0],
                shared[word],
                outputs[before + word],
                earlier[start + word],
            )
            for j in range(4 * size):
                own[j] += added[j]
            for j in range(size):
                copy[j] = last[j]
        for j in range(size):
            candidate[j] *= TWO  # tanh(x) = 2·sigmoid(2x) − 1
        for j in range(4 * size):
            own[j] = _sigmoid(own[j])
        for j in range(size):
            candidate[j] = TWO * candidate[j] - ONE
        for j in range(size):
            new[j] = keep[j] * old[j] + write[j] * candidate[j]
        for j in range(size):
            squashed[j] = TWO * _sigmoid(TWO * new[j]) - ONE
        for j in range(size):
            output[j] = show[j] * squashed[j]


@compiled
def _backward(
    gates: np.ndarray,
    memory: np.ndarray,
    gradient: np.ndarray,
    carried: np.ndarray,
    later: np.ndarray,
    start: int,
    before: int,
    count: int,
) -> None:
    """Turns one step's `gates` into their gradients. The next step sends back `later` to h, and `carried` to c."""
    size = gradient.shape[1]
    blank, of_output, of_write = np.zeros(size, np.float32), np.empty(size, np.float32), np.empty(size, np.float32)
    for word in range(count):
        own, direct, of_memory = gates[start + word], gradient[start + word], carried[word]
        write, keep, candidate, show = own[:size], own[size : 2 * size], own[2 * size : 3 * size], own[3 * size :]
        old, squashed = memory[before + word, 0] if before >= 0 else blank, memory[start + word, 1]
        sent = later[word] if word < len(later) else blank
        # Each loop writes few arrays, so that it vectorises.
        for j in range(size):
            of_output[j] = (direct[j] + sent[j]) * show[j]
        for j in range(size):
            of_memory[j] += of_output[j] * (ONE - squashed[j] * squashed[j])
        for j in range(size):
            show[j] = of_output[j] * squashed[j] * (ONE - show[j])
        for j in range(size):
            of_write[j] = of_memory[j] * write[j]
        for j in range(size):
            write[j] = of_write[j] * candidate[j] * (ONE - write[j])
        for j in range(size):
            candidate[j] = of_write[j] * (ONE - candidate[j] * candidate[j])
        for j in range(size):
            of_memory[j] *= keep[j]
        for j in range(size):
            keep[j] = of_memory[j] * old[j] * (ONE - keep[j])
