"""Reads WordNet 3.0 from files in the format of wndb(5WN)."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
DERIVATION_POINTERS = {"+", "\\"}  # "derivationally related form", and "derived from adjective"
BROADER_POINTERS = {"@", "&"}  # "hypernym", and an adjective's "similar to"


class SynsetKey(NamedTuple):
    part_of_speech: str
    offset: str


class Lemma(NamedTuple):
    word: str
    part_of_speech: str


class Sense(NamedTuple):
    word: str
    synset: SynsetKey

    @property
    def lemma(self) -> Lemma:
        return Lemma(self.word, self.synset.part_of_speech)


class Derivation(NamedTuple):
    source_index: int
    target: SynsetKey
    target_index: int


@dataclass(frozen=True)
class Synset:
    words: list[str]
    definition: str
    broader: list[SynsetKey]
    derivations: list[Derivation]


class WordNet:
    def __init__(self, folder: Path) -> None:
        self.synsets: dict[SynsetKey, Synset] = {}
        for part_of_speech in PARTS_OF_SPEECH.values():
            for line in (folder / f"data.{part_of_speech}").read_text(encoding="utf-8").splitlines():
                if not line.startswith(" "):  # the licence is indented
                    self.synsets[SynsetKey(part_of_speech, line[:8])] = _parse_synset(line)

    def senses(self) -> Iterator[Sense]:
        return (Sense(word, key) for key, synset in self.synsets.items() for word in synset.words)

    def links(self) -> Iterator[tuple[Sense, Sense]]:
        """Synonyms and derivations. Those that sound alike are spelling variants and zero derivations."""
        for key, synset in self.synsets.items():
            for index, word in enumerate(synset.words):
                yield from ((Sense(word, key), Sense(synonym, key)) for synonym in synset.words[:index])
            for each in synset.derivations:
                derived = self.synsets[each.target].words[each.target_index]
                yield Sense(synset.words[each.source_index], key), Sense(derived, each.target)

    def describe_broader(self, key: SynsetKey) -> str:
        """The same for the synsets that it is a kind of, or is derived from."""
        synset = self.synsets[key]
        return " ".join(map(self.describe, synset.broader + [each.target for each in synset.derivations]))

    def describe(self, key: SynsetKey) -> str:
        """A synset's definition, with its words and the broader ones."""
        synset = self.synsets[key]
        broader = [word for each in synset.broader for word in self.synsets[each].words]
        return " ".join([synset.definition, *synset.words, *broader])


def _parse_synset(line: str) -> Synset:
    data, _, gloss = line.partition("|")
    fields = data.split()
    pointers_at = 4 + 2 * int(fields[3], 16)
    pointers = [fields[pointers_at + 1 + 4 * index :][:4] for index in range(int(fields[pointers_at]))]
    broader, derivations = [], []
    for symbol, offset, letter, ends in pointers:
        target = SynsetKey(PARTS_OF_SPEECH[letter.replace("s", "a")], offset)
        if symbol in BROADER_POINTERS:
            broader.append(target)
        elif symbol in DERIVATION_POINTERS and ends != "0000":
            derivations.append(Derivation(int(ends[:2], 16) - 1, target, int(ends[2:], 16) - 1))
    words = [word.partition("(")[0] for word in fields[4:pointers_at:2]]  # as in "galore(ip)"
    return Synset(words, gloss.partition('"')[0], broader, derivations)
