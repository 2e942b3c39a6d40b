"""The LSTM as a torch module, for training. Its parameters' names are those of the model file."""

from collections.abc import Sequence
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from renyi.models.file import ModelFile
from renyi.models.protocol import END

Span = tuple[int, int, int]
"""A block of a padded batch: its first step, the step after its last, and how many of the words it covers."""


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

    def logits(self, hidden: Tensor) -> Tensor:
        features = self.head(self._drop(hidden)).relu()
        return functional.linear(features, self.embedding.weight[:-1], self.output_bias)

    def forward(self, words: Tensor, spans: Sequence[Span] | None = None) -> Tensor:
        """The total surprisal in nats of `words`, [steps, batch], each followed by at least one `END`.

        With the longest words first, `spans` can leave out most of the padding.
        """
        inputs = functional.pad(words[:-1], (0, 0, 1, 0), value=len(self.phones) + 1)
        targets = words.masked_fill(inputs == END, -1)
        outputs, kept_targets, state = [], [], None
        for start, stop, count in spans or [(0, len(words), words.shape[1])]:
            embedded = self._drop(self.embedding(inputs[start:stop, :count]))
            hidden, state = self.lstm(embedded, state and tuple(part[:, :count].contiguous() for part in state))
            outputs.append(hidden.flatten(0, 1))
            kept_targets.append(targets[start:stop, :count].flatten())
        logits = self.logits(torch.cat(outputs))
        logits[: words.shape[1], END].fill_(-torch.inf)
        return functional.cross_entropy(logits, torch.cat(kept_targets), ignore_index=-1, reduction="none").sum()

    def _drop(self, x: Tensor) -> Tensor:
        """Dropout from one random byte per unit. On a CPU, torch's own costs a third as much as the LSTM."""
        if not self.training or not self.dropout:
            return x
        noise = torch.empty(x.numel() // 8 + 1, dtype=torch.int64, device=x.device).random_(-(2**63), None)
        threshold = round(256 * self.dropout)
        kept = noise.view(torch.uint8)[: x.numel()].view(x.shape).ge_(threshold)
        return x * kept.to(x.dtype).mul_(256 / (256 - threshold))
