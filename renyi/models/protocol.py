"""The contract that every model meets, so that enumeration, sampling and scoring are each written once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

import numpy as np
import torch
from torch import Tensor

from renyi.models.file import ModelFile
from renyi.models.settings import FitSettings
from renyi.models.splits import Splits

END = 0
"""The symbol that ends a word. Symbol i + 1 is `phones[i]`."""

PRECISIONS = (torch.float64, torch.float32, torch.float16)


class Check(NamedTuple):
    """A point on a learning curve, in bits per word."""

    step: int
    train_bits: float
    dev_bits: float


@dataclass(frozen=True)
class Training:
    """What a fit is given."""

    kind: str
    splits: Splits
    recipe: object
    """What the class's own `recipe` returned."""
    seed: int
    device: torch.device
    report: Callable[[str], None]
    """Shows a short note of progress."""
    curve: list[Check] | None = None
    """Where to append the learning curve, if one is wanted."""

    def file(self, tensors: Mapping[str, np.ndarray | Tensor], **options: object) -> ModelFile:
        """The fitted model, from its arrays and any options that JSON can hold."""
        arrays = {
            name: np.array(tensor.detach().cpu().numpy() if isinstance(tensor, Tensor) else tensor)
            for name, tensor in tensors.items()
        }
        return ModelFile(self.kind, self.splits.phones, options, arrays)


class Model(Protocol):
    """A distribution over non-empty words, evaluated on batches of prefixes.

    States are a tensor with one row per prefix. A distribution is a [prefixes, 1 + phones] tensor whose rows
    sum to one: p(symbol | prefix). A word's probability is the product of its steps, its end included.

    A subclass needs only `fit`, `start` and `step`.
    """

    phones: tuple[str, ...]
    device: torch.device
    bytes_per_prefix: int
    """The working memory of one row of `step`."""
    precisions: tuple[torch.dtype, ...] = PRECISIONS[:1]
    """The first few of `PRECISIONS`: those that pay for this model on this device."""
    finite_state: ClassVar[bool] = False
    """Whether it is also a `FiniteState`."""

    def __init__(self, file: ModelFile, device: torch.device) -> None:
        self.phones, self.device = file.phones, device
        self.bytes_per_prefix = 2**14 + 48 * (1 + len(file.phones))

    @classmethod
    def recipe(cls, settings: FitSettings, splits: Splits) -> object:
        """All that a fit depends on besides its words and seed, and no more, so that stored fits are reused."""
        return None

    @classmethod
    def fit(cls, training: Training) -> ModelFile:
        """Learns from `training.splits.train`, and returns `training.file(…)`."""
        raise NotImplementedError(f"{cls.__name__} has no `fit`")

    def start(self) -> tuple[Tensor, Tensor]:
        """The empty prefix's state and distribution, in float64. It gives `END` no probability."""
        raise NotImplementedError(f"{type(self).__name__} has no `start`")

    def select(self, states: Tensor, rows: Tensor, precision: torch.dtype) -> Tensor:
        """Those rows of `states`. Steps from them are computed in `precision`, or the nearest that the model has."""
        return states[rows]

    def step(self, states: Tensor, rows: Tensor, symbols: Tensor) -> tuple[Tensor, Tensor]:
        """The state and distribution of prefix `rows[i]` followed by `symbols[i]`, for each i.

        Work that siblings share is done once for each row of `states`, so select the parents first.
        """
        raise NotImplementedError(f"{type(self).__name__} has no `step`")


class FiniteState(Protocol):
    """The exact short cut: a model with few enough states to list them. It starts in the last one."""

    distributions: Tensor
    """[states, 1 + phones]"""
    successors: Tensor
    """[states, 1 + phones]: the state that follows each symbol. After `END` it is one past the last."""
