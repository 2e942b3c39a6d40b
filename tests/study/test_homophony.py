import json
import math
from collections import Counter

import pandas as pd
import pytest

import renyi
from renyi import RenyiError
from renyi.study.settings import StudySettings
from tests.support import invented_forms, write_lexicon

DESIGN_COLUMNS = (
    "lexicon model seed protocol entry_definition entries pairs sample_entropy train_bits test_bits shannon h2_lower "
    "h2_upper null_mean p_fixed effect_bits effect_se p_calibrated p_adjusted verdict verdict_note "
    "expected_pairs pairs_ratio pairs_ratio_lower pairs_ratio_upper improbable_pairs improbable_expected"
)


@pytest.fixture
def run(lexicon, tmp_path, here):
    def run(*sources, **settings):
        settings = StudySettings(**{"model": "ngram", "lexicons": 200, "folds": 0, "draws": 0} | settings)
        return renyi.run(*sources or [lexicon], out=tmp_path / "out", settings=settings, execution=here).summary

    return run


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_stored_results_agree_with_each_other(run, tmp_path):
    run(model=["lstm", "ngram"], hidden_size=16, learning_rate=0.02, seed=[0, 1], refits=2)
    out = tmp_path / "out"
    summary, draws, ladder = (pd.read_parquet(out / f"{name}.parquet") for name in ("summary", "null", "ladder"))
    assert set(DESIGN_COLUMNS.split()) <= set(summary)
    assert summary.attrs["format_version"] == json.loads((out / "manifest.json").read_text())["format_version"] == 2
    assert len(summary) == 4
    for row in summary.itertuples():
        pairs = draws.query("model == @row.model and seed == @row.seed").pairs
        assert row.pairs == sum(math.comb(count, 2) for count in Counter(invented_forms(400)).values())
        assert row.p_fewer == ((pairs <= row.pairs).sum() + 1) / 201
        assert row.h2_upper - row.h2_lower <= 1e-3
        assert pairs.mean() == pytest.approx(math.comb(400, 2) * 2**-row.h2_upper, abs=4 * pairs.sem())
        assert renyi.entropy(out / row.model_file).upper == pytest.approx(row.h2_upper, abs=1e-3)
    assert ladder.groupby("seed").upper.last().tolist() == summary.query("model == 'lstm'").h2_upper.tolist()


def test_the_papers_protocol(run, tmp_path):
    [row] = run(protocol="paper", lexicons=None).itertuples()
    assert row.delta == 1e-8
    assert len(pd.read_parquet(tmp_path / "out/null.parquet")) == 1000
    assert row.paper_rejects == (min(row.p_fewer, row.p_more) < 0.005)
    assert pd.isna(row.verdict)
    assert row.h2_upper > run().h2_upper[0] + 0.2  # distinct forms flatten the model


def test_a_lexicon_with_no_homophones_is_valid(run, tmp_path):
    [row] = run(write_lexicon(tmp_path / "none.tsv", sorted(set(invented_forms(20))))).itertuples()
    assert (row.pairs, row.sample_entropy, row.p_more) == (0, math.inf, 1)


def test_a_run_destroys_nothing(run, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "summary.parquet").write_text("someone else's")
    run(seed=1)
    first = snapshot(out / "runs")
    (out / "null.parquet").write_text("edited by hand")
    run(seed=2)
    assert first.items() < snapshot(out / "runs").items()
    assert (out / "summary.1.parquet").read_text() == "someone else's"
    assert (out / "null.1.parquet").read_text() == "edited by hand"
    assert pd.read_parquet(out / "summary.parquet").seed.tolist() == [2]
    assert [path.name for path in (out / "models").iterdir()] == ["invented-ngram-2.safetensors"]
    assert not (out / "summary.2.parquet").exists()


def test_a_second_run_resumes_and_changed_settings_do_not(run, tmp_path):
    first, shards = run(), snapshot(tmp_path / "out/shards")
    assert run().equals(first)
    assert snapshot(tmp_path / "out/shards") == shards  # each holds its own timing, so none was computed again
    assert run(smoothing=1).h2_upper[0] > first.h2_upper[0]


def test_lexicons_of_one_name_are_kept_apart(run, lexicon, tmp_path):
    (tmp_path / "other").mkdir()
    summary = run(lexicon, write_lexicon(tmp_path / "other" / lexicon.name, invented_forms(50)))
    assert summary.entries.tolist() == [400, 50]
    assert summary.lexicon.nunique() == summary.model_file.nunique() == 2
    with pytest.raises(RenyiError, match="Give each once"):
        run(lexicon, lexicon)


def test_languages_and_subsamples_are_lexicons_and_the_audit_is_stored(run, tmp_path):
    table = pd.DataFrame(
        {"word": "w", "pronunciation": invented_forms(300), "language": ["x", "y", "y"] * 100, "gloss": "=g"}
    )
    summary = run(table, subsample=[150])
    assert dict(zip(summary.lexicon, summary.entries, strict=True)) == {
        "table-x": 100,
        "table-y": 200,
        "table-y-150": 150,
    }
    entries = pd.read_parquet(tmp_path / "out/entries.parquet")
    assert (entries.groupby("lexicon").homophones.sum() / 2).tolist() == summary.pairs.tolist()
    assert set(entries.gloss) == {"=g"}
    audits = json.loads((tmp_path / "out/audit.json").read_text())["lexicons"]
    assert [sum(math.comb(len(group), 2) for group in audit["groups"].values()) for audit in audits] == [
        *summary.pairs[:2]
    ]


def test_a_study_file_sets_what_the_flags_do_not(run, lexicon, tmp_path):
    study = tmp_path / "study.toml"
    study.write_text(f'lexicon = ["{lexicon.name}"]\nseed = [3, 4]\nlexicons = 7\ndelta = 1e-5\n')
    summary = run(study)
    assert (summary.seed.tolist(), summary.delta.tolist()) == ([3, 4], [1e-5, 1e-5])
    assert len(pd.read_parquet(tmp_path / "out/null.parquet")) == 400
    study.write_text('lexicon = "english"\ndetla = 1e-5')
    with pytest.raises(RenyiError, match="detla is not a setting"):
        run(study)
