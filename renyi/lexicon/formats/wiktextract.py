"""Wiktextract's JSON lines, as on kaikki.org. The dumps are large, so they are streamed."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from renyi.errors import RenyiError
from renyi.lexicon import limits
from renyi.lexicon.files import File, check_rows, check_size
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import DAMAGED, INFLECTED, NO_PRONUNCIATION, SPELLING_VARIANT, Drops, Source, gather

_COLUMNS = "word entry pronunciation part_of_speech gloss mark etymology"


def recognise(file: File, reading: Reading) -> bool:
    return file.suffix == ".jsonl" or any(line.startswith('{"') for line in file.head[:1])


def read(file: File, reading: Reading) -> list[Source]:
    rows: dict[str, list[Any]] = defaultdict(list)
    skipped: dict[str, Drops] = defaultdict(Drops)
    damaged, total = [], 0
    for number, line in _stream(file):
        try:
            record = json.loads(line)
            language = record.get("lang_code") or record.get("lang")
            if not language or (reading.language and language not in reading.language):  # redirects have none
                continue
            found = _rows(record, as_stress=not reading.apostrophe)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            damaged.append((number, line[:80]))
            check_rows(file.path, total := total + 1)
            continue
        if not found:
            skipped[language].add(NO_PRONUNCIATION, number, record["word"])
        rows[language] += [(number, *row) for row in found]
        check_rows(file.path, total := total + len(found))
    if damaged and not rows:
        raise RenyiError(f"{file.path}, line {damaged[0][0]}: it is not one of Wiktextract's JSON records on one line.")
    sources = []
    for language, own in rows.items():
        for number, text in damaged:  # any of them may have been this language's
            skipped[language].add(DAMAGED, number, text)
        definition = "a word with one etymology"
        sources.append(
            Source(
                file.path,
                *gather(_COLUMNS, own),
                definition,
                "ipa",
                language,
                has_complex_words=True,
                skipped=skipped[language],
            )
        )
    return sources


def _stream(file: File) -> Iterator[tuple[int, str]]:
    size = 0
    with file.open() as stream:
        for number, line in enumerate(iter(lambda: stream.readline(limits.MAX_BYTES + 1), b""), 1):
            check_size(file.path, len(line))
            check_size(file.path, size := size + len(line), limits.MAX_STREAMED_BYTES)
            if line.strip():
                yield number, file.decode(line)


def _rows(record: dict[str, Any], *, as_stress: bool) -> list[tuple[str, ...]]:
    """One for each broad transcription, or each narrow one if there is no other."""
    given = [sound["ipa"].strip() for sound in record.get("sounds", []) if "ipa" in sound]
    whole = [ipa for ipa in given if not ipa.strip("/[]").startswith("-") and not ipa.strip("/[]").endswith("-")]
    transcriptions = [ipa for ipa in whole if ipa.startswith("/")] or whole
    senses, word = record.get("senses", []), str(record["word"])
    own_senses = [sense for sense in senses if "form_of" not in sense and "alt_of" not in sense]
    mark = "" if own_senses or not senses else INFLECTED if any("form_of" in s for s in senses) else SPELLING_VARIANT
    gloss = next((str(sense["glosses"][0]) for sense in own_senses or senses if sense.get("glosses")), "")
    etymology = str(record.get("etymology_number") or 1)
    entry = f"{word}\t{etymology}"
    return [
        (word, entry, ipa.replace("'", "ˈ") if as_stress else ipa, str(record.get("pos", "")), gloss, mark, etymology)
        for ipa in transcriptions
    ]
