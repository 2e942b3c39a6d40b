"""The contract that every model meets, so that enumeration, sampling and scoring are each written once."""

from typing import Protocol

import torch
from torch import Tensor

END = 0
"""The symbol that ends a word. Symbol i + 1 is `phones[i]`."""

PRECISIONS = (torch.float64, torch.float32, torch.float16)


class Model(Protocol):
    """A distribution over non-empty words, evaluated on batches of prefixes.

    States are a tensor with one row per prefix. A distribution is a [prefixes, 1 + phones] tensor whose rows
    sum to one: p(symbol | prefix). A word's probability is the product of its steps, its end included.
    """

    phones: tuple[str, ...]
    device: torch.device
    bytes_per_prefix: int
    """The working memory of one row of `step`."""
    precisions: tuple[torch.dtype, ...]
    """The first few of `PRECISIONS`: those that pay for this model on this device."""

    def start(self) -> tuple[Tensor, Tensor]:
        """The empty prefix's state and distribution, in float64. It gives `END` no probability."""

    def select(self, states: Tensor, rows: Tensor, precision: torch.dtype) -> Tensor:
        """Those rows of `states`. Steps from them are computed in `precision`, or the nearest that the model has."""

    def step(self, states: Tensor, rows: Tensor, symbols: Tensor) -> tuple[Tensor, Tensor]:
        """The state and distribution of prefix `rows[i]` followed by `symbols[i]`, for each i.

        Work that siblings share is done once for each row of `states`, so select the parents first.
        """


class FiniteState(Protocol):
    """The exact short cut: a model with few enough states to list them. It starts in the last one."""

    distributions: Tensor
    """[states, 1 + phones]"""
    successors: Tensor
    """[states, 1 + phones]: the state that follows each symbol. After `END` it is one past the last."""
