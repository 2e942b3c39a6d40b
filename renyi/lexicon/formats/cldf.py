"""CLDF wordlists: a folder, its metadata file, or its `forms.csv`."""

from pathlib import Path

from renyi.errors import RenyiError
from renyi.lexicon.files import File
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import Source
from renyi.lexicon.table import column_name, has_header, read_table

_USUAL_NAMES = {
    "form": "Form",
    "segments": "Segments",
    "languageReference": "Language_ID",
    "parameterReference": "Parameter_ID",
}


def recognise(file: File, reading: Reading) -> bool:
    if file.path.is_dir():
        return True
    return file.path.name.endswith("metadata.json") or has_header(file, "Language_ID", "Parameter_ID", "Form")


def read(file: File, reading: Reading) -> list[Source]:
    metadata = file.path if file.suffix == ".json" else _find_metadata(file.path) if file.path.is_dir() else None
    path, names = _consult(metadata) if metadata else (file.path / "forms.csv" if file.path.is_dir() else file.path, {})
    if file.path.is_dir() and not metadata and not path.exists():
        raise RenyiError(f"The folder {file.path} is not a CLDF dataset, nor CELEX. Give a lexicon's file.")
    form, segments, language, concept = (column_name(name) for name in (_USUAL_NAMES | names).values())
    table = read_table(File(path, file.encoding), [form, language])
    # A wordlist has no spellings, so its entries go by their concepts.
    columns = table.columns | {"word": [""] * len(table.lines), "pronunciation": table.columns[form]}
    if concept in columns:
        columns["gloss"] = columns[concept]
    if segmented := any(columns.get(segments, ())):
        columns["pronunciation"] = [_phones(cell) for cell in columns[segments]]
    definition = "one form under one concept, so a word under two concepts is a pair"
    return Source(path, columns, table.lines, definition, "spaces" if segmented else None).by_language(language)


def _phones(segments: str) -> str:
    """`u/w` is a source's u in its normal form w, and + is a morpheme boundary."""
    return " ".join(
        phone for token in segments.split() if (phone := token.rpartition("/")[2]) not in ("+", "_", "#", "∅")
    )


def _find_metadata(folder: Path) -> Path | None:
    return next(iter(sorted([*folder.glob("*metadata.json"), *folder.glob("cldf/*metadata.json")])), None)


def _consult(metadata: Path) -> tuple[Path, dict[str, str]]:
    """The table of forms, and the dataset's own names for its columns."""
    import pycldf

    try:
        dataset = pycldf.Dataset.from_metadata(metadata)
        names = {term: column.name for term in _USUAL_NAMES if (column := dataset.get(("FormTable", term)))}
        path = metadata.parent / dataset["FormTable"].url.string
    except (KeyError, ValueError, TypeError, AttributeError, OSError) as error:
        raise RenyiError(f"{metadata} does not describe a CLDF wordlist with a FormTable ({error}).") from error
    return path if path.exists() else path.with_name(f"{path.name}.zip"), names
