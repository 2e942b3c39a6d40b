import json
from pathlib import Path

import pytest

import renyi
from renyi import EntropySettings, RenyiError, StudySettings
from renyi.runtime.store import open_store
from renyi.study.steps import null
from renyi.study.study_file import understand
from tests.support import finite_lstm, invented_forms

JOBS = Path(__file__).parents[2] / "jobs"
QUICK = {"model": "ngram", "lexicons": 50, "folds": 0, "draws": 0}


@pytest.mark.parametrize("name", ["table-1", "table-2", "english-full", "ladder", "entry-definitions", "wikipron"])
def test_each_shipped_study_is_valid_and_takes_another_lexicon(name):
    [request], settings = understand([JOBS / f"{name}.toml", "mine.csv"], StudySettings())
    assert request.origin == "mine.csv"
    assert (settings.protocol == "paper") == (len(settings.seed) == 5) == name.startswith("table")


def test_a_study_on_s3_finds_its_files_there_and_each_lexicon_has_its_own_choices(bucket, lexicon, here):
    store = open_store(f"{bucket}/in")
    store.write("words.tsv", lexicon.read_bytes())
    store.write("names.txt", b"w0\nw1\n")
    store.write("study.toml", b'lexicon = ["words.tsv", {source = "words.tsv", name = "fewer", exclude = "names.txt"}]')
    results = renyi.run(f"{bucket}/in/study.toml", out=f"{bucket}/out", settings=StudySettings(**QUICK), execution=here)
    assert dict(zip(results.summary.lexicon, results.summary.entries, strict=True)) == {"words": 400, "fewer": 398}
    assert results.summary.entry_definition[1].endswith("(--exclude names.txt)")
    assert renyi.entropy(f"{bucket}/out/{results.summary.model_file[0]}").upper == results.summary.h2_upper[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [("seed = 1", "names no lexicon"), ("lexicon = [{source = 'english', seed = 1}]", "give a lexicon a source")],
)
def test_a_wrong_study_file_is_explained(tmp_path, text, message):
    (tmp_path / "study.toml").write_text(text)
    with pytest.raises(RenyiError, match=message):
        understand([tmp_path / "study.toml"], StudySettings())


@pytest.mark.parametrize(("table", "published"), [(1, "18.75  19.89"), (2, "25.00  25.55")])
def test_the_papers_tables_set_the_range_of_the_seeds_beside_each_figure(tmp_path, here, table, published):
    forms = ["".join(phone[0] for phone in form.replace("é", "E").split()) for form in invented_forms(200)]
    (tmp_path / "epl.cd").write_text("".join(f"{at}\\word\\1\\1\\P\\'{form}\n" for at, form in enumerate(forms)))
    (tmp_path / "eml.cd").write_text("".join(f"{at}\\word\\1\\{'MC'[at % 2]}\n" for at in range(200)))
    settings = StudySettings(seed=[0, 1], delta=1e-5, lexicons=20, hidden_size=8, steps=20, draws=0)
    results = renyi.run(JOBS / f"table-{table}.toml", tmp_path, out=tmp_path / "out", settings=settings, execution=here)
    assert set(results.summary.entries) == {100 * table}
    bits = results.summary.query("model == 'lstm'").test_bits
    assert published in " ".join(repr(results).split()).replace(" ", "  ")
    assert f"{bits.min():.2f}–{bits.max():.2f}" in repr(results)


def test_a_dry_run_and_a_smaller_delta_reuse_the_models_and_the_null(lexicon, tmp_path, here, monkeypatch):
    def settings(delta):
        return StudySettings(**QUICK | {"model": "lstm", "hidden_size": 16, "refits": 0, "delta": delta})

    estimate = renyi.estimate(lexicon, out=tmp_path, settings=settings(1e-7), execution=here)
    assert not (tmp_path / "summary.parquet").exists()
    monkeypatch.setattr("renyi.models.lstm.model.fit_lstm", None)
    first = renyi.run(lexicon, out=tmp_path, settings=settings(1e-5), execution=here)
    monkeypatch.setattr(null, "count_pairs", None)
    second = renyi.run(lexicon, out=tmp_path, settings=settings(1e-7), execution=here)
    assert second.null.equals(first.null)
    assert second.ladder.delta.tolist()[-3:] == [1e-5, 1e-6, 1e-7]
    assert 0.5 < estimate.prefixes[0] / second.ladder.prefixes.iloc[-1] < 2
    assert json.loads((tmp_path / "manifest.json").read_text())["run"].startswith("runs/00002")


def test_a_dry_run_of_what_would_take_years_is_not_refused(tmp_path, here):
    (tmp_path / "model").write_bytes(finite_lstm()[0].to_bytes())
    estimate = renyi.estimate_entropy(tmp_path / "model", settings=EntropySettings(delta=1e-200), execution=here)
    assert (estimate.delta, estimate.shards > 0, estimate.seconds > 0) == (1e-200, True, True)
