"""Small models whose words can all be listed, and answers for them that share no code with the product."""

import itertools
import math
import os
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

from renyi.measure.chance.census import BAND_EDGES, Census
from renyi.models.forms import Forms
from renyi.models.lstm.network import Network
from renyi.models.ngram.counting import fit_ngram
from renyi.models.settings import NgramSettings

PAPER = Path(os.environ.get("RENYI_PAPER", Path(__file__).parents[2] / "shared/data/paper"))
LEXICONS = Path(os.environ.get("RENYI_LEXICONS", Path(__file__).parents[2] / "shared/data/lexicons"))
TEXTS = Path(os.environ.get("RENYI_TEXTS", Path(__file__).parents[2] / "shared/data/text"))
CASES = Path(os.environ.get("RENYI_CASES", Path(__file__).parents[2] / "shared/data/cases/verdict"))
needs_paper = pytest.mark.skipif(
    not PAPER.is_dir(), reason="set RENYI_PAPER to a clone of rycolab/homophony-as-renyi-entropy"
)


def checkpoint(language, kind):
    return PAPER / f"checkpoint/celex/{language}/mono/pos_keep/{kind}/model.tch"


def invented_forms(count, seed=0):
    """One to three syllables, from a skewed inventory, so that some forms repeat."""
    rng = np.random.default_rng(seed)

    def pick(options):
        weights = 1 / np.arange(1, len(options) + 1)
        return options[rng.choice(len(options), p=weights / weights.sum())]

    def syllable():
        return f"{pick(['t', 'k', 'm', 's', 't͡ʃ', 'p l'])} {pick(['a', 'i', 'é', 'uː'])}{pick(['', ' n'])}"

    return [" ".join(syllable() for _ in range(pick([2, 1, 3]))) for _ in range(count)]


def write_lexicon(path, forms):
    rows = "".join(f"w{index}\t{form}\n" for index, form in enumerate(forms))
    path.write_text(f"word\tpronunciation\n{rows}", encoding="utf-8")
    return path


def ngram_of(forms, order, smoothing, kind="ngram"):
    phones = tuple(sorted(set(" ".join(forms).split())))
    return fit_ngram(Forms.encode(forms, phones), phones, NgramSettings(ngram_order=order, smoothing=smoothing), kind)


class CountingNgram:
    """The Laplace n-gram as a textbook writes it."""

    def __init__(self, forms, order, smoothing):
        self.order, self.smoothing = order, smoothing
        self.phones = sorted(set(" ".join(forms).split()))
        self.counts = defaultdict(Counter)
        for word in map(str.split, forms):
            for position, symbol in enumerate([*word, None]):
                self.counts[self.context(word[:position])][symbol] += 1

    def context(self, prefix):
        return tuple((["<s>"] * self.order + list(prefix))[len(prefix) + 1 :])

    def next(self, prefix):
        counts = self.counts.get(self.context(prefix), Counter())
        weights = {symbol: counts[symbol] + self.smoothing for symbol in self.phones + [None] * bool(prefix)}
        return {symbol: weight / sum(weights.values()) for symbol, weight in weights.items() if weight}

    def probability(self, form):
        word = form.split()
        return math.prod(self.next(word[:index]).get(symbol, 0) for index, symbol in enumerate([*word, None]))

    def all_words(self, prefix=(), mass=1.0):
        words = {}
        for symbol, p in self.next(prefix).items():
            words |= self.all_words((*prefix, symbol), mass * p) if symbol else {" ".join(prefix): mass * p}
        return words


class CountingKneserNey(CountingNgram):
    """Interpolated Kneser–Ney by its recursive definition, with one start symbol."""

    def __init__(self, forms, order):
        self.order, self.phones = order, sorted(set(" ".join(forms).split()))
        raw = Counter(
            word[start : start + length]
            for word in [("<s>", *form.split(), None) for form in forms]
            for length in range(1, order + 1)
            for start in range(length == 1, len(word) - length + 1)
        )
        continuations = Counter(gram[1:] for gram in raw)
        self.counts = {
            gram: raw[gram] if len(gram) == order or gram[0] == "<s>" else continuations[gram] for gram in raw
        }

    def smoothed(self, context, symbol):
        shorter = self.smoothed(context[1:], symbol) if context else 1 / (len(self.phones) + 1)
        peers = [count for gram, count in self.counts.items() if len(gram) == len(context) + 1]
        discount = peers.count(1) / (peers.count(1) + 2 * peers.count(2)) if 1 in peers else 0.5
        seen = {gram[-1]: count for gram, count in self.counts.items() if gram[:-1] == context}
        if not seen:
            return shorter
        return (max(seen.get(symbol, 0) - discount, 0) + discount * len(seen) * shorter) / sum(seen.values())

    def next(self, prefix):
        context = ("<s>", *prefix)[max(len(prefix) + 2 - self.order, 0) :]
        weights = {symbol: self.smoothed(context, symbol) for symbol in self.phones + [None] * bool(prefix)}
        return {symbol: weight / sum(weights.values()) for symbol, weight in weights.items()}


@cache
def finite_ngram():
    """An unsmoothed trigram over phones that only come in alphabetical order, and all of its words."""
    rng = np.random.default_rng(1)
    forms = [
        " ".join(sorted(rng.choice(list("abcdefghijklmn"), rng.integers(1, 8), replace=False))) for _ in range(907)
    ]
    return ngram_of(forms, 3, 0), CountingNgram(forms, 3, 0).all_words()


def random_network(seed, phones="abcd", **sizes):
    torch.manual_seed(seed)
    network = Network(tuple(phones), **{"layers": 2, "hidden_size": 20, "embedding_size": 6} | sizes)
    with torch.no_grad():
        for parameter in network.parameters():
            parameter.normal_(0, 0.45)
    return network.eval().requires_grad_(False)


def network_probabilities(network, forms):
    """By `torch.nn.LSTM` in float64, each word from its start. The forms must be of one length."""
    network = Network.from_file(network.to_file()).double().requires_grad_(False)
    symbols = torch.tensor([[1 + network.phones.index(phone) for phone in form.split()] for form in forms]).T
    start, end = torch.full((1, len(forms)), len(network.phones) + 1), torch.zeros(1, len(forms), dtype=torch.int64)
    logits = network.logits(network.lstm(network.embedding(torch.cat([start, symbols])))[0])
    logits[0, :, 0] = -math.inf
    return logits.softmax(-1).gather(2, torch.cat([symbols, end])[..., None]).prod(dim=0)[:, 0].numpy()


@cache
def finite_lstm():
    """A random LSTM with one unit rewired to count phones and end every word at seven, and all of its words."""
    network, longest = random_network(3), 7
    lstm, gates_of_unit = network.lstm, slice(0, None, network.lstm.hidden_size)
    for weight in (lstm.weight_ih_l1, lstm.weight_hh_l1, lstm.bias_hh_l1):
        weight[gates_of_unit] = 0
    lstm.bias_ih_l1[gates_of_unit] = torch.tensor([50, 50, math.atanh(0.1), 50])  # its output is tanh(steps / 10)
    network.head.weight[0] = 0
    network.head.weight[0, 0], network.head.bias[0] = 3000, -3000 * math.tanh((longest + 0.5) / 10)
    network.embedding.weight[:, 0] = 0
    network.embedding.weight[0, 0] = 1
    words = {}
    for length in range(1, longest + 1):
        forms = [" ".join(word) for word in itertools.product(network.phones, repeat=length)]
        words |= zip(forms, network_probabilities(network, forms).tolist(), strict=True)
    return network.to_file(), words


def census(gap, pairs=10**6, improbable=600):
    """Of 7,000 entries, with no roughness, and with all of its pairs among the likeliest forms."""
    first, *_, last = np.eye(len(BAND_EDGES) + 1, dtype=int)
    entries = improbable * first + (7000 - improbable) * last
    return Census(
        np.array(gap), entries, last, pairs * last, first + pairs * last, beginnings=last, expected_beginnings=last
    )


def true_entropy(words, order):
    p = np.array(list(words.values()))
    if order == 1:
        return -math.fsum(p * np.log2(p))
    return (math.log2(math.fsum((p / p.max()) ** order)) + order * math.log2(p.max())) / (1 - order)


def pair_moments(size, s2, s3):
    """The mean and variance of the number of pairs among `size` i.i.d. words."""
    possible = math.comb(size, 2)
    return possible * s2, possible * (s2 - s2**2) + size * (size - 1) * (size - 2) * (s3 - s2**2)


SYNONYMS = [[f"{stem}{ending}" for ending in "xyz"] for stem in ("good", "poor", "dull", "film", "cast", "plot")]


def invented_reviews():
    """Three classes, each with synonyms of its own. Each set of synonyms keeps its own company, amid noise."""
    rng = np.random.default_rng(0)
    noise = 1 / np.arange(1, 4001) ** 1.1

    def text(label):
        phrases = []
        for topic in label, rng.integers(3, 6):
            phrases += [f"w{word}" for word in rng.choice(4000, 10, p=noise / noise.sum())]
            phrases += [f"a{topic}{rng.integers(4)}", rng.choice(SYNONYMS[topic]), f"b{topic}{rng.integers(4)}"]
        return " ".join(phrases).capitalize() + "."

    labels = rng.integers(3, size=1500)
    return pd.DataFrame({"text": map(text, labels), "label": np.array(["pos", "neg", "meh"])[labels]})
