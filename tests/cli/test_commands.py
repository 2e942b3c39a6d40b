import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from renyi import Execution, StudySettings
from renyi.cli.main import main
from tests.support import PAPER, needs_paper, write_lexicon


@pytest.fixture
def renyi(capsys, tmp_path, lexicon, monkeypatch):
    """Runs a command in a folder that holds `invented.tsv` and `model`, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def renyi(line, *more, fails=False):
        assert bool(main([*line.split(), *map(str, more)])) == fails
        printed = capsys.readouterr()
        if fails:
            assert not printed.out
            return printed.err
        return json.loads(printed.out, parse_constant=pytest.fail) if "--json" in line else printed.out

    renyi("train invented.tsv --model ngram --ngram-order 3 --out model")
    return renyi


def test_inspect(renyi, tmp_path):
    write_lexicon(tmp_path / "four.tsv", ["a b", "a b", "c", "d", ""])
    found = renyi("inspect four.tsv --json")
    assert [found[key] for key in ("entries", "forms", "pairs", "dropped")] == [4, 3, 1, {"no pronunciation": 1}]
    assert "2.5850 bits" in renyi("inspect four.tsv")
    write_lexicon(tmp_path / "none.tsv", ["a b", "c"])
    assert renyi("inspect none.tsv --json")["sample_entropy"] is None


def test_inspect_shows_each_language_and_what_was_dropped(renyi, tmp_path):
    (tmp_path / "two.csv").write_text(
        "word,pronunciation,gloss,language\na,g a,one,x\nb,g a,two,x\nc,ɡ a,,x\nd,?,,x\ne,g a,,y\n"
    )
    assert [found["pairs"] for found in renyi("inspect two.csv --json")] == [1, 0]
    printed = renyi("inspect two.csv --language x")
    assert "/g a/: a ‘one’ (2), b ‘two’ (3)" in printed
    assert "1, no pronunciation: d // (line 5)" in printed
    assert "g (U+0067) and ɡ (U+0261)" in printed
    assert "--language one of: x, y" in renyi("train two.csv --out m", fails=True)


def test_train_then_entropy(renyi, tmp_path):
    fit = renyi("train invented.tsv --layers 1 --hidden-size 16 --learning-rate 0.02 --out lstm --json")
    assert 5 < fit["train_bits"] < 15 > fit["test_bits"]
    found = renyi("entropy lstm --delta 1e-5 --out work --json")
    assert found.keys() >= {"shannon_se", "theorem_bound", "mass", "power_sum", "words", "prefixes"}
    assert found["lower"] < found["upper"] < found["truncated"] < found["shannon"]
    assert found["exact"] is False
    assert pd.read_parquet(tmp_path / "work/entropy.parquet").upper[0] == found["upper"]
    assert "sampled" in renyi("entropy lstm --tolerance 1e-4")
    exact = renyi("entropy model --json")
    assert (exact["exact"], exact["lower"], "prefixes" in exact) == (True, exact["upper"], False)
    assert f"{exact['upper']:.10f} bits, exact" in renyi("entropy model")


def test_null_keeps_an_earlier_file(renyi, tmp_path):
    assert "20 of 100 entries" in renyi("null model --size 100 --lexicons 20 --out null.parquet")
    figures = renyi("null model --size 100 --lexicons 30 --out null.parquet --json")
    table = pd.read_parquet(tmp_path / "null.parquet")
    assert list(table) == ["lexicon", "pairs", "sample_entropy"]
    assert figures["null_mean"] == pytest.approx(table.sample_entropy.mean())
    assert (len(table), len(pd.read_parquet(tmp_path / "null.1.parquet"))) == (30, 20)


@pytest.mark.parametrize("command", ["sample model --count 9", "words model --delta 1e-3"])
def test_listed_words_score_the_same(renyi, tmp_path, command):
    (tmp_path / "listed.tsv").write_text(printed := renyi(command), encoding="utf-8")
    assert renyi("score model --file listed.tsv") == printed
    first = renyi(f"{command} --json")[0]
    assert renyi("score model --json", first["pronunciation"]) == [pytest.approx(first)]
    renyi(f"{command} --out listed.parquet")
    assert len(pd.read_parquet(tmp_path / "listed.parquet")) == printed.count("\n") - 1


def test_run_shows_the_fixed_test_only_under_the_papers_protocol(renyi):
    command = "run invented.tsv --model ngram --workers 0 --lexicons 500 --out out"
    default, paper = renyi(command), renyi(f"{command} --protocol paper")
    [row] = renyi(f"{command} --json")
    assert f"{row['h2_upper']:.4f}" in default
    assert "p_fixed" in paper
    assert "p_fixed" not in default
    assert "*" not in default


@needs_paper
def test_replicate_explains_the_h1_column(renyi):
    printed = renyi("replicate --delta 1e-5 --lexicons 20", PAPER / "checkpoint/celex/eng")
    assert "26.46" in printed
    assert "H₁ column is not an entropy" in printed


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run missing.tsv", "There is no file missing.tsv"),
        ("run wrong.csv", "no column 'pronunciation'"),
        ("run empty.tsv", "has no entries"),
        ("run tiny.tsv", "too small to split"),
        ("run invented.tsv --out model", "Cannot write"),
        ("run invented.tsv --out gs://bucket/key", "s3://BUCKET/KEY"),
        ("run invented.tsv --out runtime_resources/job/out", "deleted with this Ray job"),
        ("run invented.tsv --refits 1", "--refits cannot be 1"),
        ("run invented.tsv --model gru", "gru"),
        ("run invented.tsv --delta 1", "between 0 and 1"),
        ("train invented.tsv --out .", "is a folder"),
        ("inspect .", "not a CLDF dataset, nor CELEX"),
        ("entropy model --delta 0", "between 0 and 1"),
        ("entropy model --delta -0.5", "between 0 and 1"),
        ("entropy model --delta nan", "--delta cannot be nan"),
        ("entropy model --delta 1e-5 --tolerance 0.1", "not both"),
        ("entropy model --order 1", "greater than 1"),
        ("entropy model --workers -1", "--workers cannot be -1"),
        ("entropy missing", "Cannot read missing"),
        ("entropy invented.tsv", "damaged, or is not a model"),
        ("null model", "--size"),
        ("null model --size 1", "--size cannot be 1"),
        ("null model --size 9 --out null.csv", "null.parquet"),
        ("score model zh", "no phone 'zh'"),
        ("score model", "Give either"),
        ("replicate .", "holds no checkpoint"),
        ("frobnicate", "frobnicate"),
    ],
)
def test_a_mistake_gets_one_message(renyi, tmp_path, line, message):
    (tmp_path / "wrong.csv").write_text("word,ipa\na,b\n")
    write_lexicon(tmp_path / "empty.tsv", [])
    write_lexicon(tmp_path / "tiny.tsv", ["a b", "c"])
    [printed] = renyi(line, fails=True).splitlines()
    assert message in printed
    assert not (tmp_path / "results").exists()


def test_the_installed_command_inspects_without_loading_torch_or_pandas():
    command = Path(sys.executable).with_name("renyi")
    finished = subprocess.run([sys.executable, "-X", "importtime", command, "inspect"], capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "Homophone pairs" in finished.stdout
    assert "numpy" in imported
    assert not imported & {"torch", "pandas", "ray"}


def test_help_starts_with_a_commands_own_flags_and_lists_each_once(renyi):
    flags = re.findall(r"^│ (--[a-z-]+) ", renyi("run --help"), re.MULTILINE)
    settings = {f"--{name.replace('_', '-')}" for name in StudySettings.model_fields | Execution.model_fields}
    assert sorted(flags) == sorted({*settings, "--out", "--dry-run", "--json"})
    assert flags.index("--refits") < flags.index("--delta") < flags.index("--stress") < flags.index("--workers")
