"""WebCelex exports: a header such as `Word\\PhonDISC\\Class`, then one row per entry."""

from renyi.errors import RenyiError
from renyi.lexicon.files import File
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import DAMAGED, Drops, Source, gather
from renyi.lexicon.table import column_name

_ROLES = {
    "word": ("word", "head", "worddia", "headdia"),
    "pronunciation": ("phonstrsdisc", "phonsyldisc", "phondisc"),
    "part_of_speech": ("class",),
    "frequency": ("cob", "mann", "inl", "coblog", "mannlog", "inllog"),
}


def recognise(file: File, reading: Reading) -> bool:
    return any("\\" in line and "disc" in line.lower() and " " not in line.strip() for line in file.head[:1])


def read(file: File, reading: Reading) -> list[Source]:
    lines = file.lines("latin-1")
    header = [column_name(cell).removeprefix("ï»¿") or "_" for cell in next(lines, (0, ""))[1].split("\\")]
    rows, skipped = [], Drops()
    for number, line in lines:
        if len(cells := line.split("\\")) == len(header):
            rows.append((number, *cells))
        else:
            skipped.add(DAMAGED, number, line)
    columns, numbers = gather(" ".join(header), rows)
    for role, names in _ROLES.items():
        if name := next((name for name in names if name in columns), None):
            columns[role] = columns[name]
    if not columns.keys() >= {"word", "pronunciation"}:
        raise RenyiError(f"{file.path} lacks a Word or Head column, or a PhonDISC column. Export both from WebCelex.")
    return [Source(file.path, columns, numbers, "one row of the export", "disc", skipped=skipped)]
