"""Known sources of lexicons, for the calibration study. The test never sees which one a lexicon came from."""

import hashlib
from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np
import torch

from renyi.lexicon.reading import read_lexicon
from renyi.measure.tree.words import sample_words
from renyi.models.forms import Forms
from renyi.models.loading import build_model
from renyi.models.ngram.counting import fit_ngram
from renyi.models.protocol import Model
from renyi.models.settings import NgramSettings
from renyi.streams import Stream

type Truth = Callable[[int, np.random.Generator], list[str]]
"""Draws that many forms."""


@cache
def find_truth(name: str) -> Truth:
    """One of the smooth truths that need no data."""
    if name == "trigram":
        english = read_lexicon("english-by-spelling")
        forms = Forms.encode(english.forms, english.phones)
        file = fit_ngram(forms, english.phones, NgramSettings(ngram_order=3), "kneser-ney")
        return from_model(build_model(file, torch.device("cpu")))
    return {
        "syllables": _syllable_grammar,
        "cv": _open_syllables,
        "tones": _tone_language,
        "roots": _roots_and_patterns,
        "affixes": _stems_and_affixes,
    }[name]


def from_model(model: Model, *, short: bool = False, gaps: float = 0) -> Truth:
    """`short` keeps the lengths of the shortest quarter of its words. A share `gaps` of all forms never occurs."""

    def draw(count: int, rng: np.random.Generator) -> list[str]:
        return sample_words(model, count, rng, batch_size=4096)[0].decode(model.phones)

    lengths = [form.count(" ") + 1 for form in draw(4000, Stream.CALIBRATION.rng(0, 0))]
    longest = np.quantile(lengths, 0.25) if short else np.inf

    def draw_allowed(count: int, rng: np.random.Generator) -> list[str]:
        forms: list[str] = []
        while len(forms) < count:
            drawn = draw(max(count, 500), rng)
            forms += [form for form in drawn if form.count(" ") < longest and _place(form) >= gaps]
        return forms[:count]

    return draw_allowed


def _place(form: str) -> float:
    """A fixed number between 0 and 1 that no sound pattern predicts."""
    return int.from_bytes(hashlib.blake2b(form.encode(), digest_size=4).digest()) / 2**32


def plant(
    truth: Truth, size: int, rng: np.random.Generator, *, refusal: float = 0, reuse: float = 0, reused: float = 1
) -> list[str]:
    """A lexicon in which a repeat is refused with probability `refusal`, and a share `reuse` copies other entries.

    Only the likeliest share `reused` of the entries is copied from, as a large sample of the truth ranks them.
    """
    drawn = size - round(reuse * size)
    forms: list[str] = []
    seen: set[str] = set()
    while len(forms) < drawn:
        for form in truth(drawn - len(forms), rng):
            if form not in seen or not refusal or rng.random() >= refusal:
                forms.append(form)
                seen.add(form)
    sources = forms
    if reused < 1:
        sources = sorted(forms, key=Counter(truth(30 * size, rng)).__getitem__)[-round(reused * drawn) :]
    return forms + [sources[index] for index in rng.integers(len(sources), size=size - drawn)]


def _zipf(options: str, count: int, rng: np.random.Generator, exponent: float = 1) -> np.ndarray:
    """Draws among comma-separated options, the earlier ones more often."""
    choices = np.array(options.split(","), dtype=object)
    weights = np.arange(1, len(choices) + 1) ** -float(exponent)
    return rng.choice(choices, count, p=weights / weights.sum())


def _join(*columns: np.ndarray) -> list[str]:
    return [" ".join(" ".join(pieces).split()) for pieces in zip(*columns, strict=True)]


def _words(syllable: Callable[[], list[str]], lengths: np.ndarray) -> list[str]:
    return _join(*(np.where(lengths > index, syllable(), "") for index in range(lengths.max())))


def _syllable_grammar(count: int, rng: np.random.Generator) -> list[str]:
    """One to three independent syllables, with clusters and codas."""

    def syllable() -> list[str]:
        onsets = _zipf("t,k,s,m,p,n,l,b,d,r,,g,f,h,w,v,j,s t,p r,t r,k l,b l,s p,g r,s k,f l,s t r", count, rng, 0.7)
        codas = _zipf(",n,t,l,s,k,r,m,p,n t,s t,m p,l d,r k", count, rng)
        return _join(onsets, _zipf("a,i,e,o,u,a i,a u,y", count, rng, 0.7), codas)

    return _words(syllable, rng.choice([1, 2, 3], count, p=[0.3, 0.5, 0.2]))


def _open_syllables(count: int, rng: np.random.Generator) -> list[str]:
    """A small inventory, open syllables, and a fifth of the words reduplicated, as in Polynesian languages."""

    def syllable() -> list[str]:
        return _join(_zipf("k,,l,h,m,p,n,ʔ,w", count, rng, 0.5), _zipf("a,i,o,u,e,aː,oː,uː", count, rng))

    words = _words(syllable, rng.choice([2, 3, 4], count, p=[0.3, 0.45, 0.25]))
    bases = _words(syllable, np.full(count, 2))
    return [f"{base} {base}" if rng.random() < 0.2 else word for word, base in zip(words, bases, strict=True)]


@cache
def _tone_syllables() -> tuple[np.ndarray, np.ndarray]:
    """Every syllable and its probability. A third of the onset–rime pairs are gaps, and onsets favour tones."""
    rng = np.random.default_rng(0)  # noqa: TID251  (this fixes the language, and draws nothing from it)
    onsets = "t,k,s,m,p,n,l,tʰ,kʰ,pʰ,ts,tsʰ,h,f,ŋ,j,w,".split(",")  # noqa: SIM905
    rimes = [f"{vowel} {coda}" for vowel in "aiueoyə" for coda in ("", "n", "ŋ", "i", "u", "m")]
    weights = np.outer(np.arange(1, len(onsets) + 1) ** -0.4, rng.lognormal(0, 0.6, len(rimes)))
    weights = (weights * (rng.random(weights.shape) > 1 / 3))[..., None] * rng.dirichlet([3] * 4, (len(onsets), 1))
    forms = [" ".join(f"{onset} {rime} {tone}".split()) for onset in onsets for rime in rimes for tone in "¹²³⁴"]
    return np.array(forms, dtype=object), weights.ravel() / weights.sum()


def _tone_language(count: int, rng: np.random.Generator) -> list[str]:
    forms, probabilities = _tone_syllables()
    return rng.choice(forms, count, p=probabilities).tolist()


def _roots_and_patterns(count: int, rng: np.random.Generator) -> list[str]:
    """Three consonants set in a vowel pattern, as in Semitic. The first two differ, and the last two often agree."""
    consonants = "r,l,m,b,n,ʕ,d,s,f,q,ħ,k,t,h,w,j,z,ʃ,x,ɣ,θ,ð"
    first, second, third, other = (_zipf(consonants, count, rng, 0.5) for _ in range(4))
    second = np.where(second == first, np.where(other == first, "ʔ", other), second)
    third = np.where(rng.random(count) < 0.15, second, third)
    patterns = (
        "{0} a {1} {2},{0} a {1} a {2} a,{0} aː {1} i {2},m a {0} {1} uː {2},"
        "{0} i {1} aː {2},{0} a {1} {1} a {2} a,t a {0} {1} iː {2},{0} u {1} {2}"
    )
    return list(map(str.format, _zipf(patterns, count, rng, 0.5), first, second, third))


def _stems_and_affixes(count: int, rng: np.random.Generator) -> list[str]:
    """Not i.i.d., but with no avoidance: stems are i.i.d., and each takes each affix at most once."""
    affixes = {"{}": 0.9, "{} e r": 0.5, "{} i n": 0.4, "u n {}": 0.3, "{} l i": 0.25, "r e {}": 0.2, "{} n e s": 0.15}
    stems = _syllable_grammar(count, rng)
    return [pattern.format(stem) for stem in stems for pattern, rate in affixes.items() if rng.random() < rate][:count]
