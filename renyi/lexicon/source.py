"""What every reader returns: a file's rows, before any choice about what counts as an entry."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from renyi.errors import RenyiError

Notation = Literal["spaces", "ipa", "characters", "disc"]

# Marks that a reader can put on a row. Each is also the reason given when the row is dropped.
INFLECTED = "inflected form"
SPELLING_VARIANT = "spelling variant"
ZERO_DERIVATION = "zero derivation"
COMPLEX = "not mono-morphemic"
NO_PRONUNCIATION = "no pronunciation"
DAMAGED = "damaged line"

KEYED_BY_SPELLING = "the source has one entry per spelling, so it cannot show homonyms that are spelled alike"
_EXAMPLES = 5


class Example(NamedTuple):
    line: int
    text: str


@dataclass
class Drops:
    """The rows that were left out: how many for each reason, and the first few."""

    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[Example]] = field(default_factory=dict)

    def add_many(self, reason: str, count: int, examples: Iterable[tuple[int, str]]) -> None:
        if count:
            self.counts[reason] += count
            kept = self.examples.setdefault(reason, [])
            kept += [Example(line, text[:80]) for line, text in islice(examples, _EXAMPLES - len(kept))]

    def add(self, reason: str, line: int, text: str) -> None:
        self.add_many(reason, 1, [(line, text)])


@dataclass
class Source:
    """One language's rows. A row is one pronunciation, so a line that gives several makes several rows.

    The columns `word` and `pronunciation` are always there. These have a meaning if they are: `entry` (rows that
    share it are variants of one word), `probability` (of a variant), `mark`, `tone`, `split`, `gloss`, `frequency`
    and `part_of_speech`. Any column can be filtered on.
    """

    path: Path
    columns: dict[str, Sequence[str]]
    lines: Sequence[int]
    entry_definition: str
    notation: Notation | None = "spaces"
    """None leaves it to be told from the pronunciations."""
    language: str = ""
    blind_spot: str | None = None
    """Why this source cannot show all of a language's homophones."""
    has_complex_words: bool = False
    """Whether it is known to hold affixed or compound words."""
    undercount: str | None = None
    """A sentence on homophones that it is known to miss."""
    skipped: Drops = field(default_factory=Drops)
    """What the reader left out, whatever the choices."""

    def error(self, row: int, problem: str) -> RenyiError:
        return RenyiError(f"{self.path}, line {self.lines[row]}: {problem}")

    def take(self, rows: Sequence[int]) -> "Source":
        columns: dict[str, Sequence[str]] = {name: [cells[row] for row in rows] for name, cells in self.columns.items()}
        return replace(self, columns=columns, lines=[self.lines[row] for row in rows])

    def by_language(self, column: str) -> list["Source"]:
        rows = defaultdict(list)
        for row, cell in enumerate(self.columns[column]):
            rows[cell.strip()].append(row)
        if "" in rows and len(rows) > 1:
            raise self.error(rows[""][0], f"its {column} is empty. Fill it in, or give --language-column ''.")
        return [replace(self.take(own), language=language) for language, own in rows.items()] or [self]


def keyed_by_spelling(path: Path, names: str, rows: Iterable[tuple[Any, ...]], **options: Any) -> list[Source]:
    """A pronouncing dictionary, in which the rows of one headword are variants. The arguments are as for `gather`."""
    columns, lines = gather(names, rows)
    columns["entry"] = columns["word"]
    options |= {"blind_spot": KEYED_BY_SPELLING, "has_complex_words": True}
    return [Source(path, columns, lines, "one spelling", **options)]


def gather(names: str, rows: Iterable[tuple[Any, ...]]) -> tuple[dict[str, Sequence[str]], Sequence[int]]:
    """The columns and lines of a `Source`, from rows that each hold a line number and then the named cells."""
    lines, *cells = list(zip(*rows, strict=True)) or [()] * (1 + len(names.split()))
    return dict(zip(names.split(), cells, strict=True)), lines
