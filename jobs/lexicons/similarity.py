"""How alike two definitions are."""

import math
import re
from collections import Counter
from collections.abc import Iterable

STEM_LETTERS = 6
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|ly|e|s|y|ies)$")

Vector = dict[str, float]


class Definitions:
    """Weighs each stem by its inverse document frequency in some definitions."""

    def __init__(self, definitions: Iterable[str]) -> None:
        documents = [_stems(definition) for definition in definitions]
        counts = Counter(stem for stems in documents for stem in stems)
        self._weights = {stem: math.log(len(documents) / count) for stem, count in counts.items()}

    def vector(self, definition: str, headword: str) -> Vector:
        """Of unit length. The headword is left out, since all its homonyms share it."""
        stems = sorted(stem for stem in _stems(definition) - _stems(headword) if stem in self._weights)
        length = math.hypot(*(self._weights[stem] for stem in stems)) or 1.0
        return {stem: self._weights[stem] / length for stem in stems}


def cosine(first: Vector, second: Vector) -> float:
    return sum(weight * second.get(stem, 0.0) for stem, weight in first.items())


def _stems(text: str) -> set[str]:
    words = re.findall("[a-z]{3,}", text.lower())
    return {_ENDING.sub("", word)[:STEM_LETTERS] for word in words}
