"""Every setting and its default. The command line's flags and a study file's keys are built from these."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from renyi.lexicon.limits import MAX_WORD_PHONES
from renyi.lexicon.settings import Reading
from renyi.models.settings import FamilyName, FitSettings
from renyi.settings import Seed, Settings, once_each

DEFAULT_TOLERANCE = 1e-3
DEFAULT_PREFIXES = 3e7
DEFAULT_LEXICONS = 10_000
DEFAULT_REFITS = 20
DEFAULT_FOLDS = 5
PAPER_DELTA = 1e-8
PAPER_LEXICONS = 1_000
MAX_LEXICONS = 10_000_000
MAX_WORDS = 10_000_000


class Seeded(Settings):
    seed: Seed = 0
    """Fixes every random choice."""


class TrainSettings(Reading, FitSettings, Seeded):
    model: FamilyName = "lstm"
    """The family of model: `lstm`, `ngram`, `kneser-ney`, or a class of your own as `package.module:Class`."""


class Accuracy(Settings):
    delta: float | None = None
    """Expand every prefix of at least this probability."""
    tolerance: float | None = Field(None, ge=1e-11)
    """Choose δ so that the interval is no wider than this, in bits. It is 0.001 unless `--delta` is given."""
    max_prefixes: float | None = Field(None, ge=1)
    """Stop short of the tolerance, with a wider interval, after about this many prefixes. It is 3e7 unless `--delta`
    or `--tolerance` is given."""
    max_hours: float = Field(24, gt=0)
    """Refuse an enumeration that is estimated to take longer."""

    @field_validator("delta")
    @classmethod
    def _check_delta(cls, delta: float | None) -> float | None:
        if delta is not None and not 1e-300 <= delta < 1:
            raise ValueError("δ is a probability, so it must lie between 0 and 1, such as 1e-6")
        return delta

    @model_validator(mode="after")
    def _check_one_goal(self) -> Self:
        if self.delta is not None and self.tolerance is not None:
            raise ValueError("give --delta or --tolerance, not both")
        return self

    def resolved(self) -> Self:
        """The same settings, with the defaults that depend on others written out."""
        if self.delta or self.tolerance:
            return self
        budget = self.max_prefixes or DEFAULT_PREFIXES
        return self.model_copy(update={"tolerance": DEFAULT_TOLERANCE, "max_prefixes": budget})


class EntropySettings(Accuracy, Seeded):
    order: float = Field(2, gt=1, le=1e6)
    """α, the order of the Rényi entropy. The Shannon entropy (order 1) is always given as well."""


class NullSettings(Seeded):
    size: int = Field(ge=2, le=MAX_WORDS)
    """Entries in each lexicon."""
    lexicons: int = Field(DEFAULT_LEXICONS, ge=1, le=MAX_LEXICONS)
    """Lexicons to draw."""


class SampleSettings(Reading, Seeded):
    count: int = Field(20, ge=1, le=MAX_WORDS)
    """Words to draw."""
    length: int | None = Field(None, ge=1, le=MAX_WORD_PHONES)
    """Draw only words of this many phones."""


class WordsSettings(Settings):
    delta: float = Field(1e-5, ge=1e-300, lt=1)
    """List every word of at least this probability."""


class ReplicateSettings(Seeded):
    delta: float = Field(PAPER_DELTA, ge=1e-300, lt=1)
    """Expand every prefix of at least this probability."""
    lexicons: int = Field(PAPER_LEXICONS, ge=1, le=MAX_LEXICONS)
    """Null lexicons to draw from each model."""


class QuestionSettings(Settings):
    draws: int = Field(20, ge=0, le=10_000)
    """Whole lexicons to draw, for neighbours, the rank curve and the other questions. With 0 they are not asked."""
    match_length: Literal["phones", "syllables"] | None = None
    """Give those lexicons as many entries of each length as the real one has. It takes longer."""
    vowels: str | None = None
    """The phones that each count as a syllable, separated by spaces, if they are not in ARPAbet or the IPA."""


class StudySettings(Reading, FitSettings, Accuracy, QuestionSettings):
    model: tuple[FamilyName, ...] = Field(("lstm", "ngram"), min_length=1)
    """A family of model to fit: `lstm`, `ngram` (with Laplace smoothing), `kneser-ney`, or a class of your own as
    `package.module:Class`. Repeat it for several."""
    seed: tuple[Seed, ...] = Field((0,), min_length=1)
    """Fixes every random choice. Repeat it to run the study with several seeds."""
    lexicons: int | None = Field(None, ge=1, le=MAX_LEXICONS)
    """Null lexicons to draw from each model: 10,000, or 1,000 under the paper's protocol."""
    refits: int = Field(DEFAULT_REFITS, ge=0, le=10_000)
    """The most lexicons to draw from the LSTM and fit again, for the verdict. It stops at 8 or 14 if the answer is
    settled. With 0 there is no verdict."""
    folds: int | None = Field(None, ge=0, le=10)
    """Parts of the entries, each held out from one fit, for the per-form table and the floor test: 5, or 0
    under the paper's protocol."""
    subsample: tuple[Annotated[int, Field(ge=1)], ...] = ()
    """Also study this many entries of each larger lexicon, drawn at random. Repeat it for several sizes."""
    trust_source: bool = False
    """Give a verdict even for a source that cannot show all homophones, such as one keyed by spelling."""
    complex_words: bool = False
    """Declare that the lexicons hold affixed or compound words, so that the verdict warns of what that does."""

    @field_validator("refits", "folds", "draws")
    @classmethod
    def _check_several(cls, count: int | None) -> int | None:
        if count == 1:
            raise ValueError("one alone shows nothing, so give 0, or 2 or more")
        return count

    _once_each = field_validator("model", "seed", "subsample", "language", "where", "entry_columns", mode="before")(
        once_each
    )

    @property
    def null_lexicons(self) -> int:
        return self.lexicons or (PAPER_LEXICONS if self.protocol == "paper" else DEFAULT_LEXICONS)

    def resolved(self) -> Self:
        paper = self.protocol == "paper"
        defaults: dict[str, Any] = {"lexicons": self.null_lexicons}
        if self.folds is None:
            defaults["folds"] = 0 if paper else DEFAULT_FOLDS
        if paper and not (self.delta or self.tolerance):
            return self.model_copy(update=defaults | {"delta": PAPER_DELTA})
        return super().resolved().model_copy(update=defaults)
