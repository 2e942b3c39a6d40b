"""Joins the spellings of one word (fibre, fiber)."""

from collections import Counter, defaultdict

from scipy.cluster.hierarchy import DisjointSet

from jobs.lexicons.homonyms import Homonym
from jobs.lexicons.wordnet import Sense, WordNet


def merge_spellings(homonyms: list[Homonym], wordnet: WordNet) -> list[list[Homonym]]:
    """Each word's spellings, with its headword first. The words keep their order."""
    by_form = defaultdict(list)
    for homonym in homonyms:
        by_form[homonym.form].append(homonym)
    linked: dict[Sense, set[Sense]] = defaultdict(set)
    for first, second in wordnet.links():
        linked[first].add(second)
        linked[second].add(first)

    words = DisjointSet(homonyms)
    for homophones in by_form.values():
        for variant in homophones:
            shared = {
                other: sum(not linked[sense].isdisjoint(other.senses) for sense in variant.senses)
                for other in homophones
                if other.word != variant.word
            }
            # One shared sense does not make "plum" a spelling of "plumb".
            if shared and 2 * max(shared.values()) >= len(variant.senses):
                words.merge(variant, max(shared, key=shared.__getitem__))
    # A spelling with homonyms gives the headword, so that they can be seen to be spelled alike.
    counts = Counter(homonym.word for homonym in homonyms)
    position = {homonym: index for index, homonym in enumerate(homonyms)}
    merged = [sorted(word, key=lambda each: (counts[each.word] == 1, position[each])) for word in words.subsets()]
    return sorted(merged, key=lambda word: position[word[0]])
