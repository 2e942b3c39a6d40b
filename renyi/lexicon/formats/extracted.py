"""The table that the authors' code extracts from CELEX: one row per form, with its number of entries in `homo`."""

import re

from renyi.lexicon.files import File, check_rows
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import Source
from renyi.lexicon.table import has_header, read_table

_REQUIRED = ("phones", "word", "homo")


def recognise(file: File, reading: Reading) -> bool:
    return has_header(file, *_REQUIRED)


def read(file: File, reading: Reading) -> list[Source]:
    table = read_table(file, _REQUIRED)
    roles = {"phones": "pronunciation", "pos": "part_of_speech", "freq": "frequency"}
    columns = table.columns | {role: table.columns[name] for name, role in roles.items() if name in table.columns}
    source = Source(file.path, columns, table.lines, "a CELEX lemma, as counted in the column homo", "characters")
    counts = []
    for row, cell in enumerate(columns["homo"]):
        if not (count := re.fullmatch(r"([1-9][0-9]{0,11})(\.0)?", cell.strip())):
            raise source.error(row, f"homo should be the number of entries with this form, not {cell!r}.")
        counts.append(int(count[1]))
    check_rows(file.path, sum(counts))
    entries = source.take([row for row, count in enumerate(counts) for _ in range(count)])
    # Only the first of a form's entries has its spelling in the file.
    words = zip(columns["word"], counts, strict=True)
    entries.columns["word"] = [word if copy == 0 else "" for word, count in words for copy in range(count)]
    entries.columns["entry_number"] = [str(copy + 1) for count in counts for copy in range(count)]
    return [entries]
