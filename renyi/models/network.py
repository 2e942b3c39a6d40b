"""The LSTM as a torch module, for training. Its parameters' names are those of the model file."""

from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from renyi.models.file import ModelFile
from renyi.models.protocol import END
from renyi.models.settings import LstmSettings


class Network(nn.Module):
    def __init__(self, phones: tuple[str, ...], settings: LstmSettings) -> None:
        super().__init__()
        self.phones = phones
        self.settings = settings
        between_layers = settings.dropout if settings.layers > 1 else 0
        self.embedding = nn.Embedding(len(phones) + 2, settings.embedding_size)
        self.lstm = nn.LSTM(settings.embedding_size, settings.hidden_size, settings.layers, dropout=between_layers)
        self.dropout = nn.Dropout(settings.dropout)
        self.head = nn.Linear(settings.hidden_size, settings.embedding_size)
        self.output_bias = nn.Parameter(torch.zeros(len(phones) + 1))

    @classmethod
    def from_file(cls, file: ModelFile) -> Self:
        network = cls(file.phones, LstmSettings(**file.options))
        network.load_state_dict({name: torch.tensor(array) for name, array in file.tensors.items()})
        return network.eval()

    def logits(self, hidden: Tensor) -> Tensor:
        features = self.head(self.dropout(hidden)).relu()
        return functional.linear(features, self.embedding.weight[:-1], self.output_bias)

    def forward(self, words: Tensor) -> Tensor:
        """The total surprisal in nats of `words`, [steps, batch], each followed by at least one `END`."""
        inputs = functional.pad(words[:-1], (0, 0, 1, 0), value=len(self.phones) + 1)
        hidden, _ = self.lstm(self.dropout(self.embedding(inputs)))
        logits = self.logits(hidden)
        logits[0, :, END] = -torch.inf
        targets = words.masked_fill(inputs == END, -1)
        losses = functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=-1, reduction="none")
        return losses.sum()

    def to_file(self) -> ModelFile:
        tensors = {name: tensor.cpu().numpy().copy() for name, tensor in self.state_dict().items()}
        return ModelFile("lstm", self.phones, self.settings.model_dump(), tensors)
