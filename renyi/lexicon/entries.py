"""A lexicon, as a list of entries."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

SPLITS = ("train", "dev", "test")


def count_pairs(entries_by_form: Mapping[str, int]) -> int:
    """The number of unordered pairs of entries that share a form."""
    return sum(count * (count - 1) // 2 for count in entries_by_form.values())


@dataclass(frozen=True)
class Lexicon:
    """Entries, as parallel tuples. A form is a string of phones, joined by single spaces."""

    name: str
    words: tuple[str, ...]
    forms: tuple[str, ...]
    entry_definition: str
    splits: tuple[str, ...] | None = None
    """Each entry's part in `SPLITS`, where the source fixes them."""
    dropped: Mapping[str, int] = field(default_factory=dict)
    """The number of rows that were left out, by reason."""
    has_complex_words: bool = False
    """Whether it is known to hold affixed or compound words."""

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def entries_by_form(self) -> Counter[str]:
        return Counter(self.forms)

    @cached_property
    def pairs(self) -> int:
        return count_pairs(self.entries_by_form)

    @cached_property
    def phones(self) -> tuple[str, ...]:
        return tuple(sorted(set(" ".join(self.entries_by_form).split())))

    @cached_property
    def sha256(self) -> str:
        """A hash of the entries, however their file was saved."""
        return hashlib.sha256(repr((self.words, self.forms, self.splits)).encode()).hexdigest()
