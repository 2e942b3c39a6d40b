import html
import re

import numpy as np
import pandas as pd
import pytest

import renyi
from jobs.calibration.truths import find_truth, plant
from renyi.lexicon.entries import Lexicon
from renyi.study.cases import list_cases
from renyi.study.lexicons import AuditedLexicon
from renyi.study.refitting import Observed, Refit
from renyi.study.settings import StudySettings
from renyi.study.steps.verdict import Figures, Verdict
from tests.support import CASES, census, invented_forms, write_lexicon

QUICK = {"model": "lstm", "lexicons": 10, "folds": 0, "draws": 0, "tolerance": 0.5}
CALIBRATED_COLUMNS = list(vars(Figures()))


def evidence(bits, entries=7000, refits=20, is_subsample=False, improbable=600, **lexicon):
    """An effect with a standard error of about 0.1 bits."""
    forms = tuple(" ".join(str(number)) for number in range(entries))
    audited = AuditedLexicon(Lexicon("x", forms, forms, "", **lexicon), is_subsample=is_subsample)
    [case] = list_cases([audited], StudySettings(model="lstm", refits=refits))
    if case.lexicon.blind_spot:
        return Verdict(case, None)
    refitted = [Refit(census(gap), None, None) for gap in np.linspace(-0.157, 0.157, refits)]
    return Verdict(case, None, Observed(census(bits, improbable=improbable), None, None), refitted)


def judge(*verdicts):
    return [each.columns() for each in Verdict.across_lexicons(verdicts)]


def test_p_is_adjusted_over_the_lexicons_but_not_for_subsamples_or_withheld_ones():
    [alone] = judge(evidence(0.34))
    among_others, *_ = judge(evidence(0.34), evidence(0), evidence(0))
    assert (alone["verdict"], among_others["verdict"]) == ("fewer", "consistent")
    assert among_others["p_adjusted"] == pytest.approx(3 * alone["p_calibrated"])
    whole, part, _ = judge(evidence(0.34), evidence(0.34, is_subsample=True), evidence(0, blind_spot="it is blind"))
    assert whole == part == alone


@pytest.mark.parametrize(
    ("bits", "options", "caveat"),
    [
        (1, {"entries": 1499}, "unvalidated"),
        (1, {"refits": 19}, "unvalidated"),
        (1, {"has_complex_words": True}, "morphology"),
        (1, {"undercount": "It misses some."}, "It misses some."),
        (0, {"improbable": 499}, "Only 499 entries have improbable forms"),
    ],
)
def test_caveats_appear_only_where_they_apply(bits, options, caveat):
    assert caveat in judge(evidence(bits, **options))[0]["verdict_note"]
    assert caveat not in judge(evidence(bits))[0]["verdict_note"]


@pytest.fixture
def run(tmp_path, here):
    def run(source, **settings):
        source = write_lexicon(tmp_path / "invented.tsv", source) if isinstance(source, list) else source
        return renyi.run(source, out=tmp_path / "out", settings=StudySettings(**QUICK | settings), execution=here)

    return run


def syllables(size=3000, **planted):
    return plant(find_truth("syllables"), size, np.random.default_rng(0), **planted)


def assert_withheld(results, folder, cause):
    assert results.summary.verdict.isna().all()
    assert cause in results.summary.verdict_note[0]
    assert results.summary[CALIBRATED_COLUMNS].isna().all(axis=None)
    assert results.summary[["pairs", "h2_lower", "null_mean"]].notna().all(axis=None)
    assert (len(results.refits), len(results.bands)) == (0, 0)
    assert not re.search("99% interval|Calibrated p", repr(results) + (folder / "out/report.html").read_text())
    assert not [path for path in (folder / "out/figures").iterdir() if re.search("refits|bands", path.name)]


@pytest.mark.parametrize(
    ("planted", "verdict"), [({"refusal": 0.9}, "fewer"), ({"reuse": 0.05}, "more"), ({}, "consistent")]
)
def test_a_run_finds_what_is_true_of_its_lexicon_and_its_printed_numbers_agree(run, tmp_path, planted, verdict):
    results = run(syllables(**planted))
    [row] = results.summary.itertuples()
    assert row.verdict == verdict
    assert len(results.refits) < 20
    assert row.effect_bits == pytest.approx(results.refits.observed_gap[0] - results.refits.gap.mean())
    assert row.pairs_ratio_lower < row.pairs_ratio == row.pairs / row.expected_pairs < row.pairs_ratio_upper
    assert (results.bands.observed.sum(), results.bands.expected.sum()) == (
        row.pairs,
        pytest.approx(row.expected_pairs),
    )
    assert (row.improbable_pairs > 10 * row.improbable_expected) == (verdict == "more")
    for text in repr(results), html.unescape((tmp_path / "out/report.html").read_text()):
        [division] = re.findall(r"([\d,]+) / ([\d,.]+) = (\d\.\d\d)", text)
        observed, expected, ratio = (float(number.replace(",", "")) for number in division)
        assert (observed, expected) == (row.pairs, pytest.approx(row.expected_pairs, abs=0.5))
        assert round(observed / expected, 2) == ratio


def test_a_sorted_split_column_gives_the_verdict_of_the_file_without_it(run):
    table = pd.DataFrame({"word": range(600), "pronunciation": sorted(syllables(600))})
    plain = run(table, refits=3).summary
    with_split = run(table.assign(split=["train"] * 480 + ["dev"] * 60 + ["test"] * 60), refits=3).summary
    assert with_split.test_bits[0] > plain.test_bits[0] + 1
    assert with_split[[*CALIBRATED_COLUMNS, "verdict"]].equals(plain[[*CALIBRATED_COLUMNS, "verdict"]])


def test_an_excess_from_rows_that_nothing_tells_apart_is_withheld(run, tmp_path):
    table = pd.DataFrame({"word": range(1500), "pronunciation": syllables(1500)})
    assert_withheld(run(pd.concat([table, table])), tmp_path, "pasted twice")
    partly = pd.concat([table.assign(pos="noun"), table[:200].assign(pos="verb")])
    assert_withheld(run(partly, refits=8), tmp_path, "rows that nothing tells apart")
    assert run(partly.assign(homonym=[1] * 1500 + [2] * 200), refits=8).summary.verdict[0] == "more"


@pytest.mark.parametrize(
    ("source", "settings", "cause"),
    [
        (CASES / "pasted-twice.csv.gz", {}, "pasted twice"),
        (CASES / "placeholder.csv.gz", {}, "300 entries share"),
        ("english-by-part-of-speech", {"where": "part_of_speech=verb"}, "one entry per spelling"),
    ],
    ids=["pasted", "placeholder", "filtered"],
)
def test_known_slips_get_no_verdict(run, tmp_path, source, settings, cause):
    if not isinstance(source, str) and not source.exists():
        pytest.skip("set RENYI_CASES to the folder of the verdict's cases")
    assert_withheld(run(source, **settings), tmp_path, cause)


def test_only_the_default_lstm_gives_a_verdict(run, tmp_path):
    results = run(invented_forms(400), model=["lstm", "ngram", "kneser-ney"], refits=3)
    assert results.summary.verdict.fillna("").tolist() == ["inconclusive", "", ""]
    assert "Verdict for invented, lstm: inconclusive" in repr(results)
    assert "ngram, kneser-ney. No verdict: this model has not passed" in repr(results)
    assert_withheld(run(invented_forms(400), hidden_size=8), tmp_path, "default recipe")


def test_a_source_keyed_by_spelling_gets_a_verdict_only_if_it_is_trusted(run, tmp_path):
    path = tmp_path / "wiki.tsv"
    path.write_text("".join(f"w{index}\t{form}\n" for index, form in enumerate(invented_forms(60))))
    assert_withheld(run(path, refits=2), tmp_path, "one entry per spelling")
    assert run(path, refits=2, trust_source=True).summary.verdict[0] == "inconclusive"


def test_the_smallest_lexicon_with_no_homophones_is_inconclusive(run):
    [row] = run(sorted(set(invented_forms(30)))[:10], refits=3).summary.itertuples()
    assert (row.pairs, row.pairs_ratio, row.pairs_ratio_lower, row.verdict) == (0, 0, 0, "inconclusive")


def test_p_is_adjusted_within_each_seed(run):
    table = pd.DataFrame(
        {"word": range(400), "pronunciation": sorted(set(invented_forms(900)))[:400], "language": ["x", "y"] * 200}
    )
    summary = run(table, model="ngram", ngram_order=2, seed=[0, 1], folds=2).summary
    for _, rows in summary.groupby("seed"):
        assert rows.p_floor.min() < 0.5
        assert rows.p_floor_adjusted.min() == pytest.approx(2 * rows.p_floor.min(), rel=1e-9, abs=0)
