"""The UCI Phonotactic Calculator's lists: phones with spaces between them, then perhaps a token frequency."""

import re
from collections import Counter

from renyi.lexicon.files import File
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import DAMAGED, Drops, Source, gather
from renyi.lexicon.table import split_cells

_SEPARATORS = ",;\t"
_FREQUENCY = re.compile(r"[\d\s.eE+-]*")
_DEDUPLICATED = "no row is repeated, so the list has probably had its homophones removed"


def recognise(file: File, reading: Reading) -> bool:
    """Unlike a dictionary's headwords, its rows' first tokens are phones, which recur in other places."""
    rows = [split_cells(line, _SEPARATORS) for line in file.head]
    forms = [cells[0].split() for cells in rows if cells[0].strip() and _FREQUENCY.fullmatch("|".join(cells[1:]))]
    later = {phone for form in forms for phone in form[1:]}
    longest = max(map(len, later), default=0)
    return sum(form[0] in later or len(form[0]) <= longest == 1 for form in forms) > 0.5 * len(rows)


def read(file: File, reading: Reading) -> list[Source]:
    split = [(number, line, split_cells(line, _SEPARATORS)) for number, line in file.lines()]
    uses = Counter(phone for _, _, cells in split for phone in set(cells[0].split()))
    rows, skipped = [], Drops()
    for number, line, cells in split:
        phones = cells[0].split()
        if len(cells) > 2:
            skipped.add(DAMAGED, number, line)
        elif any(len(phone) > 3 for phone in phones) and all(uses[phone] == 1 for phone in phones):
            skipped.add("title or total", number, line)
        else:
            rows.append((number, "", " ".join(phones), "".join(cells[1:]).strip()))
    columns, lines = gather("word pronunciation frequency", rows)
    blind_spot = _DEDUPLICATED if len(set(columns["pronunciation"])) == len(lines) else None
    return [Source(file.path, columns, lines, "one row of the list", blind_spot=blind_spot, skipped=skipped)]
