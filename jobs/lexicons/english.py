"""Builds the built-in lexicons from CMUdict's pronunciations and WordNet 3.0's lemmas.

    python -m jobs.lexicons.english cmudict.dict /usr/share/wordnet

docs/lexicons.md says where to get both, and gives the rules.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cyclopts
from scipy.cluster.hierarchy import DisjointSet

from renyi.lexicon.built_in import DATA

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
DERIVATION_POINTERS = {"+", "\\"}  # "derivationally related form", and "derived from adjective"
MAX_SIMPLE_SYLLABLES = 2
MIN_STEM_LETTERS = 3

PREFIXES = "un re dis mis pre non in im de en em be sub out over under up fore".split()  # noqa: SIM905
SUFFIXES = (  # noqa: SIM905
    "s es ed en ing er or ar est y ly ish ful less ness ment ship hood dom ward wise like some "
    "able ible al ic ive ous ism ist ize ise ion age ance ence ant ent ure ee ess ette let ling th"
).split()


class Lemma(NamedTuple):
    word: str
    part_of_speech: str


@dataclass(frozen=True)
class Synset:
    lemmas: list[Lemma]
    derivations: list[tuple[int, tuple[str, str], int]]
    """Each is a lemma's index here, another synset's key, and a lemma's index there."""


def read_cmudict(path: Path) -> dict[str, list[str]]:
    """The first variant of each alphabetic word, with its stress digits."""
    rows = (line.partition("#")[0].split() for line in path.read_text(encoding="utf-8").splitlines())
    return {word: phones for word, *phones in rows if word.isalpha()}


def read_wordnet(folder: Path) -> dict[tuple[str, str], Synset]:
    """Synsets by part of speech and offset, from files in the format of wndb(5WN)."""
    synsets = {}
    for letter, part_of_speech in PARTS_OF_SPEECH.items():
        for line in (folder / f"data.{part_of_speech}").read_text(encoding="utf-8").splitlines():
            if not line.startswith(" "):  # the licence is indented
                synsets[letter, line[:8]] = parse_synset(line.split(), part_of_speech)
    return synsets


def parse_synset(fields: list[str], part_of_speech: str) -> Synset:
    pointers_at = 4 + 2 * int(fields[3], 16)
    words = [word.partition("(")[0] for word in fields[4:pointers_at:2]]  # as in "galore(ip)"
    pointers = [fields[pointers_at + 1 + 4 * index :][:4] for index in range(int(fields[pointers_at]))]
    derivations = [
        (int(ends[:2], 16) - 1, (letter.replace("s", "a"), offset), int(ends[2:], 16) - 1)
        for symbol, offset, letter, ends in pointers
        if symbol in DERIVATION_POINTERS and ends != "0000"
    ]
    return Synset([Lemma(word, part_of_speech) for word in words], derivations)


def related_lemmas(synsets: dict[tuple[str, str], Synset]) -> Iterator[tuple[Lemma, Lemma]]:
    """Synonyms and derivations. Those that sound alike are spelling variants and zero derivations."""
    for synset in synsets.values():
        for index, lemma in enumerate(synset.lemmas):
            yield from ((lemma, synonym) for synonym in synset.lemmas[:index])
        for source, key, target in synset.derivations:
            yield synset.lemmas[source], synsets[key].lemmas[target]


def merge_entries(synsets: dict[tuple[str, str], Synset], forms: dict[str, str]) -> list[list[Lemma]]:
    lemmas = DisjointSet(lemma for synset in synsets.values() for lemma in synset.lemmas if lemma.word in forms)
    for first, second in related_lemmas(synsets):
        if first in lemmas and second in lemmas and forms[first.word] == forms[second.word]:
            lemmas.merge(first, second)
    return sorted(sorted(entry) for entry in lemmas.subsets())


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


def write_lexicon(path: Path, entries: list[list[Lemma]], forms: dict[str, str]) -> None:
    rows = ["word\tpronunciation\tpart_of_speech"]
    for entry in entries:
        parts_of_speech = "+".join(sorted({lemma.part_of_speech for lemma in entry}))
        rows.append(f"{entry[0].word}\t{forms[entry[0].word]}\t{parts_of_speech}")
    path.write_text("\n".join(rows) + "\n", encoding="utf-8")
    print(f"{path}: {len(entries):,} entries")


def main(cmudict: Path, wordnet: Path, out: Path = DATA) -> None:
    """Write english-full.tsv, english.tsv, and the two other ways of counting its entries."""
    stressed = read_cmudict(cmudict)
    forms = {word: re.sub(r"\d", "", " ".join(phones)) for word, phones in stressed.items()}
    entries = merge_entries(read_wordnet(wordnet), forms)
    morphology = Morphology({lemma.word for entry in entries for lemma in entry}, forms)

    def is_simple(word: str) -> bool:
        syllables = sum(phone[-1].isdigit() for phone in stressed[word])
        return syllables <= MAX_SIMPLE_SYLLABLES and not morphology.is_complex(word)

    write_lexicon(out / "english-full.tsv", entries, forms)
    simple = [entry for entry in entries if all(is_simple(lemma.word) for lemma in entry)]
    write_lexicon(out / "english.tsv", simple, forms)

    by_spelling: dict[str, list[Lemma]] = defaultdict(list)
    by_part_of_speech: dict[tuple[int, str], list[Lemma]] = defaultdict(list)
    for index, entry in enumerate(simple):
        for lemma in entry:
            by_spelling[entry[0].word].append(lemma)
            by_part_of_speech[index, lemma.part_of_speech].append(lemma)
    write_lexicon(out / "english-by-spelling.tsv", list(by_spelling.values()), forms)
    write_lexicon(out / "english-by-part-of-speech.tsv", list(by_part_of_speech.values()), forms)


if __name__ == "__main__":
    cyclopts.run(main)
