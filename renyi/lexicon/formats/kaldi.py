"""Kaldi's and the Montreal Forced Aligner's dictionaries: a word, up to four numbers, and its phones."""

import re

from renyi.lexicon.files import File
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import Drops, Source, keyed_by_spelling

_DECIMAL = re.compile(r"\d*\.\d+(e-?\d+)?|\d+e-\d+")
_DISAMBIGUATION = re.compile(r"#\d+")
_SILENCES = frozenset({"spn", "sil", "nsn"})


def recognise(file: File, reading: Reading) -> bool:
    rows = [line.split() for line in file.head]
    is_text = not any("\ufffd" in line or "\0" in line for line in file.head)
    return is_text and file.suffix not in (".csv", ".tsv") and 2 * sum(len(row) > 2 for row in rows) > len(rows)


def read(file: File, reading: Reading) -> list[Source]:
    lines = [(number, *_split(line)) for number, line in file.lines()]
    # In X-SAMPA 1 is a phone, so it is a probability only where every line has one.
    all_weighted = all(rest[:1] == ["1"] or _DECIMAL.fullmatch("".join(rest[:1])) for _, _, rest in lines)
    rows, skipped = [], Drops()
    for number, word, rest in lines:
        numbers: list[str] = []
        while rest and len(numbers) < 4 and (_DECIMAL.fullmatch(rest[0]) or (all_weighted and not numbers)):
            numbers.append(rest.pop(0))
        phones = rest[:-1] if rest and _DISAMBIGUATION.fullmatch(rest[-1]) else rest
        if re.fullmatch("<.+>", word) or (phones and _SILENCES.issuperset(map(str.lower, phones))):
            skipped.add("placeholder", number, f"{word} {' '.join(phones)}")
        else:
            rows.append((number, word, " ".join(phones), numbers[0] if numbers else "1"))
    return keyed_by_spelling(file.path, "word pronunciation probability", rows, skipped=skipped)


def _split(line: str) -> tuple[str, list[str]]:
    """Before a tab, a headword may have spaces in it."""
    first, *others = line.split()
    before, tab, after = line.strip().partition("\t")
    if tab and " " in before and not _DECIMAL.fullmatch(others[0]):
        return before, after.split()
    return first, others
