"""The lexicons that come with the package. jobs/lexicons/english.py makes them."""

from pathlib import Path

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
