"""Builds the built-in English from CMUdict's pronunciations, WordNet 3.0's lemmas and GCIDE's etymologies.

    python -m jobs.lexicons.english cmudict.dict /usr/share/wordnet /usr/share/dictd/gcide.dict.dz

docs/lexicons.md says where to get them, and gives the rules.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import cyclopts
from scipy.cluster.hierarchy import DisjointSet

from jobs.lexicons.cmudict import Pronunciation, read_cmudict
from jobs.lexicons.gcide import read_gcide
from jobs.lexicons.homonyms import HomonymFinder
from jobs.lexicons.morphology import Morphology
from jobs.lexicons.variants import merge_spellings
from jobs.lexicons.wordnet import Lemma, Sense, WordNet
from renyi.lexicon.built_in import DATA

MAX_SIMPLE_SYLLABLES = 2


class Entry(NamedTuple):
    word: str
    form: str
    lemmas: list[Lemma]


def entries_by_etymology(wordnet: WordNet, gcide: Path, cmudict: dict[str, list[Pronunciation]]) -> list[Entry]:
    senses: dict[str, list[Sense]] = defaultdict(list)
    for sense in wordnet.senses():
        if sense.word in cmudict:
            senses[sense.word].append(sense)
    finder = HomonymFinder(wordnet, read_gcide(gcide, senses))
    homonyms = [each for word in sorted(senses) for each in finder.find(word, senses[word], cmudict[word])]
    return [
        Entry(spellings[0].word, spellings[0].form, [sense.lemma for each in spellings for sense in each.senses])
        for spellings in merge_spellings(homonyms, wordnet)
    ]


def entries_by_wordnet_links(wordnet: WordNet, forms: dict[str, str]) -> list[Entry]:
    """Lemmas with their part of speech, merged where they sound alike and WordNet links them."""
    lemmas = DisjointSet(sense.lemma for sense in wordnet.senses() if sense.word in forms)
    for first, second in wordnet.links():
        if first.word in forms and forms[first.word] == forms.get(second.word):
            lemmas.merge(first.lemma, second.lemma)
    return [Entry(group[0].word, forms[group[0].word], group) for group in sorted(map(sorted, lemmas.subsets()))]


def join_by_spelling(entries: list[Entry]) -> list[Entry]:
    joined: dict[str, Entry] = {}
    for entry in entries:
        joined.setdefault(entry.word, entry._replace(lemmas=[])).lemmas.extend(entry.lemmas)
    return list(joined.values())


def split_by_part_of_speech(entries: list[Entry]) -> list[Entry]:
    split: dict[tuple[int, str], Entry] = {}
    for index, entry in enumerate(entries):
        for lemma in entry.lemmas:
            split.setdefault((index, lemma.part_of_speech), Entry(lemma.word, entry.form, [lemma]))
    return list(split.values())


def write_lexicon(path: Path, entries: Iterable[Entry], *, numbered: bool = False) -> None:
    rows = [["word", "pronunciation", "part_of_speech", "etymology"]]
    seen: Counter[str] = Counter()
    for entry in entries:
        seen[entry.word] += 1
        parts_of_speech = "+".join(sorted({lemma.part_of_speech for lemma in entry.lemmas}))
        rows.append([entry.word, entry.form, parts_of_speech, str(seen[entry.word])])
    path.write_text("".join("\t".join(row if numbered else row[:-1]) + "\n" for row in rows), encoding="utf-8")
    print(f"{path}: {seen.total():,} entries")


def main(cmudict: Path, wordnet: Path, gcide: Path, out: Path = DATA) -> None:
    """Write english-full.tsv, english.tsv, and the two other ways of counting its words."""
    pronunciations, network = read_cmudict(cmudict), WordNet(wordnet)
    forms = {word: variants[0].form for word, variants in pronunciations.items()}
    words = {sense.word for sense in network.senses()} & forms.keys()
    morphology = Morphology(words, forms)
    simple_words = {
        word
        for word in words
        if len(pronunciations[word][0].vowels) <= MAX_SIMPLE_SYLLABLES and not morphology.is_complex(word)
    }

    def keep_simple(entries: list[Entry]) -> list[Entry]:
        return [entry for entry in entries if all(lemma.word in simple_words for lemma in entry.lemmas)]

    full = entries_by_etymology(network, gcide, pronunciations)
    write_lexicon(out / "english-full.tsv", full, numbered=True)
    write_lexicon(out / "english.tsv", keep_simple(full), numbered=True)
    linked = keep_simple(entries_by_wordnet_links(network, forms))
    write_lexicon(out / "english-by-spelling.tsv", join_by_spelling(linked))
    write_lexicon(out / "english-by-part-of-speech.tsv", split_by_part_of_speech(linked))


if __name__ == "__main__":
    cyclopts.run(main)
