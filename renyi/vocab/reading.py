"""Labelled texts, from a table or from IMDB's folder layout."""

from pathlib import Path
from typing import NamedTuple

from renyi.errors import RenyiError
from renyi.lexicon.files import File, check_rows, check_size
from renyi.lexicon.phones import clean_text
from renyi.lexicon.reading import Origin
from renyi.lexicon.table import Table, column_name, read_table, table_of_frame
from renyi.runtime.inputs import local
from renyi.runtime.store import Address
from renyi.vocab.settings import CorpusSettings

_HINT = "Name its columns with --text-column and --label-column."
_UNLABELLED = "unsup"


class Labelled(NamedTuple):
    name: str
    texts: list[str]
    labels: list[str]


def read_corpus(train: Origin, test: Origin | None, settings: CorpusSettings) -> tuple[Labelled, Labelled | None]:
    """A folder that holds `train` and `test` gives both."""
    first, *own_test = _read(train, settings)
    return first, _read(test, settings)[-1] if test is not None else next(iter(own_test), None)


def _read(origin: Origin, settings: CorpusSettings) -> list[Labelled]:
    required = [settings.text_column, settings.label_column]
    if not isinstance(origin, Address):
        return [_from_table(table_of_frame(origin, Path("The DataFrame"), required, _HINT), "table", settings)]
    with local(origin) as path:
        if path.is_dir():
            halves = [path / half for half in ("train", "test") if (path / "train").is_dir() and (path / half).is_dir()]
            return [_from_folder(folder, path.resolve().name, settings) for folder in halves or [path]]
        file = File(path, settings.encoding)
        table = read_table(file, required, sheet=settings.sheet, hint=_HINT, prose=settings.text_column)
        return [_from_table(table, file.inner.stem, settings)]


def _from_table(table: Table, name: str, settings: CorpusSettings) -> Labelled:
    texts = list(table.columns[column_name(settings.text_column)])
    labels = list(map(clean_text, table.columns[column_name(settings.label_column)]))
    for cells, problem in (texts, "an empty text"), (labels, "no label"):
        if blank := [line for line, cell in zip(table.lines, cells, strict=True) if not cell.strip()]:
            others = f", as do {len(blank) - 1:,} more" * (len(blank) > 1)
            raise RenyiError(f"In {name}, row {blank[0]} has {problem}{others}. Fill it in, or remove the row.")
    if not texts:
        raise RenyiError(f"{name} has a header and no texts.")
    return Labelled(name, texts, labels)


def _from_folder(folder: Path, name: str, settings: CorpusSettings) -> Labelled:
    paths = sorted(path for path in folder.glob("[!._]*/[!.]*.txt") if path.parent.name != _UNLABELLED)
    if not paths:
        raise RenyiError(f"{folder} should hold a folder of .txt files for each class, as in pos/1.txt and neg/1.txt.")
    check_rows(folder, len(paths))
    check_size(folder, sum(path.stat().st_size for path in paths))
    texts = [File(path, settings.encoding).text() for path in paths]
    if blank := [path for path, text in zip(paths, texts, strict=True) if not text.strip()]:
        raise RenyiError(f"{blank[0]} is an empty text. Fill it in, or remove it.")
    return Labelled(name, texts, [clean_text(path.parent.name) for path in paths])
