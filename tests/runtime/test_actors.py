"""Ray actors, on one private cluster that these tests share."""

import os
import signal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import renyi
from renyi import RenyiError
from renyi.runtime.cluster import connect
from renyi.runtime.crew import hire
from renyi.runtime.scheduler import execute
from renyi.runtime.settings import Execution
from renyi.runtime.shard import Shard, Stage
from renyi.study import enumerating, null
from renyi.study.settings import StudySettings

pytest.importorskip("ray")


@pytest.fixture(scope="module", autouse=True)
def cluster():
    with connect(cpus=2, gpus=1):  # a GPU that Ray counts, whether or not torch can use it
        yield


def on_actors(function, calls, workers=1, device="cpu"):
    def plan():
        return (yield Stage("test", [Shard(function, None, arguments) for arguments in calls]))

    with hire(Execution(workers=workers, device=device)) as crew:
        return execute(plan(), crew)


def test_a_study_is_the_same_to_the_last_bit_with_0_1_and_2_workers(lexicon, tmp_path, monkeypatch):
    monkeypatch.setitem(enumerating._PREFIXES_PER_SHARD, "cpu", 20_000)
    monkeypatch.setattr(null, "_WORDS_PER_SHARD", 100_000)
    settings = StudySettings(
        hidden_size=64, learning_rate=0.01, steps=80, delta=1e-6, lexicons=2000, refits=3, folds=2, draws=8
    )
    outputs = []
    for workers in 0, 1, 2:
        out = tmp_path / str(workers)
        summary = renyi.run(
            lexicon, out=out, settings=settings, execution=Execution(workers=workers, device="cpu")
        ).summary
        outputs.append({path.name: path.read_bytes() for path in [*out.glob("*.parquet"), *out.glob("models/*")]})
        assert len(list(out.glob("shards/*"))) > 30
        assert ("Ray actor" in (out / "manifest.json").read_text()) == (workers > 0)
    assert len(outputs[0]) == 11
    assert outputs[0] == outputs[1] == outputs[2]
    pd.testing.assert_frame_equal(summary, pd.read_parquet(out / "summary.parquet"))


def test_a_killed_actor_costs_only_its_shard(tmp_path):
    def die_once(context, number):
        with (tmp_path / "calls").open("a") as calls:
            calls.write(str(number))
        if number == 2 and (tmp_path / "calls").read_text().count("2") == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        return {"number": np.array(number)}

    assert [result["number"] for result in on_actors(die_once, [(n,) for n in range(5)])] == [0, 1, 2, 3, 4]
    assert (tmp_path / "calls").read_text() == "012234"


@pytest.mark.parametrize("kind", [RenyiError, ZeroDivisionError])
def test_an_error_in_a_shard_reaches_the_driver(kind):
    def fail(context):
        raise kind("the cause")

    with pytest.raises(kind, match="the cause") as raised:
        on_actors(fail, [()])
    assert ("Traceback" in str(raised.value) or "fail" in str(raised.value)) == (kind is not RenyiError)


def test_an_actor_uses_cuda_only_when_ray_assigns_a_gpu_and_torch_has_one():
    def look(context):
        import ray
        import torch

        return {"seen": np.array([bool(ray.get_gpu_ids()), torch.cuda.is_available(), context.device.type == "cuda"])}

    for device in "auto", "cpu":
        assigned, usable, used = on_actors(look, [()], device=device)[0]["seen"]
        assert assigned == (device == "auto")
        assert used == (assigned and usable)


def test_an_actor_does_not_depend_on_the_folder_that_it_started_in(tmp_path, monkeypatch):
    from renyi.runtime.actors import _Actor

    (tmp_path / "job").mkdir()
    monkeypatch.chdir(tmp_path / "job")
    actor = _Actor({})
    (tmp_path / "job").rmdir()
    assert actor.run(lambda _: {"exists": Path.cwd().is_dir()}, None, ())["exists"]
