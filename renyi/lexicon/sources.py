"""Finds the lexicon that a user names: a built-in one, or a file."""

from dataclasses import replace
from pathlib import Path

from renyi.errors import RenyiError
from renyi.lexicon.entries import Lexicon
from renyi.lexicon.plain import read_plain

DATA = Path(__file__).parent / "data"
DEFAULT_LEXICON = "english"

_LEMMA = "a WordNet lemma with its part of speech"
_MERGED = "zero derivations and spelling variants merged"
_SIMPLE = "no visible affix or compound, at most two syllables"
BUILT_IN = {
    "english": f"{_LEMMA}, {_MERGED}; {_SIMPLE}",
    "english-full": f"{_LEMMA}, {_MERGED}",
    "english-by-spelling": f"one spelling of a WordNet lemma, whatever its meanings; {_SIMPLE}",
    "english-by-part-of-speech": f"{_LEMMA}, zero derivations counted apart; {_SIMPLE}",
}


def read_lexicon(source: str | Path, *, encoding: str = "utf-8") -> Lexicon:
    """The built-in lexicon of that name, or else the file at that path."""
    if isinstance(source, str) and source in BUILT_IN:
        lexicon = read_plain(DATA / f"{source}.tsv", encoding="utf-8")
        return replace(lexicon, entry_definition=BUILT_IN[source], has_complex_words=source == "english-full")
    if not Path(source).exists():
        raise RenyiError(f"There is no file {source}. Give a lexicon's path, or one of: {', '.join(BUILT_IN)}.")
    return read_plain(Path(source), encoding=encoding)
