"""CELEX2 (LDC96L14), as a folder or an archive, prepared as in the paper."""

import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from renyi.errors import RenyiError
from renyi.lexicon import limits
from renyi.lexicon.files import File, check_size, explained
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import COMPLEX, DAMAGED, ZERO_DERIVATION, Drops, Source, gather


class Language(NamedTuple):
    name: str
    code: str
    disc_field: int
    mono_entries: int
    """Not printed in the paper: it is the size for which the authors' null values are whole numbers of pairs."""
    mono_forms: int
    mono_sample_entropy: float
    multi_sample_entropy: float


LANGUAGES = {
    "e": Language("english", "eng", 5, 7_212, 6_537, 15.02, 16.67),
    "g": Language("german", "deu", 3, 6_485, 6_132, 15.67, 19.91),
    "d": Language("dutch", "nld", 3, 9_803, 8_255, 14.60, 20.57),
}

_TABLE = re.compile(r"(?:^|/)([egd][pmfs]l)\.cd$", re.IGNORECASE)
_DIPHTHONGS = str.maketrans(
    {"2": "#I", "4": "QI", "6": "#U", "7": "I@", "8": "E@", "9": "U@", "X": "Oy", "W": "ai", "B": "au", "K": "EI"}
)
_LOAN_PHONES = "cq0~^*<"
_CLASSES = dict(zip(map(str, range(1, 11)), "N A NUM V ART PRON ADV PREP C I".split(), strict=True))  # noqa: SIM905
_COLUMNS = "id word pronunciation status mark frequency part_of_speech"


def recognise(file: File, reading: Reading) -> bool:
    if file.path.suffix.lower() == ".zip":
        with explained(file.path), zipfile.ZipFile(file.path) as archive:
            return any(map(_TABLE.search, archive.namelist()))
    return any(file.path.rglob("*.[cC][dD]")) if file.path.is_dir() else file.suffix in (".tar", ".tgz", ".cd")


def read(file: File, reading: Reading) -> list[Source]:
    tables = {}
    with explained(file.path):
        for name, size, open_member in _members(file.path):
            if found := _TABLE.search(name):
                check_size(file.path, size)
                with open_member() as stream:
                    tables[found[1].lower()] = re.split(r"\r?\n", file.decode(stream.read(), "latin-1"))
    present = [letter for letter in LANGUAGES if f"{letter}pl" in tables]
    if missing := [f"{letter}ml.cd" for letter in present if f"{letter}ml" not in tables] or ["epl.cd"] * (not present):
        raise RenyiError(f"{file.path} lacks CELEX's {missing[0]}. Give the whole CELEX folder or archive.")
    return [
        _prepare(file.path, LANGUAGES[letter], *(tables.get(f"{letter}{kind}l", []) for kind in "pmfs"))
        for letter in present
    ]


def _members(path: Path) -> Iterator[tuple[str, int, Callable[[], Any]]]:
    if path.is_dir():
        for found in sorted(path.rglob("*.[cC][dD]")):
            yield found.as_posix(), found.stat().st_size, partial(found.open, "rb")
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            yield from ((info.filename, info.file_size, partial(archive.open, info)) for info in archive.infolist())
    elif path.suffix.lower() != ".cd":
        with tarfile.open(path, "r|*") as tar:
            for member in tar:
                check_size(path, member.offset_data + member.size, 8 * limits.MAX_BYTES)
                if member.isfile():
                    yield member.name, member.size, partial(tar.extractfile, member)


def _field_by_id(lines: list[str], field: int) -> dict[str, str]:
    return {cells[0]: cells[field] for line in lines if len(cells := line.split("\\")) > field}


def _prepare(
    path: Path, language: Language, phonology: list[str], morphology: list[str], frequency: list[str], syntax: list[str]
) -> Source:
    statuses, counts, classes = _field_by_id(morphology, 3), _field_by_id(frequency, 2), _field_by_id(syntax, 3)
    unwanted = set(_LOAN_PHONES if language.name == "english" else f"{_LOAN_PHONES}_")
    rows, skipped = [], Drops()
    for number, line in enumerate(phonology, 1):
        cells = line.split("\\")
        if len(cells) <= language.disc_field or cells[0] not in statuses:
            if line.strip("\x1a "):
                skipped.add(DAMAGED, number, line)
            continue
        lemma, word, disc = cells[0], cells[1], cells[language.disc_field]
        if not word.isalpha() or not (word.islower() or language.name == "german"):
            skipped.add("name, phrase or abbreviation", number, word)
        elif unwanted.intersection(disc):
            skipped.add("phone found only in loans", number, f"{word} /{disc}/")
        else:
            mark = {"M": "", "Z": ZERO_DERIVATION}.get(statuses[lemma], COMPLEX)
            word_class = classes.get(lemma, "")
            details = counts.get(lemma, ""), _CLASSES.get(word_class, word_class)
            rows.append((number, lemma, word, disc.translate(_DIPHTHONGS), statuses[lemma], mark, *details))
    definition = "a CELEX lemma, prepared as in the paper"
    return Source(path, *gather(_COLUMNS, rows), definition, "disc", language.name, skipped=skipped)
