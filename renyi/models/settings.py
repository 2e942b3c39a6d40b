"""The models' sizes and training recipes."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from renyi.settings import Settings

ModelKind = Literal["lstm", "ngram", "kneser-ney"]


def best_model(kinds: Iterable[ModelKind]) -> ModelKind:
    """By held-out cross-entropy, as it usually falls."""
    return min(kinds, key=["lstm", "kneser-ney", "ngram"].index)


class NgramSettings(Settings):
    ngram_order: int = Field(5, ge=1, le=12)
    """The n of an n-gram: a phone depends on the n − 1 before it."""
    smoothing: float = Field(0.01, ge=0)
    """The count that the Laplace n-gram adds to every n-gram."""


class LstmSettings(Settings):
    """Changes to the LSTM's recipe. What is left unset follows from the protocol and the lexicon's size."""

    layers: int | None = Field(None, ge=1, le=8)
    """LSTM layers. The paper has 2."""
    hidden_size: int | None = Field(None, ge=1, le=4096)
    """Units in each layer. The paper has 256."""
    embedding_size: int | None = Field(None, ge=1, le=4096)
    """Dimensions of a phone's embedding. The paper has 64."""
    dropout: float | None = Field(None, ge=0, le=0.95)
    """The share of units dropped in training. The paper has 0.33."""
    learning_rate: float | None = Field(None, gt=0, le=1)
    """Adam's step size. The paper has 0.001."""
    batch_size: int | None = Field(None, ge=1, le=65_536)
    """Words in each training step. The paper has 32."""
    steps: int | None = Field(None, ge=1)
    """Training steps, unless the dev set stops them early."""
    patience: int | None = Field(None, ge=1)
    """Training stops after this many checks in a row find the dev set worse. The paper has 5."""
