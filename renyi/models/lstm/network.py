"""The LSTM as a torch module, for training. Its parameters' names are those of the model file."""

from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from renyi.models.file import ModelFile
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

    def logits(self, hidden: Tensor) -> Tensor:
        features = self.head(functional.dropout(hidden, self.dropout, self.training)).relu()
        return functional.linear(features, self.embedding.weight[:-1], self.output_bias)

    def forward(self, words: Tensor) -> Tensor:
        """The total surprisal in nats of `words`, [steps, batch], each followed by at least one `END`."""
        inputs = functional.pad(words[:-1], (0, 0, 1, 0), value=len(self.phones) + 1)
        embedded = functional.dropout(self.embedding(inputs), self.dropout, self.training)
        logits = self.logits(self.lstm(embedded)[0].flatten(0, 1))
        logits[: words.shape[1], END].fill_(-torch.inf)
        targets = words.masked_fill(inputs == END, -1).flatten()
        return functional.cross_entropy(logits, targets, ignore_index=-1, reduction="none").sum()
