"""WikiPron: a word, a tab, and IPA with spaces between the phones."""

from renyi.lexicon.files import File
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import DAMAGED, Drops, Source, keyed_by_spelling
from renyi.lexicon.table import split_cells


def recognise(file: File, reading: Reading) -> bool:
    rows = [cells for line in file.head if len(cells := split_cells(line, "\t")) == 2]
    phones_come_second = sum(ipa.count(" ") - word.count(" ") for word, ipa in rows) > 0
    return file.suffix == ".tsv" and len(rows) > 0.75 * len(file.head) and phones_come_second


def read(file: File, reading: Reading) -> list[Source]:
    rows, skipped = [], Drops()
    for number, line in file.lines():
        cells = split_cells(line, "\t")
        if len(cells) != 2:
            skipped.add(DAMAGED, number, line)
        elif cells[0].startswith("-") or cells[1].startswith("-"):
            skipped.add("fragment", number, line)
        else:
            rows.append((number, *cells))
    return keyed_by_spelling(file.path, "word pronunciation", rows, skipped=skipped)
