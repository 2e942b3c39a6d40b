"""Groups GCIDE's articles on one spelling by the word that they come from."""

import re
from dataclasses import dataclass
from itertools import combinations

from scipy.cluster.hierarchy import DisjointSet

from jobs.lexicons.gcide import PARTS_OF_SPEECH, Article
from jobs.lexicons.similarity import Definitions, cosine

# How many first letters two cited words share if they may be kin, and if they are one source.
KIN_LETTERS = 5
SAME_SOURCE_LETTERS = 6
# Cosines between two articles' definitions, from which they are one word.
MIN_LIKENESS = 0.2
MIN_LIKENESS_OF_KIN = 0.06
MIN_REMARK_WORDS = 12

_LANGUAGE = r"(?:O?F|[LN]?L|O?It|Sp|Pg|Pr|Gr|A[Ss]|OS|O?D|[OM]HG|L?G|Icel|Sw|Dan|Norw|Goth|W|Gael|Ir|Ar|Per|Hind|Skr)\."
_CITED_WORD = re.compile(rf"\b(?:{_LANGUAGE},?(?: fr\.)?|fr\.|p\. pr?\. of) ([^\s,;:.]{{3,}})")
_BARE_CITATION = re.compile(rf"(?:(?:[Cc]f\. )?(?:(?:{_LANGUAGE}|OE\.),?(?: &)? )+(?:[^\s,]+, )*\S+(?: |$))+")
_NAMES_AN_ORIGIN = re.compile(rf"\b{_LANGUAGE}|\bOE\.|\{{|\bcalled\b|\b[Nn]amed?\b|\borigin|\bIndian\b")
_COMPARISON = re.compile(r"\b[Cc]f\.[^{.]*\{.*")
_PARTS = re.compile(r"\w+-? \+ \w+")  # as in "un- + fit"
_MARKUP = re.compile(r"mac\]|[^a-z]")


@dataclass(frozen=True, eq=False)
class Etymon:
    articles: list[Article]
    founders: list[Article]
    """The articles that give it an origin. The rest come from an earlier one, or were only printed after it."""


def group_by_etymon(word: str, articles: list[Article], definitions: Definitions) -> list[Etymon]:
    """In the dictionary's order."""
    groups = DisjointSet(articles)
    founders = []
    for article in articles:
        if parent := _parent(word, article, articles):
            groups.merge(parent, article)
        if not parent or (article.etymology and articles.index(parent) > articles.index(article)):
            founders.append(article)
    meanings = {
        founder: definitions.vector(" ".join(founder.definitions), word) for founder in founders if founder.definitions
    }
    for first, second in combinations(meanings, 2):
        if _are_one_word(first, second, cosine(meanings[first], meanings[second])):
            groups.merge(first, second)
    roots = dict.fromkeys(groups[article] for article in articles)
    return [
        Etymon([each for each in articles if groups[each] is root], [each for each in founders if groups[each] is root])
        for root in roots
    ]


def _parent(word: str, article: Article, articles: list[Article]) -> Article | None:
    """The article that it is said to come from, or the one before it if it has no etymology of its own."""
    index = articles.index(article)
    before, after = articles[:index][::-1], articles[index + 1 :]
    if reference := _self_reference(word, article):
        if reference["ordinal"] and int(reference["ordinal"]) <= len(articles):
            return articles[int(reference["ordinal"]) - 1]
        part_of_speech = PARTS_OF_SPEECH.get(reference["part"])
        named = [other for other in before + after if part_of_speech in other.parts_of_speech]
        return next(iter(named + before + after), None)
    if article.is_from_wordnet and not article.etymology:
        return next(iter(before + after), None)
    if before and (_gives_no_origin(article.etymology) or _is_conversion(word, article, before[0])):
        return before[0]
    return None


def _gives_no_origin(etymology: str) -> bool:
    """Empty, or only a remark on the sense or the accent."""
    is_remark = len(etymology.split()) >= MIN_REMARK_WORDS and not _NAMES_AN_ORIGIN.search(etymology)
    return not etymology or is_remark


def _is_conversion(word: str, article: Article, previous: Article) -> bool:
    if article.parts_of_speech == previous.parts_of_speech:
        return False
    definition = re.split(r'\bas,|"|\{', "".join(article.definitions[:1]))[0]
    is_defined_by_itself = re.match(rf"(?:1\. )?(?:To .*\b{word}s?\b|The act of {word[:-1]})", definition)
    # Webster glosses a source unless it means what the article before has led one to expect.
    return bool(is_defined_by_itself or _BARE_CITATION.fullmatch(article.etymology))


def _self_reference(word: str, article: Article) -> re.Match[str] | None:
    """As in "See 2d {Date}" and "From {Wind}, n.". A "cf." counts only where nothing else is offered."""
    pattern = rf"(?:(?P<ordinal>\d)(?:st|n?d|th) )?\{{{word}\}}(?:[,.]? (?P<part>n|v|a|adv)\.)?"
    pattern += rf"|(?:^from|from E\.|\bsee|p\. p\. of) {word}\b|same word as the\b|\bpreceding\b"
    if not _CITED_WORD.search(article.etymology) and _references(article) <= {word}:
        return re.search(rf"{pattern}|\b{word}s?\b", article.etymology, re.IGNORECASE)
    return re.search(pattern, _COMPARISON.sub("", article.etymology), re.IGNORECASE)


def _are_one_word(first: Article, second: Article, likeness: float) -> bool:
    cited = [(one, other) for one in _cited_words(first) for other in _cited_words(second)]
    shared_letters = max((_shared_letters(*pair) for pair in cited), default=0)
    if first.parts_of_speech != second.parts_of_speech:
        # Within a part of speech, Webster would not have begun a new article for the same source.
        same_parts = set(_PARTS.findall(first.etymology)) & set(_PARTS.findall(second.etymology))
        if shared_letters >= SAME_SOURCE_LETTERS or same_parts:
            return True
    may_be_kin = (
        not (first.etymology and second.etymology)
        or _references(first) & _references(second)
        or shared_letters >= KIN_LETTERS
        or any(one == other for one, other in cited)
    )
    return likeness >= (MIN_LIKENESS_OF_KIN if may_be_kin else MIN_LIKENESS)


def _shared_letters(first: str, second: str) -> int:
    return max(length for length in range(len(first) + 1) if second.startswith(first[:length]))


def _references(article: Article) -> set[str]:
    return {word.lower() for word in re.findall(r"\{(\w+)\}", article.etymology)}


def _cited_words(article: Article) -> list[str]:
    descent = re.split(r"\b[Aa]kin\b", article.etymology)[0]
    return [_MARKUP.sub("", word.lower()) for word in _CITED_WORD.findall(descent)]
