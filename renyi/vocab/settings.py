"""The settings of the rare-words study."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from renyi.lexicon.settings import Decoding
from renyi.settings import Seed, Settings, once_each

Architecture = Literal["mean", "cnn", "pairs", "improved"]


class CorpusSettings(Decoding):
    text_column: str = "text"
    """A table's column of texts."""
    label_column: str = "label"
    """A table's column of classes."""
    sheet: str | None = None
    """The sheet of a workbook."""
    tokenised: bool = False
    """Split the texts at spaces only, and keep their case and punctuation."""


class VocabSettings(CorpusSettings):
    architecture: tuple[Architecture, ...] = Field(("mean", "cnn", "pairs", "improved"), min_length=1)
    """A classifier. Repeat it for several. `mean` pools its words' vectors, `pairs` those of word pairs too, and
    `improved` is `mean` with the full vocabulary, started from co-occurrence and shared character n-grams."""
    size: tuple[Annotated[int, Field(ge=2)], ...] = ()
    """A vocabulary size to try beside the full one. Repeat it for several. By default 20,000, 10,000 and 6,000, or
    less for a small corpus."""
    seed: tuple[Seed, ...] = Field((0, 1, 2), min_length=1)
    """Fixes every random choice. Repeat it for several. Telling learned vectors from unlearned takes at least two."""
    epochs: int = Field(15, ge=1, le=1000)
    """Passes over the training texts. The one with the best validation accuracy is kept."""
    dimensions: int = Field(64, ge=2, le=1024)
    """The length of a word's vector. The improved vectors have three times as many."""
    target: tuple[str, ...] = ()
    """A word whose neighbours to follow. Repeat it for several. By default movie, man, woman and six more, or frequent
    words of a corpus that lacks those."""

    _once_each = field_validator("architecture", "size", "seed", "target", mode="before")(once_each)


class NeighbourSettings(Settings):
    architecture: Architecture | None = None
    """Whose vectors: by default `improved`, or else the run's first."""
    size: int | None = None
    """The vocabulary size: by default the full one."""
    count: int = Field(30, ge=1)
    """Neighbours to give."""
    learned: bool = False
    """Leave out words whose vectors are judged not to have been learned."""
