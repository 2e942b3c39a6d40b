"""Cross-fitting, the other questions, and pseudowords."""

from collections import Counter

import numpy as np
import pytest

import renyi
from jobs.calibration.truths import find_truth, plant
from renyi import RenyiError, SampleSettings, StudySettings
from tests.support import finite_ngram, invented_forms, write_lexicon


@pytest.fixture
def study(tmp_path, here):
    def study(forms, **settings):
        settings = StudySettings(**{"model": "ngram", "lexicons": 20} | settings)
        path = write_lexicon(tmp_path / "words.tsv", forms)
        return renyi.run(path, out=tmp_path / "out", settings=settings, execution=here)

    return study


def test_no_entry_is_scored_by_a_model_that_saw_it(study):
    """Unsmoothed, and longer than any word, an n-gram gives an unseen form no probability at all."""
    forms = invented_forms(400)
    table = study(forms, ngram_order=12, smoothing=0, draws=0).forms
    assert dict(zip(table.pronunciation, table.entries, strict=True)) == Counter(forms)
    assert np.isinf(table.query("entries == 1 and length < 11").surprisal_bits).all()
    assert np.isfinite(table.query("entries > 8").surprisal_bits).any()
    assert table.words[0].split(", ") == [f"w{at}" for at, form in enumerate(forms) if form == table.pronunciation[0]]


def test_the_studys_own_model_serves_as_one_of_the_folds(study, tmp_path):
    results = study(invented_forms(400), ngram_order=2, draws=0)
    bits = renyi.score(tmp_path / "out" / results.summary.model_file[0], results.forms.pronunciation).surprisal_bits
    alone = results.forms.entries == 1
    assert np.isclose(bits, results.forms.surprisal_bits)[alone].mean() == pytest.approx(0.2, abs=0.07)


def test_with_a_good_model_the_excess_is_small_and_avoidance_falls_under_the_floor(study):
    results = study(invented_forms(3000), ngram_order=3)
    assert abs(results.forms.excess_homophones.sum()) < 0.25 * (results.forms.entries - 1).sum()
    assert not results.summary.below_floor[0]
    assert not results.questions.allows_for_fit.any()
    assert "pairs" not in set(results.questions.statistic)  # a study has one test of those
    assert study(sorted(set(invented_forms(6000))), ngram_order=3, draws=0).summary.below_floor[0]


def test_planted_reuse_of_probable_forms_shows_there_and_not_in_the_rest(study):
    forms = plant(find_truth("syllables"), 1500, np.random.default_rng(0), reuse=0.15, reused=0.2)
    results = study(forms, model="lstm", refits=8, folds=0, tolerance=0.1, match_length="syllables")
    answers = results.questions.set_index("statistic")
    assert answers.allows_for_fit.all()
    assert answers.p.isna().all()  # the matched null has not been calibrated
    assert answers.observed["homophones_of_probable_forms"] > answers.upper["homophones_of_probable_forms"]
    assert answers.observed["homophones_of_other_forms"] <= answers.upper["homophones_of_other_forms"]
    assert answers.observed["neighbours"] < answers.upper["neighbours"]


def test_pseudowords_have_the_length_and_are_new(tmp_path, here):
    file, words = finite_ngram()
    (tmp_path / "model").write_bytes(file.to_bytes())
    pairs = sorted((word for word in words if word.count(" ") == 1), key=words.get)
    lexicon = write_lexicon(tmp_path / "known.tsv", pairs[:-40:-1][10:] + pairs[:-39])

    def sample(count):
        settings = SampleSettings(count=count, length=2)
        return renyi.sample(tmp_path / "model", not_in=lexicon, settings=settings, execution=here)

    assert sorted(sample(10).pronunciation) == sorted(pairs[-10:])
    with pytest.raises(RenyiError, match="gave only 10 such words"):
        sample(11)
