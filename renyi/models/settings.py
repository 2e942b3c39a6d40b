"""The models' sizes and training recipes."""

from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

ModelKind = Literal["lstm", "ngram"]
S = TypeVar("S", bound="Settings")


class Settings(BaseModel):
    """Frozen, and strict about unknown keys. A field's docstring is its help on the command line."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    def only(self, part: type[S]) -> S:
        """The fields that `part` has, and no others."""
        return part(**{name: getattr(self, name) for name in part.model_fields})


class NgramSettings(Settings):
    ngram_order: int = Field(5, ge=1, le=12)
    """The n of the n-gram: a phone depends on the n − 1 before it."""
    smoothing: float = Field(0.01, ge=0)
    """The count that Laplace smoothing adds to every n-gram."""


class LstmSettings(Settings):
    layers: int = Field(2, ge=1, le=8)
    """LSTM layers."""
    hidden_size: int = Field(256, ge=1, le=4096)
    """Units in each layer."""
    embedding_size: int = Field(64, ge=1, le=4096)
    """Dimensions of a phone's embedding."""
    dropout: float = Field(0.33, ge=0, lt=1)
    """The share of units dropped in training."""
    learning_rate: float = Field(1e-3, gt=0, le=1)
    """Adam's step size."""
    batch_size: int = Field(32, ge=1)
    """Words in each training step."""
    check_every: int = Field(20, ge=1)
    """Steps between checks on the dev set."""
    patience: int = Field(5, ge=1)
    """Training stops after this many checks without gain."""
    max_steps: int = Field(100_000, ge=1)
    """Training stops after this many steps, whatever the dev set says."""
