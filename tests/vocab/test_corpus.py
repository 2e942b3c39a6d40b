from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import renyi
from renyi import RenyiError, VocabSettings
from renyi.vocab.corpus import TEST, TRAIN, VALIDATION, Corpus
from renyi.vocab.reading import Labelled, read_corpus
from renyi.vocab.study import choose_sizes
from renyi.vocab.tokens import tokenise
from tests.support import TEXTS


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't <br />SEE it_2!", "don t br see it_2"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("Cafe\u0301 café", "café café"),
        ("می\u200cروم خانه", "می\u200cروم خانه"),
        ("我 喜欢 这部 电影", "我 喜欢 这部 电影"),
    ],
)
def test_words_in_any_script_that_separates_them(text, words):
    assert list(tokenise([text], tokenised=False)) == [words.split()]


def test_other_scripts_must_come_tokenised():
    with pytest.raises(RenyiError, match="--tokenised"):
        tokenise(["我非常喜欢这部电影，演员都很好。"] * 9, tokenised=False)
    assert list(tokenise(["A , b."], tokenised=True)) == [["A", ",", "b."]]


@given(st.lists(st.lists(st.sampled_from("abcdefg"), max_size=6), min_size=10, max_size=30))
def test_the_vocabulary_is_counted_without_the_test_texts(rows):
    texts = ["x y z", *map(" ".join, rows)]
    train = Labelled("", texts, [str(at % 2) for at in range(len(texts))])
    corpus = Corpus.of(train, Labelled("", ["new x x"], ["0"]), tokenised=False)
    assert dict(zip(corpus.words, corpus.counts, strict=True)) == Counter(" ".join(texts).split())
    assert (np.diff(corpus.counts) <= 0).all()
    spelled = np.array([*corpus.words, "?"])[corpus.tokens]
    assert [" ".join(text) for text in np.split(spelled, corpus.edges[1:-1])] == [*texts, "? x x"]
    assert corpus.texts_in(TEST).tolist() == [len(texts)]
    assert all(set(corpus.labels[corpus.texts_in(part)]) == {0, 1} for part in (TRAIN, VALIDATION))


@pytest.mark.skipif(not TEXTS.is_dir(), reason="set RENYI_TEXTS to a folder with imdb-train.parquet")
def test_imdb_has_the_studys_counts():
    halves = read_corpus(TEXTS / "imdb-train.parquet", TEXTS / "imdb-test.parquet", VocabSettings())
    corpus = Corpus.of(*halves, tokenised=False)
    counts = dict(zip(corpus.words, corpus.counts, strict=True))
    words = ["movie", "cinema", "theater", "man", "guy", "boy", "girl", "woman", "lady"]
    assert [counts[word] for word in words] == [44_047, 1_494, 828, 5_979, 3_036, 1_560, 2_854, 2_796, 848]
    assert (len(counts), corpus.counts.sum(), corpus.counts[5_999]) == (74_891, 6_056_873, 65)
    assert choose_sizes(len(counts), ()) == [74_891, 20_000, 10_000, 6_000]


def test_every_way_of_saving_a_corpus_reads_the_same(tmp_path):
    texts, labels = ['One, "two"\nthree', "é" * 200_000], ["neg", "pos"]
    table = pd.DataFrame({"Label": labels, "Text": texts})
    table.to_csv(tmp_path / "a.csv", sep=";", index=False, encoding="utf-8-sig", lineterminator="\r\n")
    table.to_parquet(tmp_path / "a.parquet")
    for half in "train", "test":
        for label, text in [*zip(labels, texts, strict=True), ("unsup", "unlabelled")]:
            (tmp_path / "imdb" / half / label).mkdir(parents=True)
            (tmp_path / "imdb" / half / label / "0_1.txt").write_text(text)
        (tmp_path / "imdb" / half / "urls_pos.txt").write_text("not a text")
    for source in table, *(tmp_path / name for name in ("a.csv", "a.parquet", "imdb/train", "imdb")):
        train, test = read_corpus(source, None, VocabSettings())
        assert train[1:] == (texts, labels)
    assert test[1:] == (texts, labels)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.assign(text=table.text.mask(table.index == 6, " ")), "row 7 has an empty text"),
        (lambda table: table.assign(label=table.label.mask(table.index > 1497)), "row 1499 has no label, as do 1 more"),
        (lambda table: table.assign(label="pos"), "two classes or more"),
        (lambda table: table.assign(label=table.label.mask(table.index == 0, "pso")), "have the label 'pso'"),
        (lambda table: table.assign(label=table.label.mask(table.index < 9, "Pos.")), "labels 'Pos.' and 'pos'"),
        (lambda table: table.drop(columns="label"), "--label-column"),
        (lambda table: table, "'goodq' is not in this vocabulary.*goodx"),
    ],
)
def test_a_mistake_is_explained_before_any_work(reviews, tmp_path, change, message):
    with pytest.raises(RenyiError, match=message):
        renyi.study_vocabulary(change(reviews), out=tmp_path / "out", settings=VocabSettings(target=["goodq"]))
    assert not (tmp_path / "out").exists()
