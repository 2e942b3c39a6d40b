"""A table with one row per entry, or per sense."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from renyi.lexicon.files import File
from renyi.lexicon.phones import clean_text, parse_forms
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import INFLECTED, SPELLING_VARIANT, Source
from renyi.lexicon.table import Table, column_name, has_header, read_table, split_cells, table_of_frame
from renyi.lexicon.typed_tables import WORKBOOKS

# What people and spreadsheets write for "unknown". Counted as forms, all of these would be homophones.
_PLACEHOLDERS = frozenset({"?", "??", "???", "-", "--", "–", "—", "NA", "N/A", "n/a", "#N/A", "NULL", "NaN"})
_SPREADSHEET_ERRORS = frozenset({"#NAME?", "#REF!", "#VALUE!", "#ERROR!", "#DIV/0!"})
_BETWEEN_VARIANTS = re.compile(r"[,;]|(?<=[^/\s][/\]])\s+(?:~\s+)?(?=[/\[])")
_LONE_SLASH = re.compile(r"(?<=[^/\s]) / (?=.*[^/\s]\s*$)")
_SYNONYMS = {
    "pos": "part_of_speech",
    "freq": "frequency",
    "translation": "gloss",
    "definition": "gloss",
    "meaning": "gloss",  # the last of these that a table has is its gloss
}
_INTERNAL = ("entry", "probability", "mark")
_HINT = "Name its columns with --word-column and --pronunciation-column, or its format with --format."


def recognise(file: File, reading: Reading) -> bool:
    if file.suffix in (".parquet", *WORKBOOKS) or not file.head:
        return True
    first = [column_name(cell) for cell in split_cells(file.head[0])]
    # A header with the wrong names is still a header. A dictionary's first line has phones in it.
    is_header = len(first) > 1 and all(re.fullmatch("[a-z]{3,}[a-z_]*", cell) for cell in first)
    return is_header or has_header(file, reading.word_column, reading.pronunciation_column)


def read(file: File, reading: Reading) -> list[Source]:
    return _sources(read_table(file, _required(reading), sheet=reading.sheet, hint=_HINT), file.path, reading)


def read_frame(frame: Any, path: Path, reading: Reading) -> list[Source]:
    return _sources(table_of_frame(frame, path, _required(reading), _HINT), path, reading)


def _roles(reading: Reading) -> dict[str, str | None]:
    return {role: getattr(reading, f"{role}_column") for role in ("word", "pronunciation", "gloss", "tone", "language")}


def _required(reading: Reading) -> list[str]:
    return [*filter(None, _roles(reading).values()), *reading.entry_columns]


def _sources(table: Table, path: Path, reading: Reading) -> list[Source]:
    columns = {f"{name}_" if name in _INTERNAL else name: cells for name, cells in table.columns.items()}
    columns = {role: columns[name] for name, role in _SYNONYMS.items() if name in columns} | columns
    for role, name in _roles(reading).items():
        if name:
            columns[role] = table.columns[column_name(name)]
        elif name == "":
            columns.pop(role, None)
    if reading.entry_columns:
        keys = zip(*(table.columns[column_name(name)] for name in reading.entry_columns), strict=True)
        columns["entry"] = columns["entry_number"] = ["\t".join(map(clean_text, key)) for key in keys]
    if columns.keys() & {"lemma", "variant_of"}:
        columns["mark"] = _marks(columns)
    identity = f"one value of {', '.join(reading.entry_columns)}" if reading.entry_columns else "one row of the table"
    source = _tidy_pronunciations(Source(path, columns, table.lines, identity, notation=None), reading)
    if reading.entry_columns and (blank := [row for row, key in enumerate(source.columns["entry"]) if not key.strip()]):
        raise source.error(blank[0], "its --entry-columns are all empty. Repeat them on every row of an entry.")
    return source.by_language("language") if "language" in columns else [source]


def _marks(columns: dict[str, Sequence[str]]) -> list[str]:
    """A row is marked only if the word that it points to has a row too, since otherwise it stands for that word."""
    words = [clean_text(word).casefold() for word in columns["word"]]
    listed = set(words) - {""}

    def points_elsewhere(name: str, row: int) -> bool:
        return (
            name in columns and (target := clean_text(columns[name][row]).casefold()) != words[row] and target in listed
        )

    return [
        INFLECTED if points_elsewhere("lemma", row) else SPELLING_VARIANT if points_elsewhere("variant_of", row) else ""
        for row in range(len(words))
    ]


def _tidy_pronunciations(source: Source, reading: Reading) -> Source:
    """Blanks the placeholders, and gives each variant in a cell a row of its own."""
    cells = source.columns["pronunciation"]
    joined = "\n".join(cells)
    if reading.segmentation != "characters" and any(sign in joined for sign in (",", ";", "/ ", "] ")):
        if not joined.isascii():  # in DISC, a slash is a vowel
            cells = [_LONE_SLASH.sub(",", cell) for cell in cells]
        variants = [[part for part in _BETWEEN_VARIANTS.split(cell) if part.strip()] or [""] for cell in cells]
        rows = [row for row, parts in enumerate(variants) for _ in parts]
        source.columns.setdefault("entry", list(map(str, range(len(cells)))))
        source, cells = source.take(rows), [part for parts in variants for part in parts]
    texts = parse_forms(cells)
    if errors := _SPREADSHEET_ERRORS.intersection(texts):
        problem = f"a spreadsheet turned the pronunciation into {min(errors)}. Retype it as text."
        raise source.error(texts.index(min(errors)), problem)
    if not _PLACEHOLDERS.isdisjoint(texts):
        texts = ["" if text in _PLACEHOLDERS else text for text in texts]
    return replace(source, columns=source.columns | {"pronunciation": texts})
