"""The plain lexicon: a table of `word` and `pronunciation`, with one row per entry."""

from collections.abc import Sequence
from pathlib import Path

from renyi.errors import RenyiError
from renyi.lexicon.entries import SPLITS, Lexicon
from renyi.lexicon.phones import clean_text, parse_form
from renyi.lexicon.table import Table, read_table

# What people and spreadsheets write for "unknown". Counted as forms, all of these would be homophones.
_PLACEHOLDERS = frozenset({"", "?", "??", "???", "-", "--", "–", "—", "NA", "N/A", "n/a", "#N/A", "NULL", "NaN"})
_SPREADSHEET_ERRORS = frozenset({"#NAME?", "#REF!", "#VALUE!", "#ERROR!", "#DIV/0!"})


def read_plain(path: Path, *, encoding: str) -> Lexicon:
    table = read_table(path, ("word", "pronunciation"), ("split",), encoding=encoding)
    kept, forms = _read_forms(table)
    unpronounced = len(table.lines) - len(kept)
    lexicon = Lexicon(
        name=path.stem,
        words=tuple(clean_text(table.columns["word"][row]) for row in kept),
        forms=tuple(forms),
        entry_definition="one row of the table",
        splits=_read_splits(table, kept),
        dropped={"no pronunciation": unpronounced} if unpronounced else {},
    )
    _check_segmented(path, lexicon)
    return lexicon


def read_queries(pronunciations: Sequence[str], file: str | Path | None, *, encoding: str) -> dict[str, list[str]]:
    """The forms to score, as the column `pronunciation`, after `word` if a file has that."""
    if bool(pronunciations) == (file is not None):
        raise RenyiError('Give either some pronunciations, such as "k æ t", or a table of them with --file.')
    if file is None:
        forms = [parse_form(pronunciation) for pronunciation in pronunciations]
        if "" in forms:
            raise RenyiError('An empty word has no probability. Give at least one phone, as in "k æ t".')
        return {"pronunciation": forms}
    table = read_table(Path(file), ("pronunciation",), ("word",), encoding=encoding)
    kept, forms = _read_forms(table)
    words = {"word": [clean_text(table.columns["word"][row]) for row in kept]} if "word" in table.columns else {}
    return words | {"pronunciation": forms}


def _read_forms(table: Table) -> tuple[list[int], list[str]]:
    """The rows that have a pronunciation, and their forms."""
    forms = [parse_form(cell) for cell in table.columns["pronunciation"]]
    _check_forms(table, forms)
    kept = [row for row, form in enumerate(forms) if form not in _PLACEHOLDERS]
    if not kept:
        raise RenyiError(f"{table.path} has no entries. Add rows with a word and its phones, such as cat and k æ t.")
    return kept, [forms[row] for row in kept]


def _check_forms(table: Table, forms: list[str]) -> None:
    for row, form in enumerate(forms):
        if form in _SPREADSHEET_ERRORS:
            raise table.error(row, f"a spreadsheet turned the pronunciation into {form}. Retype it as text.")
        if not form.isprintable() and any(char < " " or "\x7f" <= char < "\xa0" for char in form):
            raise table.error(row, f"the pronunciation {form!r} holds a control character. Remove it.")


def _read_splits(table: Table, rows: list[int]) -> tuple[str, ...] | None:
    cells = table.columns.get("split")
    if cells is None or not "".join(cells).strip():
        return None
    splits = tuple(clean_text(cells[row]).casefold() for row in rows)
    for row, split in zip(rows, splits, strict=True):
        if split not in SPLITS:
            raise table.error(row, f"the split must be train, dev or test, not {split!r}.")
    return splits


def _check_segmented(path: Path, lexicon: Lexicon) -> None:
    """Read as one phone each, unsegmented words would give a model of nothing."""
    distinct = lexicon.entries_by_form
    whole_words = [form for form in distinct if " " not in form and len(form) > 2]
    if 2 * len(whole_words) > len(distinct):
        raise RenyiError(
            f"In {path}, most pronunciations have no spaces, such as {whole_words[0]!r}. "
            "Separate the phones with spaces, as in: k æ t"
        )
