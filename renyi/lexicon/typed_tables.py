"""Tables whose cells have types, as text."""

import io
import zipfile
from pathlib import Path
from typing import Any

from renyi.errors import RenyiError
from renyi.lexicon.files import File, check_rows, check_size

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

Columns = tuple[list[str], list[list[str]]]
"""A header, and each column's cells."""


def read_sheets(file: File) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    data = io.BytesIO(file.read())
    try:
        if zipfile.is_zipfile(data):
            check_size(file.path, sum(member.file_size for member in zipfile.ZipFile(data).infolist()))
        data.seek(0)
        workbook = CalamineWorkbook.from_filelike(data)
        sheets = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in workbook.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise RenyiError(f"{file.path} is not a workbook that can be read ({error}). Save it again.") from error
    return {name: [[_as_text(cell) for cell in row] for row in rows] for name, rows in sheets.items()}


def read_parquet(file: File) -> Columns:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        parquet = pq.ParquetFile(pa.BufferReader(file.read()))
        check_rows(file.path, parquet.metadata.num_rows)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        check_size(file.path, sum(group.total_byte_size for group in groups))
        table = parquet.read()
    except (pa.ArrowException, OSError) as error:
        raise RenyiError(f"{file.path} is not a Parquet table: {error}") from error
    return table.column_names, [list(map(_as_text, column.to_pylist())) for column in table.columns]


def read_frame(frame: Any, path: Path) -> Columns:
    check_rows(path, len(frame))
    cells = frame.astype(object).where(frame.notna(), None)
    return list(map(str, frame.columns)), [list(map(_as_text, column.tolist())) for _, column in cells.items()]


def _as_text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list | tuple):  # of phones
        return " ".join(map(str, cell))
    if isinstance(cell, float) and cell.is_integer():  # a spreadsheet keeps the tone 55 as 55.0
        return str(int(cell))
    return "" if cell is None else str(cell)
