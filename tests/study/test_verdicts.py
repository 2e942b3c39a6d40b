import math

import numpy as np
import pandas as pd
import pytest

import renyi
from jobs.calibration.truths import find_truth, plant
from renyi.lexicon.entries import Lexicon
from renyi.report.table_one import study_table
from renyi.study.cases import list_cases
from renyi.study.lexicons import AuditedLexicon
from renyi.study.refitting import Refit
from renyi.study.settings import StudySettings
from renyi.study.steps.verdict import Verdict
from tests.support import invented_forms, write_lexicon


def evidence(bits, entries=7000, refits=20, **lexicon):
    """An effect with a standard error of about 0.1 bits."""
    forms = ("a",) * entries
    [case] = list_cases([AuditedLexicon(Lexicon("x", forms, forms, "", **lexicon))], StudySettings(model="lstm"))
    return Verdict(case, bits, [Refit(None, None, gap, 10**6) for gap in np.linspace(-0.157, 0.157, refits)])


def judge(verdicts):
    return [each.columns() for each in Verdict.across_lexicons(verdicts)]


def test_the_verdict_uses_p_adjusted_over_the_lexicons():
    [alone] = judge([evidence(0.34)])
    among_others, *_ = judge([evidence(0.34), evidence(0), evidence(0)])
    assert alone["verdict"] == "fewer"
    assert among_others["p_adjusted"] == pytest.approx(3 * alone["p_calibrated"])
    assert among_others["verdict"] == "consistent"


def test_the_ratio_is_of_observed_to_expected_pairs():
    [row] = judge([evidence(1)])
    assert row["pairs_ratio"] == pytest.approx(0.5)
    assert row["pairs_ratio_lower"] < row["pairs_ratio"] < row["pairs_ratio_upper"] < 1


@pytest.mark.parametrize(
    ("options", "caveat"),
    [
        ({"entries": 1499}, "unvalidated"),
        ({"entries": 30_001}, "unvalidated"),
        ({"refits": 19}, "unvalidated"),
        ({"has_complex_words": True}, "morphology"),
    ],
)
def test_caveats_appear_only_where_they_apply(options, caveat):
    assert caveat in judge([evidence(1, **options)])[0]["verdict_note"]
    assert caveat not in judge([evidence(1)])[0]["verdict_note"]


@pytest.fixture
def run(tmp_path, here):
    def run(forms, **settings):
        lexicon = write_lexicon(tmp_path / "invented.tsv", forms)
        settings = StudySettings(**{"model": "lstm", "lexicons": 10} | settings)
        return renyi.run(lexicon, out=tmp_path / "out", settings=settings, execution=here).summary

    return run


@pytest.mark.parametrize(
    ("planted", "verdict"), [({"refusal": 0.9}, "fewer"), ({"reuse": 0.3}, "more"), ({}, "consistent")]
)
def test_a_run_finds_what_is_true_of_its_lexicon(run, planted, verdict):
    forms = plant(find_truth("syllables"), 3000, np.random.default_rng(0), **planted)
    assert run(forms, refits=8, folds=0, draws=0, tolerance=0.5).verdict[0] == verdict


def test_p_is_adjusted_within_each_seed(run):
    summary = run(invented_forms(200), seed=[0, 1], subsample=150, refits=2, folds=2, draws=0, tolerance=0.5)
    for _, rows in summary.groupby("seed"):
        assert rows.p_floor_adjusted.min() == pytest.approx(min(2 * rows.p_floor.min(), 1))


def test_only_the_default_lstm_gives_a_verdict(run, tmp_path):
    summary = run(invented_forms(400), model=["lstm", "ngram", "kneser-ney"], refits=6)
    assert summary.verdict.fillna("").tolist() == ["inconclusive", "", ""]
    assert summary.verdict_note.str.contains("calibration study").all()
    refits = pd.read_parquet(tmp_path / "out/refits.parquet")
    assert refits.gap.nunique() == 6
    assert summary.effect_bits[0] == pytest.approx(refits.observed_gap[0] - refits.gap.mean())
    assert "Verdict for invented, lstm: inconclusive" in study_table(summary)
    assert "ngram, kneser-ney. No verdict" in study_table(summary)

    [changed] = run(invented_forms(400), hidden_size=8, refits=2).itertuples()
    assert pd.isna(changed.verdict)
    assert "default recipe" in changed.verdict_note
    assert math.isfinite(changed.effect_bits)


def test_a_source_keyed_by_spelling_gets_figures_but_no_verdict(tmp_path, here):
    path = tmp_path / "wiki.tsv"
    path.write_text("".join(f"w{index}\t{form}\n" for index, form in enumerate(invented_forms(60))))

    def run(**settings):
        settings = StudySettings(model="lstm", lexicons=10, refits=2, **settings)
        return next(renyi.run(path, out=tmp_path, settings=settings, execution=here).summary.itertuples())

    refused, trusted = run(), run(trust_source=True)
    assert pd.isna(refused.verdict)
    assert "one entry per spelling" in refused.verdict_note
    assert (trusted.verdict, trusted.effect_bits) == ("inconclusive", refused.effect_bits)


def test_the_smallest_lexicon_with_no_homophones_is_inconclusive(run):
    [row] = run(sorted(set(invented_forms(30)))[:10], refits=3).itertuples()
    assert (row.pairs, row.verdict) == (0, "inconclusive")
    assert math.isfinite(row.effect_bits)
