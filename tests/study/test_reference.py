"""The authors' released models, against values measured with their own code and with separate prototypes."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import renyi
from renyi.measure.entropy.rounding import EXACT
from renyi.models.authors import read_scored_words
from renyi.study import enumerating
from renyi.study.settings import EntropySettings, NullSettings, ReplicateSettings
from tests.support import PAPER, checkpoint, needs_paper, pair_moments

pytestmark = needs_paper

ENTRIES = {"eng": 7212, "deu": 6485, "nld": 9803}
# prefixes, words, ξ, eq. 6, Theorem 3.1's bound, lower, upper
LSTM_AT_1E_6 = {
    "eng": (183_553, 82_856, 0.637461255, 14.769980921, 0.014539385, 14.764342537, 14.769009225),
    "deu": (255_379, 96_427, 0.577319081, 15.879329375, 0.036296687, 15.864587576, 15.876868560),
    "nld": (185_942, 88_234, 0.711889712, 15.159146862, 0.015129065, 15.152926347, 15.157868764),
}
# prefixes, words, eq. 6, Theorem 3.1's bound, upper, width, the paper's H₁
LSTM_AT_1E_8 = {
    "eng": (7_195_423, 4_046_148, 14.767477, 5.12e-5, 14.767474, 1.66e-5, 26.460),
    "deu": (10_546_906, 4_452_318, 15.873706, 1.49e-4, 15.873694, 5.04e-5, 27.740),
    "nld": (6_401_370, 3_185_194, 15.156514, 5.38e-5, 15.156509, 1.80e-5, 26.808),
}
LSTM_S3 = {"eng": 5.092414e-9, "deu": 1.510375e-9, "nld": 2.512478e-9}
LSTM_SHANNON = {"eng": 19.20, "deu": 20.74, "nld": 18.65}
# H₂, H₃, Shannon entropy, mean length, test bits
NGRAM = {
    "eng": (13.8946018214, 13.38823627, 104.141727, 20.47, 27.9868),
    "deu": (14.2700196661, 13.57537762, 116.159663, 23.20, 29.1328),
    "nld": (14.0656133725, 13.60499603, 84.187256, 17.35, 25.9820),
}
# train and test bits
THEIR_SCORING = {
    ("eng", "lstm"): (18.7474, 19.8925),
    ("deu", "lstm"): (20.2594, 21.3523),
    ("nld", "lstm"): (18.3689, 18.9420),
    ("eng", "ngram"): (13.6069, 28.0962),
    ("deu", "ngram"): (14.0784, 29.2548),
    ("nld", "ngram"): (13.8903, 26.0761),
}

each_language = pytest.mark.parametrize("language", ENTRIES)


def entropy(language, kind, here, **settings):
    return renyi.entropy(checkpoint(language, kind), settings=EntropySettings(**settings), execution=here)


@each_language
def test_lstm_at_1e_6(language, here):
    result = entropy(language, "lstm", here, delta=1e-6)
    coarse = result.ladder[-1]
    prefixes, words, mass, truncated, bound, lower, upper = LSTM_AT_1E_6[language]
    assert (coarse.delta, coarse.prefixes, coarse.words) == (
        1e-6,
        pytest.approx(prefixes, abs=2),
        pytest.approx(words, abs=2),
    )
    assert coarse.mass == pytest.approx(mass, abs=3e-6)
    assert (coarse.truncated, coarse.theorem_bound) == pytest.approx((truncated, bound), abs=2e-7)
    assert lower - coarse.rounding <= coarse.lower <= lower + 1e-9
    assert upper - 1e-9 <= coarse.upper <= upper + coarse.rounding
    assert result.shannon == pytest.approx(LSTM_SHANNON[language], abs=3.5 * result.shannon_se)
    assert result.shannon_se <= 0.02


@pytest.mark.parametrize("language", ["eng", *(pytest.param(code, marks=pytest.mark.slow) for code in ("deu", "nld"))])
def test_lstm_at_1e_8(language, here):
    fine = entropy(language, "lstm", here, delta=1e-8).ladder[-1]
    prefixes, words, truncated, bound, upper, width, reached = LSTM_AT_1E_8[language]
    assert (fine.prefixes, fine.words) == pytest.approx((prefixes, words), rel=1e-5)
    assert (fine.truncated, fine.upper) == pytest.approx((truncated, upper), abs=1.5e-6)
    assert (fine.theorem_bound, fine.width - fine.rounding) == pytest.approx((bound, width), rel=5e-3)
    assert fine.rounding < fine.width / 10
    assert fine.mean_reached_surprisal == pytest.approx(reached, abs=1e-3)


def test_the_interval_contains_the_float64_interval(here, monkeypatch):
    delta = 1e-10 if here.device == "cuda" else 5e-7  # on a GPU, deep enough for float16
    mixed = entropy("eng", "lstm", here, delta=delta).ladder
    monkeypatch.setattr(enumerating, "assign_tiers", lambda *_: [EXACT])
    exact = entropy("eng", "lstm", here, delta=delta).ladder
    assert exact[-1].rounding < 1e-11 < mixed[-1].rounding < mixed[-1].width / 10
    for ours, theirs in zip(mixed, exact, strict=True):
        assert ours.lower - 1e-14 <= theirs.lower < theirs.upper <= ours.upper + 1e-14


@each_language
def test_lstm_third_order(language, here):
    result = entropy(language, "lstm", here, order=3, tolerance=1e-6)
    assert 2 ** (-2 * result.upper) == pytest.approx(LSTM_S3[language], rel=2e-6)


@each_language
def test_ngram_exact_values(language, here):
    h2, h3, shannon, mean_length, _ = NGRAM[language]
    result = entropy(language, "ngram", here, delta=1e-7)
    assert result.exact
    assert result.lower == result.upper == pytest.approx(h2, abs=1e-9)
    assert result.ladder[-1].lower <= h2 <= result.ladder[-1].upper
    assert (result.shannon, result.mean_length) == (
        pytest.approx(shannon, abs=1e-6),
        pytest.approx(mean_length, abs=5e-3),
    )
    assert entropy(language, "ngram", here, order=3).upper == pytest.approx(h3, abs=1e-8)


@pytest.mark.parametrize(("language", "kind"), THEIR_SCORING)
def test_the_null_agrees_with_the_authors_draws_and_the_moments(language, kind, here):
    path, size = checkpoint(language, kind), ENTRIES[language]
    table = renyi.null(path, settings=NullSettings(size=size, lexicons=2000), execution=here)
    theirs = pickle.loads(path.with_name("samples.pckl").read_bytes())["renyis"]
    assert stats.ks_2samp(table.sample_entropy.round(9), theirs.round(9)).pvalue > 1e-3
    if kind == "lstm":
        mean, variance = pair_moments(size, 2 ** -LSTM_AT_1E_8[language][4], LSTM_S3[language])
    else:
        mean, variance = pair_moments(size, 2 ** -NGRAM[language][0], 2 ** (-2 * NGRAM[language][1]))
    assert table.pairs.mean() == pytest.approx(mean, abs=4 * np.sqrt(variance / 2000))
    assert table.pairs.var() == pytest.approx(variance, rel=4 * np.sqrt(2 / 2000))


@pytest.mark.parametrize(("language", "kind"), THEIR_SCORING)
def test_each_word_scores_as_the_authors_had_it_but_for_renormalising(language, kind, here):
    path = checkpoint(language, kind)
    theirs = read_scored_words(path.with_name("losses.pckl"))
    means = [np.mean(list(theirs[split].values())) for split in ("train", "test")]
    assert means == pytest.approx(THEIR_SCORING[language, kind], abs=1e-4)
    ours = renyi.score(path, list(theirs["test"]), execution=here).surprisal_bits
    gain = np.array(list(theirs["test"].values())) - ours
    assert gain.min() > -1e-4
    if kind == "lstm":
        assert gain.mean() < 0.01
    else:
        assert ours.mean() == pytest.approx(NGRAM[language][4], abs=1e-4)


def test_the_default_lstm_predicts_the_authors_test_sets_better_than_theirs(tmp_path, here):
    gains = []
    for language in ENTRIES:
        splits = read_scored_words(checkpoint(language, "lstm").with_name("losses.pckl"))
        rows = [(form, form, split) for split, forms in splits.items() for form in forms]
        pd.DataFrame(rows, columns=["word", "pronunciation", "split"]).to_parquet(tmp_path / "words.parquet")
        fit = renyi.train(tmp_path / "words.parquet", out=tmp_path / language, execution=here)
        gains.append(THEIR_SCORING[language, "lstm"][1] - fit.test_bits)
    assert np.mean(gains) > 0.35  # docs/models.md has the figure, which moves by about 0.02 with the seed and device


def test_replicate_has_all_six_models(here):
    table = renyi.replicate(PAPER, settings=ReplicateSettings(delta=1e-6, lexicons=500), execution=here)
    assert len(table) == 6
    assert table.h2_upper.to_numpy() == pytest.approx(table.published_h2, abs=0.01)
    assert table.null_mean.to_numpy() == pytest.approx(table.published_null_mean, abs=0.025)
    assert table.train_bits.to_numpy() == pytest.approx(table.published_train_bits, abs=0.1)
    assert table.paper_rejects[table.model == "ngram"].all()
