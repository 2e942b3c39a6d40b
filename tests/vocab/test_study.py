import json
import math
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import renyi
from renyi import Execution, NeighbourSettings, RenyiError, VocabSettings
from renyi.cli.main import main
from renyi.vocab.tables import recommend, recommended_model
from tests.support import SYNONYMS


@pytest.fixture(scope="module")
def out(reviews, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vocab")
    reviews[:1200].to_csv(folder / "train.csv"), reviews[1200:].to_csv(folder / "test.csv")
    flags = "--size 200 --epochs 4 --dimensions 16 --target GoodX --target w900 --workers 0"
    paths = [folder / "train.csv", "--test", folder / "test.csv", "--out", folder / "out"]
    assert main(["vocab", *map(str, paths), *flags.split()]) == 0
    return folder / "out"


def test_the_summary_agrees_with_plain_counts(out, reviews):
    results, counts = renyi.load(out), Counter(re.findall(r"\w+", " ".join(reviews.text[:1200]).lower()))
    summary, shares = results.summary, np.array(sorted(counts.values(), reverse=True)) / counts.total()
    assert summary.equals(pd.read_parquet(out / "summary.parquet"))
    assert summary.vocabulary_size.tolist() == [len(counts), 200] * 3 + [len(counts)]
    assert (summary.accuracy > 0.95).all()
    assert summary.coverage[1] == pytest.approx(shares[:200].sum())
    assert summary.frequency_floor[1] == counts.most_common()[199][1]
    assert summary.embedding_bytes[1] == 201 * 16 * 4
    assert results.corpus.collision_bits[0] == pytest.approx(-math.log2(sum(shares**2)))
    assert results.corpus.shannon_bits[0] == pytest.approx(-sum(shares * np.log2(shares)))
    assert results.spread.query("architecture == 'mean'").at_start.mean() == pytest.approx(0.05 / 3**0.5, rel=0.03)
    best = results.epochs.loc[
        results.epochs.groupby(["architecture", "vocabulary_size", "seed"], sort=False).validation_accuracy.idxmax()
    ]
    assert best.epoch.tolist() == results.seeds.epoch.tolist()
    assert "Keep 200 of" in (out / "report.html").read_text()
    assert "goodx" not in results.report(words=False)["report.html"].decode()


def test_the_improved_vectors_find_every_planted_synonym(out):
    for first, *others in SYNONYMS:
        assert set(renyi.neighbours(out, first, settings=NeighbourSettings(count=12)).word) >= set(others)


def test_the_text_vectors_give_the_commands_neighbours(out, capsys):
    [path] = out.glob("vectors/improved-*.txt")
    header, *lines = path.read_text().splitlines()
    words, values = [line.split()[0] for line in lines], np.array([line.split()[1:] for line in lines], float)
    assert header == f"{len(words)} 48"
    cosines = values @ values[words.index("filmx")] / np.linalg.norm(values, axis=1)
    assert main(["neighbours", str(out), "filmx", "--count", "3", "--json"]) == 0
    assert [each["word"] for each in json.loads(capsys.readouterr().out)] == [
        words[at] for at in np.argsort(-cosines)[1:4]
    ]


def test_the_filter_leaves_out_unlearned_neighbours(out):
    plain, filtered = (
        renyi.neighbours(out, "w1", settings=NeighbourSettings(architecture="mean", count=300, learned=flag))
        for flag in (False, True)
    )
    assert (plain.learned < 0.5).any()
    assert (filtered.learned > 0.5).all()
    with pytest.raises(RenyiError, match="no such vectors"):
        renyi.neighbours(out, "w1", settings=NeighbourSettings(size=7))


def test_the_recommendation_rests_on_validation_texts():
    summary = pd.DataFrame({
        "architecture": ["mean"] * 3 + ["cnn"],
        "vocabulary_size": [900, 90, 9, 9],
        "validation_accuracy": [0.9, 0.895, 0.88, 0.7],
        "validation_se": 0.01,
        "accuracy": [0.5, 0.5, 0.99, 0.99],
    })  # fmt: skip
    assert recommend(summary).recommended.tolist() == [False, True, False, True]
    assert recommended_model(summary) == ("mean", 90)


def test_the_smallest_study_works(tmp_path):
    table = pd.DataFrame({"text": ["a b", "c", "?!"] * 5, "label": [0, 1, 1] * 5})
    settings = VocabSettings(seed=[0], epochs=1)
    results = renyi.study_vocabulary(table, out=tmp_path, settings=settings, execution=Execution(workers=0))
    assert results.summary.accuracy.between(0, 1).all()
    assert np.isfinite(renyi.neighbours(tmp_path, "a").cosine).all()
    with pytest.raises(RenyiError, match="at least two seeds"):
        renyi.neighbours(tmp_path, "a", settings=NeighbourSettings(learned=True))
