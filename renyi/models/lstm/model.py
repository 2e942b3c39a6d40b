"""The LSTM, arranged for walking the prefix tree."""

from dataclasses import dataclass
from typing import cast

import torch
from torch import Tensor
from torch.nn import functional

from renyi.models.file import ModelFile
from renyi.models.lstm.kernels import Linear, cell_kernel
from renyi.models.lstm.recipe import PAPER_RECIPE, LstmRecipe, sized_recipe
from renyi.models.lstm.training import fit_lstm
from renyi.models.protocol import END, PRECISIONS, Model, Training
from renyi.models.settings import FitSettings
from renyi.models.splits import Splits

_CPU_TILE = 1024  # rows whose gates are still in the cache when they are read


@dataclass(frozen=True)
class _Weights:
    first_gates: Tensor
    """[symbols, 4 × hidden]: the first layer's input product, which depends on the symbol alone."""
    inputs: list[Linear]
    """The input products of the later layers."""
    recurrent: list[Linear]
    head: Linear
    output: Linear


class Lstm(Model):
    """A state is [layers, 2, hidden]: each layer's output h and memory c.

    The embedding has a row for the end, one for each phone, and a last one for the start. All but the last are
    also the output layer's weights.
    """

    def __init__(self, file: ModelFile, device: torch.device) -> None:
        super().__init__(file, device)
        self.precisions = PRECISIONS if device.type == "cuda" else PRECISIONS[:2]
        tensors = {name: torch.tensor(array, dtype=torch.float64) for name, array in file.tensors.items()}
        layers = sum(name.startswith("lstm.weight_hh") for name in tensors)
        hidden = tensors["lstm.weight_hh_l0"].shape[1]
        self._state_shape = (layers, 2, hidden)
        self.bytes_per_prefix = 4 * hidden * (8 * layers) + 48 * (1 + len(self.phones))
        self._weights = {dtype: _arrange(tensors, layers, device, dtype) for dtype in self.precisions}

    @classmethod
    def recipe(cls, settings: FitSettings, splits: Splits) -> LstmRecipe:
        return (PAPER_RECIPE if settings.protocol == "paper" else sized_recipe(splits.train)).changed(settings)

    @classmethod
    def fit(cls, training: Training) -> ModelFile:
        return fit_lstm(training, cast(LstmRecipe, training.recipe))

    def start(self) -> tuple[Tensor, Tensor]:
        blank = torch.zeros(1, *self._state_shape, dtype=torch.float64, device=self.device)
        row = torch.zeros(1, dtype=torch.int64, device=self.device)
        states, logits = self._advance(blank, row, row + 1 + len(self.phones))
        logits[:, END] = -torch.inf
        return states, logits.softmax(dim=1)

    def select(self, states: Tensor, rows: Tensor, precision: torch.dtype) -> Tensor:
        return states.index_select(0, rows).to(precision if precision in self.precisions else self.precisions[-1])

    def step(self, states: Tensor, rows: Tensor, symbols: Tensor) -> tuple[Tensor, Tensor]:
        states, logits = self._advance(states, rows, symbols)
        return states, logits.softmax(dim=1)

    def _advance(self, states: Tensor, rows: Tensor, symbols: Tensor) -> tuple[Tensor, Tensor]:
        weights, cell = self._weights[states.dtype], cell_kernel(states.device, states.dtype)
        shared = [recurrent(states[:, layer, 0]) for layer, recurrent in enumerate(weights.recurrent)]
        new_states, features = states.new_empty(len(rows), *self._state_shape), []
        size = _CPU_TILE if states.is_cpu else len(rows)
        in_order = torch.arange(size, device=self.device)
        for parents, gate_rows, out in zip(rows.split(size), symbols.split(size), new_states.split(size), strict=True):
            output = cell(weights.first_gates, gate_rows, shared[0], states, parents, 0, out)
            for layer, inputs in enumerate(weights.inputs, 1):
                output = cell(inputs(output), in_order[: len(out)], shared[layer], states, parents, layer, out)
            features.append(weights.head(output))
        return new_states, weights.output(torch.cat(features).relu_().to(weights.output.dtype))


def _arrange(tensors: dict[str, Tensor], layers: int, device: torch.device, dtype: torch.dtype) -> _Weights:
    def linear(weight: Tensor, bias: Tensor | None = None, dtype: torch.dtype = dtype) -> Linear:
        return Linear(weight.to(device, dtype), None if bias is None else bias.to(device, dtype))

    inputs = [tensors[f"lstm.weight_ih_l{layer}"] for layer in range(layers)]
    biases = [tensors[f"lstm.bias_ih_l{layer}"] + tensors[f"lstm.bias_hh_l{layer}"] for layer in range(layers)]
    embedding = tensors["embedding.weight"]
    return _Weights(
        first_gates=functional.linear(embedding, inputs[0], biases[0]).to(device, dtype),
        inputs=[linear(weight, bias) for weight, bias in zip(inputs[1:], biases[1:], strict=True)],
        recurrent=[linear(tensors[f"lstm.weight_hh_l{layer}"]) for layer in range(layers)],
        head=linear(tensors["head.weight"], tensors["head.bias"]),
        # Logits are large, so 16 bits would round them by more than all the rest together.
        output=linear(embedding[:-1], tensors["output_bias"], torch.promote_types(dtype, torch.float32)),
    )
