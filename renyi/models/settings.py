"""The models' sizes and training recipes."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PlainSerializer

from renyi.models.registry import FAMILIES, is_address, name_of
from renyi.settings import Settings


def _check_family(family: str | type) -> str | type:
    if isinstance(family, str) and family not in FAMILIES and not is_address(family):
        raise ValueError(f"it should be one of {', '.join(FAMILIES)}, or a class of your own as package.module:Class")
    return family


FamilyName = Annotated[str | type, AfterValidator(_check_family), PlainSerializer(name_of, when_used="json")]
"""A built-in family's name, a class's address, or the class itself."""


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


class FitSettings(LstmSettings, NgramSettings):
    protocol: Literal["default", "paper"] = "default"
    """`paper` follows the published procedure: training on distinct forms, δ = 1e-8, 1,000 null lexicons, and
    rejection when either tail is under 0.005."""
