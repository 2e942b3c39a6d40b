"""Applies the choices that turn a source's rows into entries."""

import copy
import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import filterfalse
from pathlib import Path

from renyi.errors import RenyiError
from renyi.lexicon import limits
from renyi.lexicon.entries import SPLITS, Lexicon, count_pairs, headword
from renyi.lexicon.files import File
from renyi.lexicon.phones import clean_column, clean_text, each_phone
from renyi.lexicon.settings import CHOICES, Reading
from renyi.lexicon.source import (
    COMPLEX,
    INFLECTED,
    KEYED_BY_SPELLING,
    NO_PRONUNCIATION,
    SPELLING_VARIANT,
    ZERO_DERIVATION,
    Source,
)
from renyi.lexicon.table import column_name
from renyi.lexicon.transcription import phone_changes, rewrite, segment

_CARRIED = ("gloss", "frequency", "part_of_speech", "etymology")
_ENTRY_NUMBERS = ("id", "idnum", "entry_", "entry_id", "entry_number", "homonym", "homonym_number", "etymology_number")
_FILTER = re.compile(r"(.+?)(!?=)(.*)")
_SAME_SPELLING = "same spelling and form"
_PARTS_OF_SPEECH = re.compile(r"\s*[+,;/]\s*")


class EntryCounter:
    """Segments a source once, so that it can be counted under any number of choices."""

    def __init__(self, name: str, source: Source, reading: Reading) -> None:
        self.name, self.source, self.reading = name, source, reading
        self.segmented, self.notation = segment(source, reading)
        self.phones = set(each_phone(self.segmented))
        if len(self.phones) > limits.MAX_INVENTORY:
            raise RenyiError(
                f"{source.path} has {len(self.phones):,} different phones, and the limit is {limits.MAX_INVENTORY:,}. "
                "Check that its pronunciations divide into single phones."
            )
        self.words = clean_column(source.columns["word"])
        self._excluded = (
            {clean_text(line) for _, line in File(Path(reading.exclude)).lines()} if reading.exclude else set()
        )

    def count(self, choices: Reading) -> Lexicon:
        source, rows = self.source, self._choose_rows(choices)
        kept = rows.kept
        return Lexicon(
            name=self.name,
            words=tuple(map(self.words.__getitem__, kept)),
            forms=tuple(map(rows.forms.__getitem__, kept)),
            entry_definition=source.entry_definition + _describe(choices),
            splits=_read_splits(source, kept),
            lines=[source.lines[row] for row in kept],
            details=_details(source, kept),
            drops=rows.drops,
            rows_read=len(source.lines) + source.skipped.counts.total(),
            blind_spot=source.blind_spot or self._blind_spot_of_choices(choices, rows),
            undercount=source.undercount,
            has_complex_words=source.has_complex_words
            or choices.morphology == "multi"
            or choices.inflections == "keep",
        )

    def may_depend_on(self, choice: str, choices: Reading) -> bool:
        """False where changing that choice is sure to change nothing, which spares counting again."""
        columns = self.source.columns
        if choice in ("stress", "tone"):
            changes = (phone_changes(self.phones, self.notation, each) for each in (choices, self.reading))
            return next(changes) != next(changes) or choice in columns
        if choice == "parts_of_speech":
            splits = not columns.keys().isdisjoint(["mark", "part_of_speech"])
            merges = self.source.blind_spot != KEYED_BY_SPELLING and len(set(self.words)) < len(self.words)
            return splits or (merges and "merge" in (choices.parts_of_speech, self.reading.parts_of_speech))
        if choice == "letter_case":
            return self.source.blind_spot == KEYED_BY_SPELLING
        if choice == "variants":
            return len(set(columns.get("entry", ()))) < len(columns.get("entry", ()))
        return "mark" in columns

    def _blind_spot_of_choices(self, choices: Reading, rows: "_Rows") -> str | None:
        """Where the source shows homonyms that are spelled alike, and a filter or a merger has removed them."""
        if choices.parts_of_speech == "merge" and rows.drops.counts[_SAME_SPELLING]:
            return "--parts-of-speech merge leaves one entry per spelling, so homonyms that are spelled alike are lost"
        if not choices.where or not rows.kept:
            return None
        whole = self._choose_rows(choices.model_copy(update={"where": ()}))
        if_at_random = whole.pairs_spelled_alike() * (len(rows.kept) / len(whole.kept)) ** 2
        if if_at_random >= 3 and rows.pairs_spelled_alike() < if_at_random / 10:
            return "--where leaves about one entry per spelling, so homonyms that are spelled alike are lost"
        return None

    def _choose_rows(self, choices: Reading) -> "_Rows":
        rows = _Rows(self.source, self.words, self._forms(choices))
        if not all(rows.forms):
            rows.drop(NO_PRONUNCIATION, lambda row: not rows.forms[row])
        rows.filter(choices.where, self._excluded)
        rows.drop_marked(choices)
        rows.choose_variants(choices)
        rows.merge(choices)
        return rows

    def _forms(self, choices: Reading) -> list[str]:
        forms = rewrite(self.segmented, phone_changes(self.phones, self.notation, choices))
        if choices.tone == "keep" and "tone" in self.source.columns:
            # The brackets keep tone 2 apart from a phone written 2.
            tones = ("".join(f" <{tone}>" for tone in clean_text(cell).split()) for cell in self.source.columns["tone"])
            forms = [form and form + tone for form, tone in zip(forms, tones, strict=True)]
        return forms


class _Rows:
    def __init__(self, source: Source, words: list[str], forms: list[str]) -> None:
        self._source, self._words, self.forms = source, words, forms
        self.kept = list(range(len(forms)))
        self.drops = copy.deepcopy(source.skipped)

    def drop(self, reason: str, unwanted: Callable[[int], object]) -> None:
        self._keep(reason, list(filterfalse(unwanted, self.kept)))

    def drop_repeats(self, reason: str, *columns: Sequence[Hashable]) -> None:
        """Keeps the first of the rows that agree in all of `columns`."""
        backwards = self.kept[::-1]
        keys = zip(*(map(column.__getitem__, backwards) for column in columns), strict=True)
        first = dict(zip(keys if len(columns) > 1 else map(columns[0].__getitem__, backwards), backwards, strict=True))
        if len(first) < len(self.kept):
            self._keep(reason, sorted(first.values()))

    def _keep(self, reason: str, kept: list[int]) -> None:
        if count := len(self.kept) - len(kept):
            dropped = filterfalse(set(kept).__contains__, self.kept)
            lines = self._source.lines
            self.drops.add_many(
                reason, count, ((lines[row], f"{self._words[row]} /{self.forms[row]}/") for row in dropped)
            )
        self.kept = kept

    def filter(self, conditions: Sequence[str], excluded: set[str]) -> None:
        for condition in conditions:
            self.drop(f"fails --where {condition}", self._fails(condition))
        if excluded:
            self.drop("excluded", lambda row: self._words[row] in excluded)

    def drop_marked(self, choices: Reading) -> None:
        unwanted = {
            INFLECTED: choices.inflections == "drop",
            SPELLING_VARIANT: choices.spelling_variants == "merge",
            ZERO_DERIVATION: choices.parts_of_speech != "separate",
            COMPLEX: choices.morphology == "mono",
        }
        marks = self._source.columns.get("mark", ())
        for mark in sorted(set(marks) - {""}):
            if unwanted[mark]:
                self.drop(mark, {row for row, own in enumerate(marks) if own == mark}.__contains__)

    def choose_variants(self, choices: Reading) -> None:
        columns = self._source.columns
        if "entry" not in columns:
            return
        entries: Sequence[Hashable] = columns["entry"]
        if choices.parts_of_speech == "separate" and "part_of_speech" in columns:
            entries = list(zip(entries, columns["part_of_speech"], strict=True))
        if "probability" in columns:
            self.kept.sort(key=lambda row: -float(columns["probability"][row]))
        if choices.variants == "one":
            self.drop_repeats("further pronunciation or sense", entries)
        else:
            self.drop_repeats("repeated pronunciation", entries, self.forms)
        self.kept.sort()

    def merge(self, choices: Reading) -> None:
        words, forms = self._words, self.forms
        if choices.letter_case == "merge" and self._source.blind_spot == KEYED_BY_SPELLING:
            self.drop_repeats("case variant", list(map(str.casefold, words)), forms)
        if choices.parts_of_speech == "merge":
            self.drop_repeats(_SAME_SPELLING, [word or row for row, word in enumerate(words)], forms)
        elif choices.parts_of_speech == "separate" and (cells := self._source.columns.get("part_of_speech")):
            self.kept = [row for row in self.kept for _ in _PARTS_OF_SPEECH.split(cells[row].strip(" +,;/"))]

    def pairs_spelled_alike(self) -> int:
        """Of homophones, apart from a homonym number as in ba2."""
        spelled = ((headword(self._words[row]), self.forms[row]) for row in self.kept)
        return count_pairs(Counter(f"{word}\t{form}" for word, form in spelled if word))

    def _fails(self, condition: str) -> Callable[[int], bool]:
        columns, parsed = self._source.columns, _FILTER.fullmatch(condition)
        if not parsed or column_name(parsed[1]) not in columns:
            raise RenyiError(
                f"--where {condition} should be column=value or column!=value, with one of the columns of "
                f"{self._source.path}: {', '.join(columns)}."
            )
        cells, values = columns[column_name(parsed[1])], set(map(clean_text, parsed[3].split("|")))
        is_list = column_name(parsed[1]) in ("part_of_speech", "pos")  # noun+verb is a verb too

        def fails(row: int) -> bool:
            cell = clean_text(cells[row])
            matches = cell in values or (is_list and not values.isdisjoint(_PARTS_OF_SPEECH.split(cell)))
            return matches != (parsed[2] == "=")

        return fails


def _details(source: Source, rows: list[int]) -> dict[str, Sequence[str]]:
    columns = source.columns
    details: dict[str, Sequence[str]] = {
        name: [columns[name][row] for row in rows] for name in _CARRIED if name in columns
    }
    if numbers := [columns[name] for name in _ENTRY_NUMBERS if name in columns]:
        details["entry_number"] = [" ".join(cells[row] for cells in numbers) for row in rows]
    return details


def _describe(choices: Reading) -> str:
    """The choices that differ from the defaults, as flags."""
    names = ("where", "exclude", *CHOICES)
    changed = choices.model_dump(include=set(names), exclude_defaults=True)
    if choices.exclude:
        changed["exclude"] = Path(choices.exclude).name
    flags = [
        f"--{name.replace('_', '-')} {value}"
        for name, values in changed.items()
        for value in (values if isinstance(values, tuple) else [values])
    ]
    return f" ({' '.join(flags)})" if flags else ""


def _read_splits(source: Source, rows: list[int]) -> tuple[str, ...] | None:
    cells = source.columns.get("split")
    if cells is None or not "".join(cells).strip():
        return None
    splits = tuple(clean_text(cells[row]).casefold() for row in rows)
    for row, split in zip(rows, splits, strict=True):
        if split not in SPLITS:
            raise source.error(row, f"the split must be train, dev or test, not {split!r}.")
    return splits
