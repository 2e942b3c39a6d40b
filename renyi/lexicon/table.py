"""Named columns from a table, as people save one: delimited text, a workbook, Parquet or a DataFrame."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from renyi.errors import RenyiError
from renyi.lexicon.files import File
from renyi.lexicon.phones import clean_text
from renyi.lexicon.typed_tables import WORKBOOKS, read_frame, read_parquet, read_sheets

_SEPARATORS = "\t,;|"
_MAX_TITLE_LINES = 50

csv.field_size_limit(max(csv.field_size_limit(), 2**24))  # a cell can be a whole document

Record = tuple[int, list[str]]
"""A row's line number, from 1, and its cells."""


@dataclass(frozen=True)
class Table:
    columns: dict[str, Sequence[str]]
    """By `column_name`."""
    lines: Sequence[int]


def column_name(cell: str) -> str:
    """Case, spacing and underscores do not matter in a header."""
    return clean_text(cell.replace("_", " ")).casefold().replace(" ", "_")


def has_header(file: File, *names: str) -> bool:
    """Whether one of the first lines names all of these columns."""
    wanted = set(map(column_name, names))
    return any(wanted <= set(map(column_name, split_cells(line))) for line in file.head[:_MAX_TITLE_LINES])


def split_cells(line: str, separators: str = _SEPARATORS) -> list[str]:
    """One line of a list with no header, less the quotes and empty last cells that a spreadsheet adds."""
    cells = line.split(separators) if len(separators) == 1 else re.split(f"[{separators}]", line)
    while len(cells) > 1 and not cells[-1].strip():
        cells.pop()
    return [re.sub(r'^\s*"(.*)"\s*$', r"\1", cell).replace('""', '"') for cell in cells] if '"' in line else cells


def read_table(
    file: File,
    required: Sequence[str],
    *,
    own_encoding: str = "utf-8",
    sheet: str | None = None,
    hint: str = "",
    prose: str = "",
) -> Table:
    """Every column, as text. Title lines and empty rows are skipped.

    `hint` says what to do about a missing column. Of the required columns, only `prose` may hold line breaks.
    """
    layout = _Layout(file.path, [column_name(name) for name in required], hint, column_name(prose))
    if file.suffix == ".parquet":
        return layout.from_columns(*read_parquet(file))
    if file.suffix in WORKBOOKS:
        return layout.from_sheets(read_sheets(file), sheet)
    return layout.from_text(file.text(own_encoding))


def table_of_frame(frame: Any, path: Path, required: Sequence[str], hint: str) -> Table:
    return _Layout(path, [column_name(name) for name in required], hint).from_columns(*read_frame(frame, path))


class _QuotingError(RenyiError):
    pass


@dataclass(frozen=True)
class _Layout:
    path: Path
    required: list[str]
    hint: str
    prose: str = ""

    def from_columns(self, header: list[str], columns: list[list[str]]) -> Table:
        positions = self._locate(header)
        return Table({name: columns[at] for name, at in positions.items()}, range(1, len(columns[0]) + 1))

    def from_sheets(self, sheets: dict[str, list[list[str]]], chosen: str | None) -> Table:
        if chosen is not None and chosen not in sheets:
            raise RenyiError(f"{self.path} has no sheet {chosen!r}. Give --sheet one of: {', '.join(sheets)}.")
        names = [chosen] if chosen is not None else list(sheets)
        fitting = [name for name in names if any(map(self._has_required, sheets[name][:_MAX_TITLE_LINES]))]
        if len(fitting) > 1:
            raise RenyiError(f"{self.path} has several tables. Give --sheet one of: {', '.join(fitting)}.")
        records = list(enumerate(sheets[(fitting or names)[0]], 1))
        start, header = self._find_header(records[:_MAX_TITLE_LINES])
        return self._collect(records[start:], header)

    def from_text(self, text: str) -> Table:
        separator_of = {}
        candidates = []
        for number, line in enumerate(islice(io.StringIO(text[: 2**20]), _MAX_TITLE_LINES), 1):
            for separator in _SEPARATORS:
                cells = next(csv.reader([line[:100_000].strip("\n")], delimiter=separator, skipinitialspace=True))
                candidates.append((number, cells))
                separator_of[number, tuple(cells)] = separator
        start, header = self._find_header(candidates)
        separator = separator_of[start, tuple(header)] if len(header) > 1 else "\t"
        try:
            return self._collect(self._parse(text, start, header, separator, csv.QUOTE_MINIMAL), header)
        except _QuotingError:
            if separator != "\t":
                raise
            # Most tab-separated files are unquoted, and in SAMPA a " marks stress.
            return self._collect(self._parse(text, start, header, separator, csv.QUOTE_NONE), header)

    def _has_required(self, cells: list[str]) -> bool:
        return set(self.required) <= set(map(column_name, cells))

    def _find_header(self, candidates: Iterable[Record]) -> Record:
        """The first that names the most required columns."""
        filled = [(number, cells) for number, cells in candidates if any(cells)]
        if not filled:
            raise RenyiError(f"{self.path} is empty. It needs a header with {' and '.join(self.required)}, then rows.")
        wanted = set(self.required)
        return max(filled, key=lambda found: (len(wanted & set(map(column_name, found[1]))), len(found[1]) > 1))

    def _locate(self, header: list[str]) -> dict[str, int]:
        names = [column_name(cell) for cell in header]
        if missing := [name for name in self.required if name not in names]:
            found = ", ".join(repr(cell[:30]) for cell in header[:10])
            raise RenyiError(
                f"{self.path} has no column {' or '.join(map(repr, missing))}; its header reads {found}. "
                f"{self.hint or 'Add that column.'}"
            )
        if repeated := [name for name in self.required if names.count(name) > 1]:
            raise RenyiError(f"{self.path} has two columns named {repeated[0]!r}. Rename or remove one.")
        return {name: names.index(name) for name in names if name}

    def _parse(self, text: str, start: int, header: list[str], separator: str, quoting: Any) -> Iterator[Record]:
        one_line_cells = [self._locate(header)[name] for name in self.required if name != self.prose]
        lines = islice(io.StringIO(text), start, None)
        reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)
        line = start + 1
        try:
            for cells in reader:
                following = start + reader.line_num + 1
                if following > line + 1 and any("\n" in "".join(cells[at : at + 1]).strip() for at in one_line_cells):
                    raise csv.Error
                yield line, cells
                line = following
        except csv.Error as error:
            raise _QuotingError(
                f'{self.path}, line {line}: a " opens a cell and does not close it on that line, or a cell is '
                'far too long. Quote the whole cell and double any " inside it.'
            ) from error

    def _collect(self, records: Iterable[Record], header: list[str]) -> Table:
        positions, width = self._locate(header), len(header)
        flat: list[str] = []  # a list for each row would keep the garbage collector busy
        lines = []
        for line, cells in records:
            if cells == header or not "".join(cells).strip():  # the header recurs where files were joined
                continue
            if len(cells) != width:
                if "".join(cells[width:]).strip():
                    raise RenyiError(
                        f"{self.path}, line {line}: it has {len(cells)} cells, and the header {width}. "
                        "Quote any cell that holds the separator."
                    )
                cells = list(islice(chain(cells, [""] * width), width))
            flat += cells
            lines.append(line)
        return Table({name: flat[at::width] for name, at in positions.items()}, lines)
