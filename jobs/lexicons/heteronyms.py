"""Gives homonyms that are spelled alike but pronounced apart (bass, lead, tear) their own forms."""

import re

from jobs.lexicons.cmudict import Pronunciation
from jobs.lexicons.gcide import Article

# Webster's vowels, and what they can be in CMUdict.
VOWELS = {
    "[=a]": "EY EH",
    "[^a]": "EH",
    "[a^]": "AE EH",
    "[.a]": "AE AA",
    "[aum]": "AA",
    "[add]": "AO AA",
    "[=e]": "IY IH",
    "[e^]": "EH",
    "[~e]": "ER",
    "[imac]": "AY",
    "[i^]": "IH",
    "[=o]": "OW AO",
    "[o^]": "AA AO",
    "[^o]": "AO",
    "[=oo]": "UW UH",
    "[oo^]": "UH",
    "[=u]": "UW UH",
    "[u^]": "AH",
    "[^u]": "ER",
    "[.u]": "UH",
    "ou": "AW",
    "oi": "OY",
}
_VOWEL = re.compile("|".join(map(re.escape, VOWELS)))
_ACCENT_VARIANTS = [{"AA", "AO"}, {"AA", "AE"}, {"AE", "EH"}, {"AH", "ER"}, {"IH", "IY"}]
_REPETITION = re.compile(r"[Pp]ref\. re- \+ [a-z]+[.,]")  # re-count, as against recount


def choose_pronunciations(articles: list[Article], variants: list[Pronunciation]) -> list[Pronunciation | None]:
    """One for each homonym's first article, or None where CMUdict has only its namesakes'."""
    chosen = [_best_fit(article, variants) for article in articles]
    are_accented_apart = len({_stressed_syllable(article) for article in articles}) > 1
    unclaimed = [variant for variant in variants if all(_contrast(variant, each) for each in chosen if each)]
    for index, (article, pronunciation) in enumerate(zip(articles, chosen, strict=True)):
        if pronunciation and are_accented_apart and pronunciation.stressed_syllable != _stressed_syllable(article):
            chosen[index] = None
        elif unclaimed and not article.respelling and pronunciation in chosen[:index]:
            chosen[index] = unclaimed.pop(0)  # GCIDE respells neither "sow", but CMUdict has two vowels for it
    return chosen


def _best_fit(article: Article, variants: list[Pronunciation]) -> Pronunciation | None:
    vowels = _stressed_vowels(article.respelling)
    fitting = [variant for vowel in vowels for variant in variants if variant.stressed_vowel == vowel]
    if vowels and not fitting:
        return None
    if not fitting or not any(_contrast(fitting[0], variant) for variant in variants):
        fitting = variants
    if _REPETITION.match(article.etymology):
        fitting = [variant for variant in fitting if variant.form.startswith("R IY")]
    return min(fitting, key=lambda variant: variant.stressed_syllable != _stressed_syllable(article), default=None)


def _contrast(first: Pronunciation, second: Pronunciation) -> bool:
    """Whether their stressed vowels differ by more than a speaker's accent."""
    vowels = {first.stressed_vowel, second.stressed_vowel}
    return len(vowels) > 1 and vowels not in _ACCENT_VARIANTS


def _stressed_syllable(article: Article) -> int:
    return len(re.findall(r"[*`]", article.syllables.partition('"')[0]))


def _stressed_vowels(respelling: str) -> list[str]:
    """Of each pronunciation that the respelling allows."""
    vowels = []
    for alternative in re.split(r" or |[,;] ", respelling):
        stressed = re.split(r"[*`]", re.split(r'(?<!\[)"', alternative)[0])[-1]
        if not alternative.startswith("-") and (vowel := _VOWEL.search(stressed)):  # "-er" respells an ending
            vowels += VOWELS[vowel[0]].split()
    return vowels
