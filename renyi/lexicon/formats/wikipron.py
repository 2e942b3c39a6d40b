"""WikiPron: a word, a tab, and IPA with spaces between the phones."""

from renyi.lexicon.files import File
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import DAMAGED, Drops, Source, keyed_by_spelling


def recognise(file: File, reading: Reading) -> bool:
    two_columns = sum(line.count("\t") == 1 for line in file.head)
    return file.suffix == ".tsv" and two_columns > 0.9 * len(file.head)


def read(file: File, reading: Reading) -> list[Source]:
    rows, skipped = [], Drops()
    for number, line in file.lines():
        cells = line.split("\t")
        if len(cells) != 2:
            skipped.add(DAMAGED, number, line)
        elif any(cell.startswith("-") for cell in cells):
            skipped.add("fragment", number, line)
        else:
            rows.append((number, *cells))
    return keyed_by_spelling(file.path, "word pronunciation", rows, skipped=skipped)
