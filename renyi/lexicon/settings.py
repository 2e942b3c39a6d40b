"""How a lexicon is read, and the choices that decide what counts as an entry."""

from pathlib import Path
from typing import Literal

from renyi.settings import Settings

# In the order in which they are tried: those with a signature, then a table's header, then bare word lists.
FormatName = Literal[
    "celex", "cldf", "wiktextract", "webcelex", "lexique", "extracted", "table", "cmudict", "ipa-dict", "uci",
    "wikipron", "kaldi", "mfa",
]  # fmt: skip


class Decoding(Settings):
    encoding: str | None = None
    """The file's text encoding, if it is not UTF-8 or its format's own."""


class Reading(Decoding):
    format: FormatName | None = None
    """The file's format, if it cannot be told from the file."""
    word_column: str = "word"
    """A table's column of headwords."""
    pronunciation_column: str = "pronunciation"
    """A table's column of pronunciations."""
    gloss_column: str | None = None
    """A table's column of glosses, if not `gloss`."""
    tone_column: str | None = None
    """A table's column of tones, if not `tone`."""
    language_column: str | None = None
    """A table's column of languages, if not `language`. Give "" if that column means something else."""
    entry_columns: tuple[str, ...] = ()
    """For a table with a row per sense: a column that identifies the entry. Repeat it for several."""
    sheet: str | None = None
    """The sheet of a workbook."""
    segmentation: Literal["spaces", "ipa", "characters"] | None = None
    """How a table's pronunciations divide into phones, if that is not plain from them."""
    profile: str | Path | None = None
    """An orthography profile, with the columns `Grapheme` and `IPA`, by which to segment."""
    apostrophe: Literal["stress", "ejective", "phone"] | None = None
    """What ' means in unsegmented IPA."""

    language: tuple[str, ...] = ()
    """Read only this language of a file that has several. Repeat it for more."""
    where: tuple[str, ...] = ()
    """Keep only rows with `column=value` or `column!=value`. Separate alternative values with `|`."""
    exclude: str | Path | None = None
    """A file of headwords to leave out, one on each line."""

    stress: Literal["drop", "keep"] = "drop"
    """Whether stress tells forms apart."""
    tone: Literal["keep", "drop"] = "keep"
    """Whether tone tells forms apart."""
    variants: Literal["one", "all"] = "one"
    """An entry's likeliest or first pronunciation, or each as an entry of its own."""
    parts_of_speech: Literal["source", "merge", "separate"] = "source"
    """The source's own entries less zero derivations, one entry per spelling and form, or one per part of speech."""
    spelling_variants: Literal["merge", "separate"] = "merge"
    """Whether marked spelling variants (fibre, fiber) are one entry."""
    letter_case: Literal["merge", "separate"] = "merge"
    """In a source keyed by spelling, whether homophones that differ only in case (Essen, essen) are one entry."""
    inflections: Literal["drop", "keep"] = "drop"
    """Whether rows marked as inflected forms are entries."""
    morphology: Literal["mono", "multi"] = "mono"
    """CELEX's mono-morphemic words, or all of them."""


FILE_SETTINGS = ("exclude", "profile")
CHOICES = (
    "stress", "tone", "variants", "parts_of_speech", "spelling_variants", "letter_case", "inflections", "morphology",
)  # fmt: skip
"""The settings on which linguists can reasonably differ."""
