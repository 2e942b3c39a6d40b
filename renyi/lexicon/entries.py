"""A lexicon, as a list of entries."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from renyi.lexicon.phones import each_phone
from renyi.lexicon.source import Drops

SPLITS = ("train", "dev", "test")


def count_pairs(entries_by_form: Mapping[str, int]) -> int:
    """The number of unordered pairs of entries that share a form."""
    return sum(count * (count - 1) for count in entries_by_form.values()) // 2


def headword(word: str) -> str:
    """Without a homonym number, as in ba2."""
    return word.rstrip("0123456789¹²³⁴₁₂₃₄ ")


@dataclass(frozen=True)
class Lexicon:
    """Entries, as parallel sequences. A form is a string of phones, joined by single spaces."""

    name: str
    words: tuple[str, ...]
    forms: tuple[str, ...]
    entry_definition: str
    splits: tuple[str, ...] | None = None
    """Each entry's part in `SPLITS`, where the source fixes them."""
    lines: Sequence[int] = ()
    details: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Each entry's gloss, frequency, part of speech, etymology and entry number, where the source has them."""
    rows_read: int = 0
    drops: Drops = field(default_factory=Drops)
    blind_spot: str | None = None
    """Why the source cannot show all of the language's homophones."""
    has_complex_words: bool = False
    """Whether it is known to hold affixed or compound words."""
    undercount: str | None = None
    """A sentence on homophones that it is known to miss."""

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def entries_by_form(self) -> Counter[str]:
        return Counter(self.forms)

    @cached_property
    def pairs(self) -> int:
        return count_pairs(self.entries_by_form)

    @property
    def homophones(self) -> list[int]:
        """For each entry, how many others have its form."""
        return [self.entries_by_form[form] - 1 for form in self.forms]

    @property
    def by_form(self) -> list[int]:
        """The entries in the order of their forms, so that a draw from them ignores the order of the file's rows."""
        return sorted(range(len(self)), key=self.forms.__getitem__)

    @cached_property
    def phone_counts(self) -> Counter[str]:
        return Counter(each_phone(self.forms))

    @property
    def phones(self) -> tuple[str, ...]:
        return tuple(sorted(self.phone_counts))

    @cached_property
    def sha256(self) -> str:
        """A hash of the entries, however their file was saved."""
        return hashlib.sha256(repr((self.words, self.forms, self.splits)).encode()).hexdigest()

    def take(self, entries: Sequence[int], name: str) -> "Lexicon":
        return replace(
            self,
            name=name,
            words=tuple(self.words[entry] for entry in entries),
            forms=tuple(self.forms[entry] for entry in entries),
            splits=self.splits and tuple(self.splits[entry] for entry in entries),
            lines=[self.lines[entry] for entry in entries],
            details={column: [cells[entry] for entry in entries] for column, cells in self.details.items()},
        )
