"""Finds the words with a visible affix or compound."""

import re
from collections import defaultdict
from collections.abc import Iterable

MIN_STEM_LETTERS = 3

PREFIXES = "un re dis mis pre non in im de en em be sub out over under up fore".split()  # noqa: SIM905
SUFFIXES = (  # noqa: SIM905
    "s es ed en ing er or ar est y ly ish ful less ness ment ship hood dom ward wise like some "
    "able ible al ic ive ous ism ist ize ise ion age ance ence ant ent ure ee ess ette let ling th"
).split()


class Morphology:
    """Sees an affix or a compound where both the spelling and the phones hold another lemma."""

    def __init__(self, words: Iterable[str], forms: dict[str, str]) -> None:
        self.forms = forms
        self.stems = {word: forms[word] for word in words if len(word) >= MIN_STEM_LETTERS}
        self.stems_by_spelling: dict[str, list[str]] = defaultdict(list)
        for stem in self.stems:
            # Before a suffix: bak-er, runn-er, happi-ness.
            for spelling in {stem, stem.removesuffix("e"), stem + stem[-1], re.sub("y$", "i", stem)}:
                self.stems_by_spelling[spelling].append(stem)

    def is_complex(self, word: str) -> bool:
        return any(self._splits_into(word[:cut], word[cut:]) for cut in range(1, len(word)))

    def _splits_into(self, left: str, right: str) -> bool:
        form = self.forms[left + right]
        ends_in_stem = right in self.stems and form.endswith(f" {self.stems[right]}")
        starts_with_stem = left in self.stems and form.startswith(f"{self.stems[left]} ")
        suffixed = right in SUFFIXES and any(
            form.startswith(f"{self.stems[stem]} ") for stem in self.stems_by_spelling.get(left, [])
        )
        compound = (starts_with_stem and right in self.stems) or (ends_in_stem and left in self.stems)
        return suffixed or compound or (ends_in_stem and left in PREFIXES)
