"""Reads GCIDE (Webster 1913, with additions) from the plain text that dictd serves."""

import gzip
import re
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path

PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "adj": "adj", "adv": "adv"}

# An article starts at the margin, or runs on after the source note that ends the one before.
_ARTICLE_START = re.compile(r"^(?=[^\s\\][^\\\n]* \\)|(?<=\]) (?=[A-Z][a-z]+ \\)", re.MULTILINE)
_HEADWORD = re.compile(r"\\([^\\]+)\\")
_RESPELLING = re.compile(r"\\ ?\(([^)]+)\)")
_PART_OF_SPEECH = re.compile(r"\b(n|v|a|adj|adv)\.")
_BRACKETS = re.compile(r"(?<!\S)\[(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*\]")
_SOURCE_NOTE = re.compile(r"\[(?:1913 Webster|Webster 1913|WordNet|PJC|Century)[^\]]*\]")
_NOT_ETYMOLOGY = re.compile(
    r"\[ ?(?:imp\b|p\. ?p|pl\.|[Cc]ompar|[Ss]uperl|(?:Also|Sometimes|Formerly|Often) (?:written|spel)|Written|Spel"
    r"|Obs|R\.\]|Prov\. Eng\.\]|Scot\.\]|(?:Chiefly )?Colloq|Slang|Local|U\. ?S\.|Eng\.\]|Archaic|Poetic)|\[\S{1,4}\]"
)
_NOT_CURRENT = re.compile(r"\[(?:Obs|R\.|Prov\. Eng|Scot\.\]|Archaic)")
_AUTHOR = re.compile(r"--[A-Z].*")
_NOT_DEFINITION = re.compile(r" {10}|\s*(?:Note:|Syn\b|Usage:|\{)")  # quotations, notes and phrases


@dataclass(frozen=True, eq=False)
class Article:
    spellings: tuple[str, ...]
    syllables: str
    """The headword with its accents, as in `con*tent"`."""
    respelling: str
    """The pronunciation in Webster's notation, as in `l[=e]d`, where it is given."""
    parts_of_speech: frozenset[str]
    etymology: str
    definitions: tuple[str, ...]
    """Those not marked obsolete, rare or dialectal."""
    is_from_wordnet: bool


def read_gcide(path: Path, vocabulary: Container[str]) -> dict[str, list[Article]]:
    """The articles on each word, in the dictionary's order."""
    text = gzip.decompress(path.read_bytes()).decode("latin-1")
    articles = defaultdict(list)
    for chunk in _ARTICLE_START.split(text):
        if any(_spelling(headword) in vocabulary for headword in _HEADWORD.findall(chunk[:200])):
            article = parse_article(chunk)
            if " " in article.syllables:  # "Consolation game, match, race" is no article on "match"
                continue
            for spelling in dict.fromkeys(article.spellings):
                articles[spelling].append(article)
    return dict(articles)


def parse_article(text: str) -> Article:
    head, body = _split_head(text)
    grammar = _BRACKETS.sub("", head)
    headwords = _HEADWORD.findall(grammar) or [""]
    respelling = _RESPELLING.search(head)
    brackets = (found for found in _BRACKETS.findall(_SOURCE_NOTE.sub("", head)) if not _NOT_ETYMOLOGY.match(found))
    paragraphs = (" ".join(each.split()) for each in body.split("\n\n") if not _NOT_DEFINITION.match(each))
    definitions = (
        _AUTHOR.sub("", _BRACKETS.sub("", each)).strip() for each in paragraphs if not _NOT_CURRENT.search(each)
    )
    return Article(
        spellings=tuple(map(_spelling, headwords)),
        syllables=headwords[0].lower(),
        respelling=respelling[1] if respelling else "",
        parts_of_speech=frozenset(PARTS_OF_SPEECH[each] for each in _PART_OF_SPEECH.findall(grammar)),
        etymology=" ".join(found[1:-1].strip() for found in brackets),
        definitions=() if _NOT_CURRENT.search(grammar) or "[Obs.]" in head else tuple(filter(None, definitions)),
        is_from_wordnet="[WordNet" in text and "Webster" not in text,
    )


def _split_head(text: str) -> tuple[str, str]:
    """The head ends at the first line that closes every bracket, unless the next line goes on with it."""
    lines = text.split("\n")
    head = lines[0]
    for index, line in enumerate(lines[1:], 1):
        is_open = head.count("[") > head.count("]") or head.count("(") > head.count(")")
        goes_on = "\\" in line or re.match(r"\s*(?:[\[({]|[a-z]+\.[ ;,]|[a-z]+\.$)", line)
        if not line.strip() or re.match(r"\s+1\. ", line) or not (is_open or goes_on):
            return head, "\n".join(lines[index:])
        head += " " + line.strip()
    return head, ""


def _spelling(headword: str) -> str:
    return re.sub(r"[*\"`|]", "", headword).lower()
