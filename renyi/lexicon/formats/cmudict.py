"""CMUdict: `word(2) PH1 PH2 # comment`, and the upper-case releases up to 0.7b."""

import re

from renyi.lexicon.files import File
from renyi.lexicon.phones import is_arpabet
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import Source, keyed_by_spelling

_VARIANT = re.compile(r"\(\d+\)$")


def recognise(file: File, reading: Reading) -> bool:
    rows = [_parse(line) for line in file.head if not line.startswith(";;;")]
    phones = " ".join(phones for _, phones in rows).split()
    has_headwords = not all(word.isupper() and is_arpabet(word) for word, _ in rows if word)
    return _is_old(file) or (has_headwords and bool(phones) and all(p.isupper() and is_arpabet(p) for p in phones))


def read(file: File, reading: Reading) -> list[Source]:
    lines = file.lines("latin-1" if _is_old(file) else "utf-8")
    rows = ((number, *_parse(line)) for number, line in lines if not line.startswith(";;;"))
    return keyed_by_spelling(file.path, "word pronunciation", rows)


def _is_old(file: File) -> bool:
    return any(line.startswith(";;; ") for line in file.head[:1])


def _parse(line: str) -> tuple[str, str]:
    word, phones, *_ = *line.split(maxsplit=1), ""  # the word may itself open with #
    return _VARIANT.sub("", word), phones.partition("#")[0]
