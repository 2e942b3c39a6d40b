"""Scores a stored vocabulary study's vectors on WordSim-353, and times an epoch beside fastText's.

    python -m jobs.benchmarks.vocab RESULTS --corpus imdb-train.parquet --ratings wordsim353.tsv

The timing needs the package fasttext-numpy2.
"""

import importlib
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cyclopts
import numpy as np
import pandas as pd
from scipy import stats

from renyi.runtime.worker import one_thread
from renyi.vocab.classifiers import Classifier
from renyi.vocab.corpus import TEST, Corpus
from renyi.vocab.geometry import unit_rows
from renyi.vocab.reading import read_corpus
from renyi.vocab.settings import CorpusSettings
from renyi.vocab.tokens import tokenise
from renyi.vocab.vectors import Vectors

EPOCHS, DIMENSIONS = 15, 64


def score_vectors(results: Path, ratings: Path) -> None:
    rated = pd.read_csv(ratings, sep="\t", comment="#", names=["first", "second", "rating"])
    for path in sorted(results.glob("vectors/*.parquet")):
        vectors = Vectors.from_table(pd.read_parquet(path))
        first, second = (
            pd.Index(vectors.words.word).get_indexer(rated[each].str.lower()) for each in ("first", "second")
        )
        known, units = (first >= 0) & (second >= 0), unit_rows(vectors.values)
        correlation = stats.spearmanr((units[first] * units[second]).sum(axis=1)[known], rated.rating[known]).statistic
        print(f"{path.stem}: Spearman {correlation:.3f} on {known.sum()} of {len(rated)} pairs")


def time_fasttext(path: str, epochs: int) -> float:
    fasttext, started = importlib.import_module("fasttext"), time.perf_counter()
    fasttext.train_supervised(path, epoch=epochs, dim=DIMENSIONS, thread=1, verbose=0)
    return time.perf_counter() - started


def time_epochs(path: Path) -> None:
    """Both learn from every text, with the full vocabulary, on one thread. Neither's set-up is counted."""
    texts, _ = read_corpus(path, None, CorpusSettings())
    corpus, rng = Corpus.of(texts, texts._replace(texts=[], labels=[]), tokenised=False), np.random.default_rng(0)
    model, training = Classifier.start(corpus, "mean", len(corpus.counts), DIMENSIONS, rng), corpus.parts != TEST
    model.learn(np.array([0]))
    started = time.perf_counter()
    for _ in range(EPOCHS):
        model.learn(rng.permutation(np.flatnonzero(training)))
    print(f"Mean pooling: {(time.perf_counter() - started) / EPOCHS:.3f} s an epoch")

    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        for label, words in zip(texts.labels, tokenise(texts.texts, tokenised=False), strict=True):
            print(f"__label__{label}", *words, file=file)
        file.flush()
        # A process for each, since a second training in one can fail with NaN.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            seconds = list(pool.map(time_fasttext, [file.name] * 2, [1, 1 + EPOCHS]))
    print(f"fastText: {(seconds[1] - seconds[0]) / EPOCHS:.3f} s an epoch")


def main(results: Path, *, corpus: Path, ratings: Path) -> None:
    """Run the benchmark."""
    score_vectors(results, ratings)
    with one_thread():
        time_epochs(corpus)


if __name__ == "__main__":
    cyclopts.run(main)
