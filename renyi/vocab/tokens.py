"""From texts to words."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from renyi.errors import RenyiError

_JOINERS = "\u200c\u200d"  # Persian and the Indic scripts spell with them
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han
_UNSPACED = re.compile("[\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_LETTERS_PER_SPACE = 10


def fold(text: str, *, tokenised: bool) -> str:
    return unicodedata.normalize("NFC", text if tokenised else text.lower())


def tokenise(texts: Sequence[str], *, tokenised: bool) -> Iterator[list[str]]:
    """Lower-case runs of letters and digits, with their combining marks."""
    folded = [fold(text, tokenised=tokenised) for text in texts]
    if tokenised:
        return map(str.split, folded)
    sample = " ".join(folded[:: len(folded) // 200 + 1])
    if len(_UNSPACED.findall(sample)) > _LETTERS_PER_SPACE * (len(sample.split()) - len(folded[:200]) / 2):
        raise RenyiError("These texts do not separate their words. Put spaces between them, and give --tokenised.")
    letters = set().union(*(text for text in folded if not text.isascii()))
    marks = "".join(char for char in letters if unicodedata.category(char)[0] == "M" or char in _JOINERS)
    return map(re.compile(rf"\w[\w{marks}]*").findall, folded)
