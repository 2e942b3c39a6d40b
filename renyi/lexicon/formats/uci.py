"""The UCI Phonotactic Calculator's lists: phones with spaces between them, then perhaps a token frequency."""

import re

from renyi.lexicon.files import File
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import DAMAGED, Drops, Source, gather

_LINE = re.compile(r'"?([^,;\t"]*)"?(?:[,;\t]\s*([\d.eE+-]*))?\s*')
_DEDUPLICATED = "no row is repeated, so the list has probably had its homophones removed"


def recognise(file: File, reading: Reading) -> bool:
    """Unlike a dictionary's headwords, its rows' first tokens are phones, which recur in other places."""
    found = [_LINE.fullmatch(line) for line in file.head]
    rows = [match[1].split() for match in found if match and match[1].strip()]
    later = {phone for row in rows for phone in row[1:]}
    longest = max(map(len, later), default=0)
    return all(found) and sum(row[0] in later or len(row[0]) <= longest == 1 for row in rows) > 0.6 * len(found)


def read(file: File, reading: Reading) -> list[Source]:
    rows, skipped = [], Drops()
    for number, line in file.lines():
        if found := _LINE.fullmatch(line):
            rows.append((number, "", found[1].strip(), found[2] or ""))
        else:
            skipped.add(DAMAGED, number, line)
    columns, lines = gather("word pronunciation frequency", rows)
    blind_spot = _DEDUPLICATED if len(set(columns["pronunciation"])) == len(lines) else None
    return [Source(file.path, columns, lines, "one row of the list", blind_spot=blind_spot, skipped=skipped)]
