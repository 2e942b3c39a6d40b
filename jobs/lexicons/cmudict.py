"""Reads the CMU Pronouncing Dictionary."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Pronunciation:
    phones: tuple[str, ...]
    """With their stress digits."""

    @property
    def form(self) -> str:
        return re.sub(r"\d", "", " ".join(self.phones))

    @property
    def vowels(self) -> list[str]:
        return [phone for phone in self.phones if phone[-1].isdigit()]

    @property
    def stressed_syllable(self) -> int:
        return next((index for index, vowel in enumerate(self.vowels) if vowel.endswith("1")), 0)

    @property
    def stressed_vowel(self) -> str:
        return self.vowels[self.stressed_syllable][:-1] if self.vowels else ""


def read_cmudict(path: Path) -> dict[str, list[Pronunciation]]:
    """The variants of each alphabetic word, the main one first."""
    variants = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        headword, *phones = line.partition("#")[0].split()
        if (word := headword.partition("(")[0]).isalpha():
            variants[word].append(Pronunciation(tuple(phones)))
    return dict(variants)
