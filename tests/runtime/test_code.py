"""Which edits make a stored shard stale."""

import importlib
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from renyi.runtime.code import Code

PACKAGE = Path(__file__).parents[2] / "renyi"
FILES = {
    "own/__init__.py": "from own.deep import passed_on",
    "own/deep.py": "def passed_on(): ...",
    "own/main.py": """
from typing import TYPE_CHECKING
import numpy
import own_whole
from own import passed_on, sub
from .relative import CONSTANT
from own.unused import other
if TYPE_CHECKING:
    import own.typed

def helper():
    from own.late import thing
    return thing, CONSTANT

def work():
    return helper(), passed_on(), sub.anything, own_whole.anything, numpy.pi

def unrelated():
    return other
""",
    "own/relative.py": "CONSTANT = {}\nfrom own.setter import fill\nfill(CONSTANT)",
    "own/setter.py": "def fill(_): ...",
    "own/unused.py": "other = 1",
    **dict.fromkeys(["own/sub.py", "own/late.py", "own/typed.py", "own_whole.py"], ""),
}


@pytest.fixture
def main(tmp_path, monkeypatch):
    (tmp_path / "own").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield importlib.import_module("own.main")
    for name in [name for name in sys.modules if name.partition(".")[0] in ("own", "own_whole")]:
        del sys.modules[name]


def test_every_way_of_reaching_a_module_counts_and_no_other(main):
    reached = "own own.deep own.late own.main own.relative own.setter own.sub own_whole"
    assert list(Code.reached_from([main.work]).sources) == reached.split()
    assert "own.late" not in sys.modules


def test_an_edit_counts_once_the_module_is_loaded_again(main, tmp_path):
    before = Code.reached_from([main.work])
    (tmp_path / "own/deep.py").write_text("def passed_on(): return 1")
    assert Code.reached_from([main.work]) == before
    importlib.reload(sys.modules["own.deep"])
    assert Code.reached_from([main.work]) != before
    assert before.differences() == ["own.deep"]


def test_editing_the_report_redoes_nothing_and_editing_the_sampler_redoes_the_null(lexicon, tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "renyi")
    small = "--refits 2 --folds 2 --draws 2 --lexicons 20 --tolerance 0.5 --workers 0"

    def run_after_editing(*patterns):
        for path in (path for pattern in patterns for path in (tmp_path / "renyi").glob(pattern)):
            path.write_text(f"{path.read_text()}\n# edited\n")
        command = [sys.executable, "-m", "renyi", "run", lexicon, *small.split()]
        said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
        return json.loads((tmp_path / "results/manifest.json").read_text())["shards"], said

    first, _ = run_after_editing()
    second, said = run_after_editing("cli/*.py", "report/*.py", "vocab/*.py", "api/*.py", "lexicon/formats/*.py")
    assert (second["computed"], second["reused"]) == (0, first["computed"] + first["reused"])
    assert "stored shard" not in said
    third, said = run_after_editing("measure/chance/null.py")
    assert third["computed"] == 2  # one for each model
    assert "Passed over 2 stored shard(s), because of a change in renyi.measure.chance.null." in said
    assert [name for name, modules in third["modules"].items() if "renyi.measure.chance.null" in modules] == [
        "renyi.study.steps.null._draw"
    ]
