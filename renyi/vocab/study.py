"""The study in shards: one for each architecture, vocabulary size and seed."""

import difflib
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from renyi.errors import RenyiError
from renyi.runtime.plans import Plan, compute, each
from renyi.runtime.shard import Arrays, Context, Shard
from renyi.streams import Stream
from renyi.vocab import geometry
from renyi.vocab.classifiers import Classifier
from renyi.vocab.corpus import TEST, TRAIN, VALIDATION, Corpus
from renyi.vocab.learned import judge
from renyi.vocab.settings import Architecture, VocabSettings
from renyi.vocab.tokens import fold

_SIZES = (20_000, 10_000, 6_000)
_TARGETS = ("movie", "cinema", "theater", "man", "guy", "boy", "girl", "woman", "lady")


class Trained(NamedTuple):
    architecture: Architecture
    size: int
    targets: np.ndarray
    """Those that are in this vocabulary."""
    seeds: list[Arrays]
    judgement: Arrays | None


def choose_sizes(words: int, asked: Sequence[int]) -> list[int]:
    """The full vocabulary first. The default sizes shrink until the largest is at most half of it."""
    scale = min(words / 2 / max(_SIZES), 1)
    sizes = asked or [max(int(float(f"{size * scale:.2g}")), 2) for size in _SIZES]
    return sorted({words, *(min(size, words) for size in sizes)}, reverse=True)


def choose_targets(corpus: Corpus, settings: VocabSettings) -> np.ndarray:
    number_of = {word: number for number, word in enumerate(corpus.words)}
    if settings.target:
        found = (find_word(word, number_of, tokenised=settings.tokenised) for word in settings.target)
        return np.array(list(dict.fromkeys(found)))
    if number_of.keys() >= set(_TARGETS):
        return np.array([number_of[word] for word in _TARGETS])
    frequent = geometry.frequent_words(corpus.counts)
    return np.unique(np.geomspace(frequent / 20, frequent / 2, 6).astype(int))


def find_word(word: str, number_of: dict[str, int], *, tokenised: bool) -> int:
    if (folded := fold(word.strip(), tokenised=tokenised)) not in number_of:
        similar = difflib.get_close_matches(folded, number_of)
        hint = f"It has {', '.join(similar)}." if similar else "Give one word, as the texts spell it."
        raise RenyiError(f"The word {word!r} is not in this vocabulary of {len(number_of):,}. {hint}")
    return number_of[folded]


def train_all(corpus: Corpus, targets: np.ndarray, settings: VocabSettings) -> Plan[list[Trained]]:
    asset, sizes = corpus.asset, choose_sizes(len(corpus.counts), settings.size)

    def train_seeds(architecture: Architecture, size: int) -> Plan[Trained]:
        name, own = f"{architecture}, {size:,} words", targets[targets < size]
        work = partial(
            _train,
            architecture=architecture,
            size=size,
            dimensions=settings.dimensions,
            epochs=settings.epochs,
            targets=own,
        )
        seeds = yield from compute(name, (Shard(partial(work, seed=seed), asset) for seed in settings.seed))
        shards = [Shard(partial(_judge, seeds=[seed["vectors"] for seed in seeds]), asset)] if len(seeds) > 1 else []
        judged = yield from compute(f"{name}: which vectors were learned", shards)
        return Trained(architecture, size, own, seeds, next(iter(judged), None))

    return each(
        train_seeds(architecture, size)
        for architecture in settings.architecture
        for size in (sizes[:1] if architecture == "improved" else sizes)
    )


def _train(
    context: Context[Corpus],
    architecture: Architecture,
    size: int,
    dimensions: int,
    epochs: int,
    targets: np.ndarray,
    seed: int,
) -> Arrays:
    """The test texts are read once, with the weights of the best validation epoch."""
    corpus, rng = context.asset, Stream.CLASSIFIER.rng(seed)
    model = Classifier.start(corpus, architecture, size, dimensions, rng)
    at_start, accuracies, neighbour_counts, best = geometry.spreads(model.vectors, corpus.counts), [], [], -1.0
    for epoch in range(1, epochs + 1):
        accuracies.append((model.learn(rng.permutation(corpus.texts_in(TRAIN))), model.accuracy(VALIDATION)))
        neighbour_counts.append(corpus.counts[geometry.nearest(model.vectors, targets)[1]])
        if accuracies[-1][1] > best:
            best, kept_epoch, kept = accuracies[-1][1], epoch, [weights.copy() for weights in model.weights]
        context.report(f"epoch {epoch} of {epochs}")
    for weights, saved in zip(model.weights, kept, strict=True):
        weights[:] = saved
    return {
        "accuracies": np.array(accuracies),
        "neighbour_counts": np.array(neighbour_counts),
        "epoch": np.array(kept_epoch),
        "accuracy": np.array(model.accuracy(TEST)),
        "rare_neighbour_share": np.array(geometry.rare_neighbour_share(model.vectors, corpus.counts)),
        "spreads": np.array([at_start, geometry.spreads(model.vectors, corpus.counts)]),
        "embedding_bytes": np.array(model.weights[0].nbytes),
        "vectors": model.vectors.astype(np.float16),
    }


def _judge(context: Context[Corpus], seeds: list[np.ndarray]) -> Arrays:
    judgement = judge([vectors.astype(np.float32) for vectors in seeds], context.asset.counts)
    return {name: np.array(value) for name, value in judgement._asdict().items()}
