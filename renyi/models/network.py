"""The LSTM as a torch module, for training. Its parameters' names are those of the model file."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from renyi.models.file import ModelFile
from renyi.models.kernels.packed import Affine, Recurrence, spare_rows
from renyi.models.protocol import END


class Network(nn.Module):
    def __init__(
        self, phones: tuple[str, ...], *, layers: int, hidden_size: int, embedding_size: int, dropout: float = 0
    ) -> None:
        super().__init__()
        self.phones = phones
        self.dropout = dropout
        self.embedding = nn.Embedding(len(phones) + 2, embedding_size)
        self.lstm = nn.LSTM(embedding_size, hidden_size, layers, dropout=dropout if layers > 1 else 0)
        self.head = nn.Linear(hidden_size, embedding_size)
        self.output_bias = nn.Parameter(torch.zeros(len(phones) + 1))

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        layers = sum(name.startswith("lstm.weight_hh") for name in file.tensors)
        embedding_size, hidden_size = file.tensors["head.weight"].shape
        with torch.random.fork_rng(devices=[]):
            network = cls(file.phones, layers=layers, hidden_size=hidden_size, embedding_size=embedding_size)
        network.load_state_dict({name: torch.tensor(array) for name, array in file.tensors.items()})
        return network.eval()

    def to_file(self, **options: Any) -> ModelFile:
        tensors = {name: tensor.cpu().numpy().copy() for name, tensor in self.state_dict().items()}
        return ModelFile("lstm", self.phones, options, tensors)

    def logits(self, hidden: Tensor, linear: Callable[..., Tensor] = functional.linear) -> Tensor:
        features = linear(self._drop(hidden), self.head.weight, self.head.bias).relu()
        return linear(features, self.embedding.weight[:-1], self.output_bias)

    def forward(self, words: Tensor) -> Tensor:
        """The total surprisal in nats of `words`, [steps, batch], each followed by at least one `END`."""
        inputs = functional.pad(words[:-1], (0, 0, 1, 0), value=len(self.phones) + 1)
        if words.is_cpu and self.output_bias.dtype == torch.float32:
            hidden, targets = self._run_packed(inputs, words)
            logits = self.logits(hidden, Affine.apply)
        else:
            logits = self.logits(self.lstm(self._drop(self.embedding(inputs)))[0].flatten(0, 1))
            targets = words.masked_fill(inputs == END, -1).flatten()
        logits[: words.shape[1], END].fill_(-torch.inf)
        return functional.cross_entropy(logits, targets, ignore_index=-1, reduction="none").sum()

    def _run_packed(self, inputs: Tensor, words: Tensor) -> tuple[Tensor, Tensor]:
        """The last layer's outputs and their targets, with the padding left out."""
        real = inputs.numpy() != END
        longest_first = np.argsort(-real.sum(axis=0), kind="stable")
        real, going = real[:, longest_first], np.trim_zeros(real.sum(axis=1)).tolist()
        spare = np.full(spare_rows(sum(going)), -1)
        symbols, targets = (np.append(each.numpy()[:, longest_first][real], spare) for each in (inputs, words))
        hidden = self.embedding(torch.from_numpy(symbols.clip(min=END)))
        for own, recurrent, own_bias, recurrent_bias in self.lstm.all_weights:
            hidden = Recurrence.apply(
                Affine.apply(self._drop(hidden), own, own_bias + recurrent_bias), recurrent, going
            )
        return hidden, torch.from_numpy(targets)

    def _drop(self, x: Tensor) -> Tensor:
        """Dropout from one random byte per unit. On a CPU, torch's own costs a third as much as the LSTM."""
        if not self.training or not self.dropout:
            return x
        noise = torch.empty(x.numel() // 8 + 1, dtype=torch.int64, device=x.device).random_(-(2**63), None)
        threshold = round(256 * self.dropout)
        kept = noise.view(torch.uint8)[: x.numel()].view(x.shape).ge_(threshold)
        return x * kept.to(x.dtype).mul_(256 / (256 - threshold))
