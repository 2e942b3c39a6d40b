"""Lexique 3: one release is Latin-1 with numbered headers such as `2_phon`, and another is UTF-8 without."""

import re

from renyi.lexicon.files import File
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import INFLECTED, Source
from renyi.lexicon.table import has_header, read_table

_NUMBERED, _PLAIN = ("1_ortho", "2_phon", "14_islem"), ("ortho", "phon", "islem")


def recognise(file: File, reading: Reading) -> bool:
    return has_header(file, *_NUMBERED) or has_header(file, *_PLAIN)


def read(file: File, reading: Reading) -> list[Source]:
    numbered = has_header(file, *_NUMBERED)
    table = read_table(file, _NUMBERED if numbered else _PLAIN, own_encoding="latin-1" if numbered else "utf-8")
    columns = {re.sub(r"^\d+_", "", name): cells for name, cells in table.columns.items()}
    roles = {"ortho": "word", "phon": "pronunciation", "cgram": "part_of_speech", "freqlemfilms2": "frequency"}
    columns |= {role: columns[name] for name, role in roles.items() if name in columns}
    columns["mark"] = ["" if cell.strip().startswith("1") else INFLECTED for cell in columns["islem"]]
    source = Source(
        file.path, columns, table.lines, "a lemma with its part of speech", "characters", has_complex_words=True
    )
    if misread := [row for row, cell in enumerate(columns["phon"]) if "Â" in cell]:
        raise source.error(misread[0], "this copy of Lexique is not in Latin-1. Give --encoding utf-8.")
    return [source]
