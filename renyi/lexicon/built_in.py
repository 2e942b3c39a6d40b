"""The lexicons that come with the package. jobs/lexicons/english.py makes them."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
DEFAULT_LEXICON = "english"

_WORD = "a word with its own etymology, zero derivations and spelling variants merged"
_SIMPLE = "no visible affix or compound, at most two syllables"
BUILT_IN = {
    "english": f"{_WORD}; {_SIMPLE}",
    "english-full": _WORD,
    "english-by-spelling": f"one spelling of a WordNet lemma, whatever its meanings; {_SIMPLE}",
    "english-by-part-of-speech": f"a WordNet lemma with its part of speech, zero derivations counted apart; {_SIMPLE}",
}
UNDERCOUNTS = dict.fromkeys(
    ["english", "english-full"],
    "Its dictionary misses about half of the homonyms that are spelled alike, which could be the whole cause.",
)
"""What must be said beside the verdict `fewer`. docs/lexicons.md has the estimate."""
