"""From what a user names to its lexicons, one for each language."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from renyi.errors import RenyiError
from renyi.lexicon.built_in import BUILT_IN, DATA, UNDERCOUNTS
from renyi.lexicon.counting import EntryCounter
from renyi.lexicon.entries import Lexicon
from renyi.lexicon.files import File
from renyi.lexicon.formats import READERS, plain, tell_format
from renyi.lexicon.memory import without_collection
from renyi.lexicon.phones import clean_column, parse_forms
from renyi.lexicon.settings import FormatName, Reading
from renyi.lexicon.source import KEYED_BY_SPELLING, Source
from renyi.lexicon.table import read_table

if TYPE_CHECKING:
    import pandas as pd

type Origin = str | Path | pd.DataFrame
"""A built-in lexicon's name, a path, or a table."""


@dataclass(frozen=True)
class Counted:
    """A lexicon, with what is needed to count it in other ways."""

    lexicon: Lexicon
    format: FormatName
    counter: EntryCounter


@without_collection()
def read_languages(origin: Origin, reading: Reading) -> list[Counted]:
    name, format_name, sources = _read_sources(origin, reading)
    several = len(sources) > 1 or bool(reading.language)
    if reading.language:
        if missing := set(reading.language) - {source.language for source in sources}:
            found = ", ".join(filter(None, (source.language for source in sources)))
            raise RenyiError(f"{name} has no language {min(missing)!r}. {f'It has {found}.' if found else ''}".strip())
        sources = [source for source in sources if source.language in reading.language]
    counted = []
    for source in sources:
        counter = EntryCounter(f"{name}-{source.language}" if several else name, source, reading)
        counted.append(Counted(counter.count(reading), format_name, counter))
    if not any(len(each.lexicon) for each in counted):
        reasons = [
            f"{count:,} ({reason})" for each in counted[:1] for reason, count in each.lexicon.drops.counts.items()
        ]
        dropped = f" Its rows were dropped: {', '.join(reasons)}." if reasons else ""
        raise RenyiError(f"{name} has no entries, read as {format_name}.{dropped} Check the file and the options.")
    return counted


def read_lexicon(origin: Origin, reading: Reading = Reading()) -> Lexicon:
    first, *others = read_languages(origin, reading)
    if others:
        languages = ", ".join(each.counter.source.language for each in [first, *others][:30])
        raise RenyiError(f"This file holds several languages. Give --language one of: {languages}.")
    return first.lexicon


def read_queries(pronunciations: Sequence[str], file: File | None) -> dict[str, list[str]]:
    """The forms to score, as the column `pronunciation`, after `word` if a file has that."""
    if bool(pronunciations) == (file is not None):
        raise RenyiError('Give either some pronunciations, such as "k æ t", or a table of them with --file.')
    table = file and read_table(file, ["pronunciation"])
    forms = parse_forms(table.columns["pronunciation"] if table else pronunciations)
    if not forms or "" in forms:
        where = f"{file.path}, line {table.lines[forms.index('')]}: " if file and table and forms else ""
        raise RenyiError(f'{where}There is no word to score. Give at least one phone, as in "k æ t".')
    words = {"word": clean_column(table.columns["word"])} if table and "word" in table.columns else {}
    return words | {"pronunciation": forms}


def _read_sources(origin: Origin, reading: Reading) -> tuple[str, FormatName, list[Source]]:
    if not isinstance(origin, str | Path):
        return "table", "table", plain.read_frame(origin, Path("The DataFrame"), reading)
    if isinstance(origin, str) and origin in BUILT_IN:
        [source] = plain.read(File(DATA / f"{origin}.tsv"), Reading())
        source = replace(source, entry_definition=BUILT_IN[origin], has_complex_words=origin == "english-full")
        blind_spot = KEYED_BY_SPELLING if "spelling" in origin else None
        return origin, "table", [replace(source, blind_spot=blind_spot, undercount=UNDERCOUNTS.get(origin))]
    file = File(Path(origin), reading.encoding)
    if not file.path.exists():
        raise RenyiError(f"There is no file {origin}. Give a lexicon's path, or one of: {', '.join(BUILT_IN)}.")
    format_name = tell_format(file, reading)
    has_suffix = file.suffix[1:].isalpha() and not file.path.is_dir()
    name = file.inner.stem if has_suffix else file.inner.resolve().name
    return name, format_name, READERS[format_name].read(file, reading)
