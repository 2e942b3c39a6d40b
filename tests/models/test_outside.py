"""Models from outside the package, starting from the one in the manual."""

import importlib
import json
import math
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

import renyi
from renyi import Execution, RenyiError
from renyi.models.laws import LAWS
from renyi.models.loading import read_model
from renyi.models.ngram.model import Ngram
from renyi.models.protocol import END
from tests.support import invented_forms, ngram_of

MANUAL = (Path(__file__).parents[2] / "docs/own-model.md").read_text()
MODEL, EXAMPLE = re.findall(r"```python\n(.*?)```", MANUAL, re.S)
ADDRESS = "positional:PositionalBigram"


@pytest.fixture
def own(tmp_path, monkeypatch):
    """The manual's class, in a folder of its own with words.csv."""
    (tmp_path / "positional.py").write_text(MODEL)
    pd.DataFrame({"word": range(300), "pronunciation": invented_forms(300)}).to_csv(tmp_path / "words.csv")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("positional").PositionalBigram
    del sys.modules["positional"]


def test_the_manuals_python_gives_the_entropy_and_pairs_of_its_table(own, here):
    exec(EXAMPLE, {})
    table = own(read_model(Path("mine.safetensors")), torch.device("cpu")).table.numpy()
    reaching, power_sum = np.eye(len(table[0]))[END], 0
    for position in range(500):  # Σ p² by the last phone, one position at a time
        reaching = reaching @ table[min(position, 3)] ** 2
        power_sum, reaching[END] = power_sum + reaching[END], 0
    entropy = renyi.entropy("mine.safetensors", family=own, execution=here)
    assert entropy.lower <= -math.log2(power_sum) <= entropy.upper < entropy.lower + 1e-3
    null = renyi.null("mine.safetensors", family=ADDRESS, settings=renyi.NullSettings(size=100), execution=here)
    assert null.pairs.mean() == pytest.approx(math.comb(100, 2) * power_sum, rel=0.02)
    drawn = renyi.sample("mine.safetensors", family=own, execution=here)
    scored = renyi.score("mine.safetensors", drawn.pronunciation, family=own, execution=here)
    assert scored.surprisal_bits.tolist() == pytest.approx(drawn.surprisal_bits.tolist())


def test_the_manuals_commands_run_on_ray_and_give_no_verdict(own, here):
    pytest.importorskip("ray")
    printed = {}
    for line in re.findall(r"^renyi (.*)", MANUAL, re.M):
        command = [Path(sys.executable).with_name("renyi"), *shlex.split(line), "--json"]
        on_ray = ["--workers", "1"] if command[1] in ("run", "entropy") else []
        printed[command[1]] = json.loads(subprocess.run(command + on_ray, stdout=subprocess.PIPE, check=True).stdout)
    listed = [law.lower() for law in re.findall(r"^\d+\. (.*)\.$", MANUAL, re.M)]
    assert printed["check-model"]["laws"] == listed
    mine, _ = printed["run"]
    assert (mine["model"], mine["verdict"], mine["effect_bits"]) == (ADDRESS, None, None)
    assert "has not passed the calibration" in mine["verdict_note"]
    assert mine["h2_lower"] == printed["entropy"]["lower"] == renyi.entropy("mine.safetensors", family=own).lower
    manifest = renyi.load("study").manifest
    assert "Ray actor" in manifest["hardware"]["workers"][0]
    assert "positional" in manifest["shards"]["sha256"]


def test_a_file_never_chooses_what_is_imported(tmp_path, monkeypatch):
    (tmp_path / "trap.py").write_text("open('sprung', 'w').close()\nclass Trap: ...")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("model").write_bytes(replace(ngram_of(["a b"], 2, 1), kind="trap:Trap").to_bytes())
    with pytest.raises(RenyiError, match="runs no code that a file names"):
        renyi.entropy("model")
    with pytest.raises(RenyiError, match="holds a model of the kind 'trap:Trap', and --model gives 'ngram'"):
        renyi.entropy("model", family="ngram")
    assert not Path("sprung").exists()


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("absent.module:Class", "no module absent"),
        ("positional:Other", "no class Other"),
        ("json:JSONDecoder", "lacks"),
    ],
)
def test_a_wrong_address_is_explained(own, address, message):
    with pytest.raises(RenyiError, match=message):
        renyi.check_model(address)


FAULTS = [
    ("a seed gives one fit", '{"counts": counts}', '{"counts": counts + np.random.default_rng().random()}'),
    ("protocol's attributes", "super().__init__(file, device)", "self.device = device"),
    ("float64 probabilities", "keepdim=True)", "keepdim=True); self.table = self.table.float()"),
    ("sum to one", "self.table[positions, symbols]", "self.table[positions, symbols] * 0.999"),
    ("no word is empty", "weights[0, END, END] = 0", "pass"),
    ("arguments alone", "(states[rows] + 1)", "(states.add_(1)[rows])"),
    ("batching", "(states[rows] + 1)", "(states[:1].expand(len(rows)) + 1)"),
    (
        "selecting rows",
        "    def start(",
        "    def select(self, states, rows, _): return states[rows] * 0\n    def start(",
    ),
    ("every word ends", "weights[0, END, END] = 0", "weights[:, :, END] = 0"),
]


@pytest.mark.parametrize(("law", "sound", "faulty"), FAULTS, ids=[fault[0] for fault in FAULTS])
def test_the_check_names_the_law_that_a_fault_breaks(own, law, sound, faulty):
    exec(MODEL.replace(sound, faulty), found := {"__name__": "notebook"})
    with pytest.raises(RenyiError, match=f"breaks the law that [^:]*{law}"):
        renyi.check_model(found["PositionalBigram"], "words.csv")


def test_tables_that_disagree_with_the_steps_break_a_law(own):
    class Shifted(Ngram):
        def step(self, states, rows, symbols):
            states, distributions = super().step(states, rows, symbols)
            return states, distributions.roll(1, dims=1)

    with pytest.raises(RenyiError, match="tables give its steps"):
        renyi.check_model(Shifted, "words.csv")


def test_a_model_that_breaks_a_law_gives_no_figure_even_if_nobody_checks_it(own, here):
    class Leaky(own):
        def start(self):
            state, distribution = super().start()
            return state, distribution / 2

    with pytest.raises(RenyiError, match=r"distributions sum to one: one sums to 0\.5"):
        renyi.run("words.csv", out="out", settings=renyi.StudySettings(model=Leaky), execution=here)


@pytest.mark.parametrize("family", ["lstm", "ngram", "kneser-ney"])
def test_the_built_in_families_obey_the_same_laws(lexicon, family):
    assert set(renyi.check_model(family, lexicon)) > set(LAWS)


def test_a_class_without_a_file_runs_on_ray_and_is_never_taken_for_its_earlier_self(own):
    pytest.importorskip("ray")

    def test_bits(smoothing, workers):
        exec(MODEL.replace("SMOOTHING = 0.1", f"SMOOTHING = {smoothing}"), found := {"__name__": "__main__"})
        settings = renyi.StudySettings(model=found["PositionalBigram"], folds=0, draws=0, lexicons=10, tolerance=0.1)
        execution = Execution(workers=workers, device="cpu")
        return renyi.run("words.csv", out="out", settings=settings, execution=execution).summary.test_bits[0]

    assert test_bits(1, workers=0) < test_bits(9, workers=0) == test_bits(9, workers=1)
