"""The notebooks and the README's examples, at a small size."""

import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

import renyi
from renyi.cli.main import main
from tests.support import invented_forms

ROOT = Path(__file__).parents[1]
SMALL = {"refits": 2, "lexicons": 50, "draws": 2}
IN_PROCESS = "EXECUTION = renyi.Execution(workers=0)"


def execute(name, folder, *parameters):
    """With lines added to the cell of parameters. Returns all that the notebook showed."""
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(ROOT / f"notebooks/{name}.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    [cell] = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    cell.source = "\n".join([cell.source, *parameters])
    nbclient.execute(notebook, cwd=str(folder), timeout=600)
    return str([cell.get("outputs") for cell in notebook.cells])


def test_a_first_study(lexicon, tmp_path):
    settings = f"SETTINGS = renyi.StudySettings(**{SMALL}, folds=2)"
    shown = execute("1-first-study", tmp_path, f"LEXICON = {str(lexicon)!r}", settings, IN_PROCESS)
    assert "Its 400 entries make" in shown
    assert "excess_homophones" in shown


def test_the_paper_retold(lexicon, tmp_path):
    parameters = f"LEXICON = {str(lexicon)!r}", "ENTRIES = 300", f"SMALLER = {SMALL}", IN_PROCESS
    shown = execute("2-the-paper-retold", tmp_path, *parameters)
    assert shown.count("image/png") == 3
    assert "p_calibrated" in shown


@pytest.mark.parametrize("s3_server", ["moto"], indirect=True)
def test_a_cluster_run(lexicon, bucket, tmp_path):
    settings = renyi.StudySettings(**SMALL, folds=0, tolerance=0.1)
    renyi.run(lexicon, out=bucket, settings=settings, execution=renyi.Execution(workers=0))
    assert "results.zip?X-Amz" in execute("3-a-cluster-run", tmp_path, f"RESULTS = {bucket!r}")


def test_rare_words(reviews, tmp_path):
    reviews.to_csv(tmp_path / "reviews.csv")
    settings = "SETTINGS = renyi.VocabSettings(size=[300], epochs=2, dimensions=8, target=['goodx'])"
    assert "Keep 300 of" in execute("4-rare-words", tmp_path, "CORPUS = 'reviews.csv'", settings, IN_PROCESS)


def test_the_readme(reviews, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"word": "w", "pronunciation": invented_forms(60)}).to_csv("words.csv")
    reviews[:200].to_csv("reviews.csv")
    readme = (ROOT / "README.md").read_text()
    commands = [shlex.split(line, comments=True) for line in re.findall(r"^\.venv/bin/renyi (.*)", readme, re.M)]
    assert [command[0] for command in commands] == ["inspect", "run", "vocab"]
    for command in commands:
        assert main(command + ["--workers", "0"] * (command[0] != "inspect")) == 0
    [python] = re.findall(r"```python\n(.*?)```", readme, re.S)
    exec(python, found := {})
    assert found["results"].summary.entries.tolist() == [60, 60]
