"""What lies between the matrix products of a training step on a CPU, fused into vectorised loops.

The arrays that products read and write hold float32 or bfloat16. The arithmetic is in float32.
"""

import numpy as np

from renyi.models.lstm.kernels.cpu import ONE, TWO, compiled, exp, narrow, widen
from renyi.models.protocol import END


@compiled
def drop(units: np.ndarray, noise: np.ndarray, threshold: int) -> None:
    """Dropout in place, from one random byte per unit."""
    scale = np.float32(256 / (256 - threshold))
    for j in range(len(units)):
        units[j] = narrow(widen(units[j]) * (scale if noise[j] >= threshold else np.float32(0)), units[j])


@compiled
def surprisal(logits: np.ndarray, bias: np.ndarray, targets: np.ndarray, words: int, scale: float) -> float:
    """The total, in nats. `logits` become its gradient times `scale`. A word's first step cannot end it."""
    shares, nats = np.empty(len(bias), np.float32), 0.0
    for token, target in enumerate(targets):
        own = logits[token]
        for j in range(len(bias)):
            shares[j] = widen(own[j]) + bias[j]
        if token < words:
            shares[END] = -1e30
        largest = shares.max()
        nats += largest - shares[target]
        for j in range(len(bias)):
            shares[j] = exp(shares[j] - largest)
        total = shares.sum()
        nats += np.log(total)
        shares[target] -= total
        factor = np.float32(scale / total)
        for j in range(len(bias)):
            own[j] = narrow(factor * shares[j], own[j])
    logits[len(targets) :] = 0
    return nats


@compiled
def add_rows(sums: np.ndarray, destinations: np.ndarray, rows: np.ndarray) -> None:
    for index, destination in enumerate(destinations):
        total, row = sums[destination], rows[index]
        for j in range(len(total)):
            total[j] += widen(row[j])


@compiled
def _sigmoid(x: np.float32) -> np.float32:
    return ONE / (ONE + exp(-x))


@compiled
def cell_forward(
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
    blank, active = np.zeros(size, np.float32), np.empty((4, size), np.float32)
    flat, write, keep, candidate, show = active.reshape(-1), active[0], active[1], active[2], active[3]
    # tanh(x) = 2·sigmoid(2x) − 1, so one loop serves all four gates.
    scale = np.ones(4 * size, np.float32)
    scale[2 * size : 3 * size] = TWO
    for word in range(count):
        own, added, output = gates[start + word], shared[word], outputs[start + word]
        old, new, squashed = blank, memory[start + word, 0], memory[start + word, 1]
        if before >= 0:
            old, last, copy = memory[before + word, 0], outputs[before + word], earlier[start + word]
            for j in range(size):
                copy[j] = last[j]
        for j in range(4 * size):
            flat[j] = scale[j] * _sigmoid(scale[j] * (widen(own[j]) + widen(added[j]))) + (ONE - scale[j])
        for j in range(4 * size):
            own[j] = narrow(flat[j], own[j])
        for j in range(size):
            new[j] = keep[j] * old[j] + write[j] * candidate[j]
        for j in range(size):
            squashed[j] = TWO * _sigmoid(TWO * new[j]) - ONE
        for j in range(size):
            output[j] = narrow(show[j] * squashed[j], output[j])


@compiled
def cell_backward(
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
    blank, nothing_sent = np.zeros(size, np.float32), np.zeros(size, later.dtype)
    of_output, active = np.empty(size, np.float32), np.empty((4, size), np.float32)
    flat, write, keep, candidate, show = active.reshape(-1), active[0], active[1], active[2], active[3]
    for word in range(count):
        own, direct, of_memory = gates[start + word], gradient[start + word], carried[word]
        old, squashed = memory[before + word, 0] if before >= 0 else blank, memory[start + word, 1]
        sent = later[word] if word < len(later) else nothing_sent
        # Each loop writes few arrays, so that it vectorises.
        for j in range(4 * size):
            flat[j] = widen(own[j])
        for j in range(size):
            of_output[j] = (widen(direct[j]) + widen(sent[j])) * show[j]
            show[j] = of_output[j] * squashed[j] * (ONE - show[j])
        for j in range(size):
            of_memory[j] += of_output[j] * (ONE - squashed[j] * squashed[j])
        for j in range(size):
            of_write, written = of_memory[j] * write[j], candidate[j]
            write[j] = of_write * written * (ONE - write[j])
            candidate[j] = of_write * (ONE - written * written)
        for j in range(size):
            of_memory[j] *= keep[j]
            keep[j] = of_memory[j] * old[j] * (ONE - keep[j])
        for j in range(4 * size):
            own[j] = narrow(flat[j], own[j])
