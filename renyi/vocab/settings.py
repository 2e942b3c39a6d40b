"""The settings of the rare-words study."""

from typing import Annotated, Literal

from pydantic import Field

from renyi.lexicon.settings import Decoding
from renyi.settings import Settings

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
    seed: tuple[Annotated[int, Field(ge=0, lt=2**63)], ...] = Field((0, 1, 2), min_length=1)
    """Repeat it for several. Telling learned vectors from unlearned takes at least two."""
    epochs: int = Field(15, ge=1, le=1000)
    """Passes over the training texts. The one with the best validation accuracy is kept."""
    dimensions: int = Field(64, ge=2, le=1024)
    """Of a word's vector. The improved vectors have three times as many."""
    target: tuple[str, ...] = ()
    """A word whose neighbours to follow. Repeat it for several. By default the study's nine, or frequent words."""


class NeighbourSettings(Settings):
    architecture: Architecture | None = None
    """Whose vectors: by default `improved`, or else the run's first."""
    size: int | None = None
    """The vocabulary size: by default the full one."""
    count: int = Field(30, ge=1)
    """Neighbours to give."""
    learned: bool = False
    """Leave out words whose vectors are judged not to have been learned."""
