"""Divides a spelling's WordNet senses among its GCIDE etymons.

An etymon counts only if one of its definitions matches a sense. That leaves out the homonyms that English has lost.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

from scipy.cluster.hierarchy import DisjointSet

from jobs.lexicons.cmudict import Pronunciation
from jobs.lexicons.etymons import Etymon, group_by_etymon
from jobs.lexicons.gcide import Article
from jobs.lexicons.heteronyms import choose_pronunciations
from jobs.lexicons.similarity import Definitions, cosine
from jobs.lexicons.wordnet import Sense, WordNet

MIN_MATCH = 0.08
"""The cosine between a sense and a definition from which the one attests the other."""
MIN_MATCH_WITHOUT_ETYMOLOGY = 0.2
MIN_LEAD = 1.5
"""How many times better a sense must match its etymon than any other."""

Matches = dict[Article, float]


@dataclass(frozen=True, eq=False)
class Homonym:
    word: str
    form: str
    senses: list[Sense]


class HomonymFinder:
    def __init__(self, wordnet: WordNet, gcide: dict[str, list[Article]]) -> None:
        self._wordnet, self._gcide = wordnet, gcide
        self._definitions = Definitions(map(wordnet.describe, wordnet.synsets))
        self._conversions: dict[str, list[tuple[Sense, Sense]]] = defaultdict(list)
        for first, second in wordnet.links():
            if first.word == second.word:
                self._conversions[first.word].append((first, second))

    def find(self, word: str, senses: list[Sense], variants: list[Pronunciation]) -> list[Homonym]:
        """At least one, in the dictionary's order."""
        articles = self._gcide.get(word, [])
        etymons = group_by_etymon(word, articles, self._definitions)
        undivided = [Homonym(word, variants[0].form, senses)]
        if len(etymons) < 2:
            return undivided
        matches = self._match(word, senses, articles)
        attested = [etymon for etymon in etymons if any(_attests(each, etymon, etymons) for each in matches.values())]
        owned = defaultdict(list)
        for sense in senses if attested else []:
            owned[max(attested, key=partial(_score, matches[sense]))].append(sense)
        pronunciations = choose_pronunciations([etymon.founders[0] for etymon in attested], variants)
        homonyms = [
            Homonym(word, pronunciation.form, owned[etymon])
            for etymon, pronunciation in zip(attested, pronunciations, strict=True)
            if pronunciation
        ]
        return homonyms if len(homonyms) > 1 else undivided

    def _match(self, word: str, senses: list[Sense], articles: list[Article]) -> dict[Sense, Matches]:
        """Senses that WordNet derives from one another are one word, so they share their best matches."""
        vector = partial(self._definitions.vector, headword=word)
        defined = {article: [vector(each) for each in article.definitions] for article in articles}
        families = DisjointSet(senses)
        for first, second in self._conversions[word]:
            families.merge(first, second)
        matches: dict[Sense, Matches] = {}
        for family in families.subsets():
            best = dict.fromkeys(articles, 0.0)
            for sense in family:
                own = self._wordnet.describe(sense.synset)
                described = vector(own), vector(f"{own} {self._wordnet.describe_broader(sense.synset)}")
                for article in articles:
                    if sense.synset.part_of_speech in article.parts_of_speech:
                        cosines = [cosine(one, other) for one in described for other in defined[article]]
                        best[article] = max([best[article], *cosines])
            matches |= dict.fromkeys(family, best)
        return matches


def _score(matches: Matches, etymon: Etymon) -> float:
    return max(matches[article] for article in etymon.articles)


def _attests(matches: Matches, etymon: Etymon, etymons: list[Etymon]) -> bool:
    rival = max(_score(matches, other) for other in etymons if other is not etymon)
    is_matched = any(
        matches[founder] >= (MIN_MATCH if founder.etymology else MIN_MATCH_WITHOUT_ETYMOLOGY)
        for founder in etymon.founders
    )
    return is_matched and _score(matches, etymon) >= MIN_LEAD * rival
