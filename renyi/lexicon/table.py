"""Named columns from a table, as people save one."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from renyi.errors import RenyiError
from renyi.lexicon.phones import clean_text

_SEPARATORS = "\t,;|"
_MAX_TITLE_LINES = 50


@dataclass(frozen=True)
class Table:
    path: Path
    columns: dict[str, list[str]]
    lines: Sequence[int]
    """Where each row starts in the file, from 1."""

    def error(self, row: int, problem: str) -> RenyiError:
        return _line_error(self.path, self.lines[row], problem)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise RenyiError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = (), *, encoding: str) -> Table:
    """The named columns of a Parquet or delimited file, as text. Empty rows are skipped."""
    data = read_bytes(path)
    if path.suffix.lower() == ".parquet":
        return _read_parquet(path, data, required, optional)
    text = _decode(path, data, encoding)
    start, separator, header = _find_header(path, text, required)
    positions = _locate(path, header, required, optional)
    try:
        return _read_rows(path, _records(path, text, start, separator, csv.QUOTE_MINIMAL), header, positions)
    except _QuotingError:
        if separator != "\t":
            raise
        # Most tab-separated files are unquoted, and in SAMPA a " marks stress.
        return _read_rows(path, _records(path, text, start, separator, csv.QUOTE_NONE), header, positions)


class _QuotingError(RenyiError):
    def __init__(self, path: Path, line: int) -> None:
        problem = 'a " opens a cell and does not close it. Quote the whole cell and double the ", as in """a".'
        super().__init__(*_line_error(path, line, problem).args)


def _line_error(path: Path, line: int, problem: str) -> RenyiError:
    return RenyiError(f"{path}, line {line}: {problem}")


def _decode(path: Path, data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError as error:
        raise RenyiError(f"--encoding {encoding} is unknown. Try utf-8, utf-16 or cp1252.") from error
    except UnicodeError as error:
        raise RenyiError(
            f"{path} is not {encoding} text. Save it as CSV in UTF-8, or name its encoding, "
            "as in --encoding utf-16 or --encoding cp1252."
        ) from error


def _column_name(cell: str) -> str:
    return clean_text(cell).casefold()


def _find_header(path: Path, text: str, required: Sequence[str]) -> tuple[int, str, list[str]]:
    """The first line that names the most required columns: its number, its separator and its cells."""
    lines = enumerate(islice(io.StringIO(text, newline=None), _MAX_TITLE_LINES), 1)
    candidates = [
        (number, separator, cells)
        for number, line in lines
        for separator in _SEPARATORS
        if any(cells := next(csv.reader([line[:100_000].strip("\n")], delimiter=separator, skipinitialspace=True)))
    ]
    if not candidates:
        raise RenyiError(f"{path} is empty. It needs a header with {' and '.join(required)}, then the rows.")
    return max(
        candidates,
        key=lambda found: (len(set(required) & set(map(_column_name, found[2]))), len(found[2]) > 1),
    )


def _locate(path: Path, header: list[str], required: Sequence[str], optional: Sequence[str]) -> dict[str, int]:
    names = [_column_name(cell) for cell in header]
    if missing := [name for name in required if name not in names]:
        found = ", ".join(repr(cell[:30]) for cell in header[:10])
        raise RenyiError(
            f"{path} has no column {' or '.join(map(repr, missing))}; its header reads {found}. "
            f"Give it a header row that names {' and '.join(required)}."
        )
    wanted = [name for name in (*required, *optional) if name in names]
    if repeated := [name for name in wanted if names.count(name) > 1]:
        raise RenyiError(f"{path} has two columns named {repeated[0]!r}. Rename or remove one.")
    return {name: names.index(name) for name in wanted}


def _records(path: Path, text: str, start: int, separator: str, quoting: int) -> Iterator[tuple[int, list[str]]]:
    """The non-empty rows after line `start`, each with its line number."""
    lines = islice(io.StringIO(text, newline=None), start, None)
    reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)  # type: ignore[arg-type]
    line = start + 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield line, cells
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise _QuotingError(path, line) from error


def _read_rows(
    path: Path, records: Iterator[tuple[int, list[str]]], header: list[str], positions: dict[str, int]
) -> Table:
    columns: dict[str, list[str]] = {name: [] for name in positions}
    lines = []
    for line, cells in records:
        if len(cells) != len(header):
            if "".join(cells[len(header) :]).strip():
                problem = f"it has {len(cells)} cells, and the header {len(header)}."
                raise _line_error(path, line, f"{problem} Quote any cell that holds the separator.")
            cells += [""] * (len(header) - len(cells))
        if cells == header:  # two files, joined end to end
            continue
        for name, position in positions.items():
            if "\n" in cells[position].strip():
                raise _QuotingError(path, line)
            columns[name].append(cells[position])
        lines.append(line)
    return Table(path, columns, lines)


def _read_parquet(path: Path, data: bytes, required: Sequence[str], optional: Sequence[str]) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(pa.BufferReader(data)).read()
        columns = {
            name: table.column(position).cast(pa.string()).fill_null("").to_pylist()
            for name, position in _locate(path, table.column_names, required, optional).items()
        }
    except (pa.ArrowException, OSError) as error:
        raise RenyiError(f"{path} is not a Parquet table with columns of text: {error}") from error
    return Table(path, columns, range(1, table.num_rows + 1))
