"""Ray actors, on one private cluster that these tests share."""

import importlib
import os
import signal
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import renyi
from renyi import RenyiError
from renyi.runtime.cluster import connect
from renyi.runtime.code import Code
from renyi.runtime.crew import hire
from renyi.runtime.plans import compute
from renyi.runtime.scheduler import execute
from renyi.runtime.settings import Execution
from renyi.runtime.shard import Shard
from renyi.study import enumerating
from renyi.study.settings import StudySettings
from renyi.study.steps import null

ray = pytest.importorskip("ray")


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with connect(cpus=2, gpus=1):  # a GPU that Ray counts, whether or not torch can use it
        yield


def on_actors(works, workers=1, device="cpu"):
    with hire(Execution(workers=workers, device=device)) as crew:
        return execute(compute("test", map(Shard, works)), crew)


def test_a_study_is_the_same_to_the_last_bit_with_0_1_and_2_workers(lexicon, tmp_path, monkeypatch):
    monkeypatch.setitem(enumerating._PREFIXES_PER_SHARD, "cpu", 20_000)
    monkeypatch.setattr(null, "_WORDS_PER_SHARD", 100_000)
    settings = StudySettings(delta=1e-6, lexicons=2000, refits=3, folds=2, draws=8)
    outputs = []
    for workers in 0, 1, 2:
        out = tmp_path / str(workers)
        summary = renyi.run(
            lexicon, out=out, settings=settings, execution=Execution(workers=workers, device="cpu")
        ).summary
        outputs.append({path.name: path.read_bytes() for path in [*out.glob("*.parquet"), *out.glob("models/*")]})
        assert len(list(out.glob("shards/*"))) > 30
        assert ("Ray actor" in (out / "manifest.json").read_text()) == (workers > 0)
    assert len(outputs[0]) == 12
    assert outputs[0] == outputs[1] == outputs[2]
    pd.testing.assert_frame_equal(summary, pd.read_parquet(out / "summary.parquet"))


def test_a_killed_actor_costs_only_its_shard(tmp_path):
    def die_once(context, number):
        with (tmp_path / "calls").open("a") as calls:
            calls.write(str(number))
        if number == 2 and (tmp_path / "calls").read_text().count("2") == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        return {"number": np.array(number)}

    results = on_actors(partial(die_once, number=number) for number in range(5))
    assert [result["number"] for result in results] == [0, 1, 2, 3, 4]
    assert (tmp_path / "calls").read_text() == "012234"


@pytest.mark.parametrize("kind", [RenyiError, ZeroDivisionError])
def test_an_error_in_a_shard_reaches_the_driver(kind):
    def fail(context):
        raise kind("the cause")

    with pytest.raises(kind, match="the cause") as raised:
        on_actors([fail])
    assert ("in fail" in str(raised.value)) == (kind is not RenyiError)


@pytest.mark.parametrize(
    ("assigned", "usable", "used"), [([0], True, "cuda"), ([0], False, "cpu"), ([], True, "cpu"), ([], False, "cpu")]
)
def test_an_actor_uses_cuda_only_when_ray_assigns_a_gpu_and_torch_has_one(
    monkeypatch, tmp_path, assigned, usable, used
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("ray.get_gpu_ids", lambda: assigned)
    monkeypatch.setattr("torch.cuda.is_available", lambda: usable)
    assert on_a_local_actor()(lambda context: {"device": context.device.type})["device"] == used


def test_an_actor_asks_ray_for_a_gpu_unless_told_not_to():
    def look(context):
        return {"gpus": np.array(len(ray.get_gpu_ids()))}

    assert [on_actors([look], device=device)[0]["gpus"] for device in ("auto", "cpu")] == [1, 0]


def on_a_local_actor():
    from renyi.runtime.actors import _Actor

    actor = _Actor({}, [])
    return lambda work: actor.run(Code({}, ()), ray.cloudpickle.dumps(work), [])


def test_an_actor_does_not_depend_on_the_folder_that_it_started_in(tmp_path, monkeypatch):
    (tmp_path / "job").mkdir()
    monkeypatch.chdir(tmp_path / "job")
    run = on_a_local_actor()
    (tmp_path / "job").rmdir()
    assert run(lambda _: {"exists": Path.cwd().is_dir()})["exists"]


def test_a_worker_whose_code_differs_from_the_drivers_is_refused(tmp_path, monkeypatch):
    (tmp_path / "drifting.py").write_text("def work(_): return {'answer': 1}")
    monkeypatch.syspath_prepend(tmp_path)
    work = importlib.import_module("drifting").work
    with pytest.raises(RenyiError, match="is refused: its drifting is missing, or differs"):
        on_actors([work])

    def run_where_it_is_found():
        with hire(Execution(workers=1, device="cpu")) as crew:
            execute(compute("path", [Shard(lambda _: sys.path.append(str(tmp_path)) or {})]), crew)
            return execute(compute("work", [Shard(work)]), crew)[0]["answer"]

    assert run_where_it_is_found() == 1
    (tmp_path / "drifting.py").write_text("def work(_): return {'answer': 2}")
    with pytest.raises(RenyiError, match="is refused: its drifting"):
        run_where_it_is_found()
