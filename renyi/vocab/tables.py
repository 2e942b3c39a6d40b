"""The study's outcomes, as the tables and files that are stored."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from renyi.runtime.runs import Files, to_parquet
from renyi.vocab.corpus import TEST, TRAIN, VALIDATION, Corpus
from renyi.vocab.geometry import BOTTOM_SHARES, frequent_words
from renyi.vocab.study import Trained
from renyi.vocab.vectors import Vectors, vectors_name

_JUDGED = ("agreed_share", "auc", "auc_of_vector", "auc_of_count")


def study_files(name: str, corpus: Corpus, models: Sequence[Trained], seeds: Sequence[int]) -> Files:
    counts = pd.DataFrame({"word": corpus.words, "count": corpus.counts})
    summary = recommend(pd.DataFrame([_summarise(corpus, model) for model in models]))
    tables = defaultdict(list, summary=[summary], counts=[counts], corpus=[pd.DataFrame([_describe(name, corpus)])])
    as_text, files = {default_model(summary), recommended_model(summary)}, {}
    for model in models:
        learned = model.judgement["probability"] if model.judgement else np.nan
        vectors = Vectors(counts[: model.size].assign(learned=learned), model.seeds[0]["vectors"].astype(np.float32))
        stem = vectors_name(model.architecture, model.size)
        tables[stem] = [vectors.table()]
        if (model.architecture, model.size) in as_text:
            files[f"{stem}.txt"] = vectors.word2vec()
        for table_name, table in _details(corpus, model, vectors, seeds):
            tables[table_name].append(table.assign(architecture=model.architecture, vocabulary_size=model.size))
    return files | {
        f"{each}.parquet": to_parquet(pd.concat(parts, ignore_index=True)) for each, parts in tables.items()
    }


def recommend(summary: pd.DataFrame) -> pd.DataFrame:
    """Marks each architecture's smallest vocabulary within one standard error of its best, on validation texts."""
    chosen = [_smallest_within_noise(rows).name for _, rows in summary.groupby("architecture")]
    return summary.assign(recommended=summary.index.isin(chosen))


def recommended_model(summary: pd.DataFrame) -> tuple[str, int]:
    """By the same rule, over all the architectures."""
    row = _smallest_within_noise(summary)
    return row.architecture, int(row.vocabulary_size)


def default_model(summary: pd.DataFrame) -> tuple[str, int]:
    improved = "improved" in summary.architecture.tolist()
    return "improved" if improved else summary.architecture.iloc[0], int(summary.vocabulary_size.max())


def _smallest_within_noise(rows: pd.DataFrame) -> pd.Series:
    best = rows.loc[rows.validation_accuracy.idxmax()]
    near = rows[rows.validation_accuracy >= best.validation_accuracy - best.validation_se]
    return near.sort_values(["vocabulary_size", "validation_accuracy"], ascending=[True, False]).iloc[0]


def _describe(name: str, corpus: Corpus) -> dict[str, Any]:
    shares = corpus.counts / corpus.counts.sum()
    parts = {"training_texts": TRAIN, "validation_texts": VALIDATION, "test_texts": TEST}
    return {
        "corpus": name,
        **{column: len(corpus.texts_in(part)) for column, part in parts.items()},
        "classes": corpus.labels.max() + 1,
        "tokens": corpus.counts.sum(),
        "words": len(corpus.counts),
        "frequent_words": frequent_words(corpus.counts),
        "shannon_bits": -shares @ np.log2(shares),
        "collision_bits": -math.log2(shares @ shares),
    }


def _summarise(corpus: Corpus, model: Trained) -> dict[str, Any]:
    seeds = _seeds_table(model)
    validation, texts = seeds.validation_accuracy.mean(), len(corpus.texts_in(VALIDATION))
    test_tokens = corpus.tokens[corpus.parts[corpus.owners] == TEST]
    return {
        "architecture": model.architecture,
        "vocabulary_size": model.size,
        **seeds.mean(),
        "accuracy_sd": seeds.accuracy.std(),
        "validation_se": math.hypot(
            math.sqrt(validation * (1 - validation) / texts), np.nan_to_num(seeds.validation_accuracy.sem())
        ),
        "coverage": corpus.counts[: model.size].sum() / corpus.counts.sum(),
        "test_coverage": np.count_nonzero(test_tokens < model.size) / max(len(test_tokens), 1),
        "frequency_floor": corpus.counts[model.size - 1],
        "embedding_bytes": int(model.seeds[0]["embedding_bytes"]),
        **{name: float(model.judgement[name]) if model.judgement else math.nan for name in _JUDGED},
    }


def _seeds_table(model: Trained) -> pd.DataFrame:
    names = ("accuracy", "epoch", "rare_neighbour_share")
    table = pd.DataFrame([{name: seed[name].item() for name in names} for seed in model.seeds])
    return table.assign(validation_accuracy=[seed["accuracies"][:, 1].max() for seed in model.seeds])


def _details(
    corpus: Corpus, model: Trained, vectors: Vectors, seeds: Sequence[int]
) -> Iterator[tuple[str, pd.DataFrame]]:
    targets = [corpus.words[target] for target in model.targets]
    groups = ["frequent", *(f"bottom {share:.0%}" for share in BOTTOM_SHARES)]
    yield "seeds", _seeds_table(model).assign(seed=seeds)
    for number, target in zip(model.targets, targets, strict=True):
        yield "neighbours", vectors.neighbours(number).assign(target=target)
    for seed, result in zip(seeds, model.seeds, strict=True):
        epochs, counts = np.arange(len(result["accuracies"])) + 1, result["neighbour_counts"]
        accuracies = pd.DataFrame(result["accuracies"], columns=["training_accuracy", "validation_accuracy"])
        yield "epochs", accuracies.assign(epoch=epochs, seed=seed)
        yield (
            "spread",
            pd.DataFrame(result["spreads"].T, columns=["at_start", "spread"]).assign(words=groups, seed=seed),
        )
        for target, own in zip(targets, counts.swapaxes(0, 1), strict=True):
            averages = {"mean_count": own.mean(axis=1), "median_count": np.median(own, axis=1)}
            at_floor = (own == corpus.counts[model.size - 1]).mean(axis=1)
            yield (
                "neighbour_counts",
                pd.DataFrame(averages).assign(at_floor=at_floor, target=target, epoch=epochs, seed=seed),
            )
