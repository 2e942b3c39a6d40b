"""A `Network`'s gradients on a CPU, worked out by hand.

There, autograd costs more than a small network's arithmetic, and torch's LSTM needs padded words. Here each array has
a row for each word's first step, then for each that has a second, and so on.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from renyi.models.forms import Forms
from renyi.models.lstm.kernels.cpu import as_array
from renyi.models.lstm.kernels.onednn import has_bfloat16, product
from renyi.models.lstm.kernels.training import add_rows, cell_backward, cell_forward, drop, surprisal
from renyi.models.lstm.network import Network

# oneDNN compiles a kernel for each shape that it meets, so rows are rounded up to few sizes.
_WORD_MULTIPLE, _TOKEN_MULTIPLE = 8, 32
FASTEST = torch.bfloat16 if has_bfloat16() else torch.float32


class _Step(NamedTuple):
    start: int
    before: int
    """Where the previous step starts, or −1."""
    words: int


class PackedPass:
    """A network's pass over a batch, to be made without autograd. With an `rng` there is dropout.

    Matrix products read and write `products`, and add in float32.
    """

    def __init__(
        self, network: Network, batch: Forms, rng: np.random.Generator | None = None, products: torch.dtype = FASTEST
    ) -> None:
        self._symbols, targets, steps = _pack(batch, start_symbol=len(network.phones) + 1)
        self._embedding, self._head = network.embedding.weight.to(products), network.head.weight.to(products)
        hidden = self._embedding.index_select(0, torch.from_numpy(self._symbols))
        self._layers, self._dropouts = [], [_Dropout(hidden, network.dropout, rng)]
        for weights in network.lstm.all_weights:
            self._layers.append(_Layer(hidden, weights, steps))
            hidden = self._layers[-1].outputs
            self._dropouts.append(_Dropout(hidden, network.dropout, rng))
        self._features = product(hidden, self._head, network.head.bias.to(products)).relu_()
        self._of_logits = product(self._features, self._embedding[:-1])
        arrays = as_array(self._of_logits), as_array(network.output_bias), targets
        self.nats = surprisal(*arrays, len(batch), 1 / len(batch.symbols))

    def gradients(self) -> list[Tensor]:
        """Of `nats` per phone, for each of the network's parameters. This uses the pass up."""
        of_logits, features = self._of_logits, self._features
        of_features = torch.ops.aten.threshold_backward(product(of_logits, self._embedding[:-1].T), features, 0)
        gradients = [_weight_gradient(self._layers[-1].outputs, of_features), _bias_gradient(of_features)]
        of_hidden = self._dropouts.pop().apply(product(of_features, self._head.T))
        for layer in reversed(self._layers):
            of_inputs, of_weights = layer.backward(of_hidden)
            of_hidden, gradients = self._dropouts.pop().apply(of_inputs), of_weights + gradients
        of_embedding = torch.zeros(self._embedding.shape)
        of_embedding[:-1] = _weight_gradient(features, of_logits)
        add_rows(of_embedding.numpy(), self._symbols, as_array(of_hidden))
        return [_bias_gradient(of_logits), of_embedding, *gradients]


def _pack(batch: Forms, start_symbol: int) -> tuple[np.ndarray, np.ndarray, list[_Step]]:
    """Each token's input and target. There are spare inputs, so that `_rows` can run over the end."""
    longest_first = np.argsort(-batch.lengths, kind="stable")
    targets = batch.padded(batch.lengths.max() + 1)[longest_first].T
    inputs = np.vstack([np.full(len(batch), start_symbol), targets[:-1]])
    real = np.arange(len(targets))[:, None] <= batch.lengths[longest_first]
    going = real.sum(axis=1).tolist()
    spare = _WORD_MULTIPLE + -(sum(going) + _WORD_MULTIPLE) % _TOKEN_MULTIPLE
    starts = [-1, 0, *accumulate(going)]
    return np.append(inputs[real], np.zeros(spare, int)), targets[real], list(map(_Step, starts[1:], starts, going))


class _Dropout:
    """Drops some of `units` in place, and later the same ones of their gradients."""

    def __init__(self, units: Tensor, rate: float, rng: np.random.Generator | None) -> None:
        self._threshold = round(256 * rate)
        self._noise = rng.bit_generator.random_raw(units.numel() // 8 + 1).view(np.uint8) if rng else None
        self.apply(units)

    def apply(self, units: Tensor) -> Tensor:
        if self._noise is not None:
            drop(as_array(units).reshape(-1), self._noise, self._threshold)
        return units


class _Layer:
    """One layer's pass over a batch."""

    def __init__(self, inputs: Tensor, weights: Sequence[Tensor], steps: list[_Step]) -> None:
        own, recurrent, own_bias, recurrent_bias = weights
        self._inputs, self._steps, size = inputs, steps, recurrent.shape[1]
        self._own, self._recurrent = own.to(inputs.dtype), recurrent.to(inputs.dtype)
        self._gates = product(inputs, self._own, (own_bias + recurrent_bias).to(inputs.dtype))
        self.outputs, self._earlier = inputs.new_zeros(len(inputs), size), inputs.new_zeros(len(inputs), size)
        self._memory = np.empty((len(inputs), 2, size), np.float32)
        arrays = as_array(self._gates), as_array(self.outputs), as_array(self._earlier), self._memory
        cell_forward(*arrays, np.zeros_like(arrays[0][: steps[0].words]), *steps[0])
        for step in steps[1:]:
            shared = product(_rows(self.outputs, step.before, step.words), self._recurrent)
            cell_forward(*arrays, as_array(shared), *step)

    def backward(self, of_outputs: Tensor) -> tuple[Tensor, list[Tensor]]:
        """The gradients of the inputs, and of the weights."""
        gates, transposed, last = self._gates, self._recurrent.T, self._steps[-1]
        carried = np.zeros((self._steps[0].words, len(transposed)), np.float32)
        arrays = as_array(gates), self._memory, as_array(of_outputs), carried
        arrays[0][last.start + last.words :], later = 0, arrays[2][:0]
        for step in reversed(self._steps):
            cell_backward(*arrays, later, *step)
            if step.start:
                later = as_array(product(_rows(gates, step.start, step.words), transposed))[: step.words]
        of_bias, of_weights = _bias_gradient(gates), [_weight_gradient(x, gates) for x in (self._inputs, self._earlier)]
        return product(gates, self._own.T), [*of_weights, of_bias, of_bias]


def _rows(matrix: Tensor, start: int, count: int) -> Tensor:
    return matrix[start : start + count + -count % _WORD_MULTIPLE]


def _weight_gradient(x: Tensor, of_product: Tensor) -> Tensor:
    """In bfloat16, torch's own product goes to oneDNN too, and needs no transposed copy."""
    if x.dtype == torch.bfloat16:
        return (of_product.T @ x).float()
    return product(x.T, of_product.T).T.contiguous()


def _bias_gradient(of_product: Tensor) -> Tensor:
    total = np.zeros((1, of_product.shape[1]), np.float32)
    add_rows(total, np.zeros(len(of_product), int), as_array(of_product))
    return torch.from_numpy(total[0])
