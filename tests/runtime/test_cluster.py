"""A cluster of several nodes, which join and die under the work."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

import renyi
from renyi import EntropySettings, Execution, RenyiError
from renyi.runtime.crew import hire
from renyi.runtime.plans import compute
from renyi.runtime.scheduler import execute
from renyi.runtime.shard import Shard
from renyi.runtime.store import open_store
from renyi.study import enumerating
from tests.servers import download, free_port, ray_cluster
from tests.support import finite_lstm, invented_forms, ngram_of

ray = pytest.importorskip("ray")
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def head():
    with ray_cluster(include_dashboard=True, dashboard_port=free_port()) as cluster:
        yield cluster


@pytest.fixture
def cluster(head):
    yield head
    for node in list(head.worker_nodes):
        head.remove_node(node, allow_graceful=False)
    while head.global_state.cluster_resources().get("CPU"):
        time.sleep(0.1)


def actors_of(node):
    raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
    return [child for child in raylet.children() if "ray::_Actor" in " ".join(child.cmdline())]


def test_a_killed_actor_and_a_killed_node_change_no_bit(cluster, tmp_path, after_shards, monkeypatch, capsys):
    monkeypatch.setitem(enumerating._PREFIXES_PER_SHARD, "cpu", 100)
    (tmp_path / "model").write_bytes(finite_lstm()[0].to_bytes())

    def measure(workers):
        execution, settings = Execution(workers=workers, device="cpu"), EntropySettings(delta=1e-7)
        return renyi.entropy(tmp_path / "model", out=tmp_path / str(workers), settings=settings, execution=execution)

    undisturbed, node = measure(0), cluster.add_node()
    after_shards(8, lambda: actors_of(node)[0].kill())
    after_shards(16, lambda: (cluster.remove_node(node, allow_graceful=False), cluster.add_node()))
    assert measure(None) == undisturbed
    assert capsys.readouterr().err.count("A worker was lost") == 2


def test_it_starts_from_no_node_uses_new_ones_and_releases_idle_ones(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("renyi.runtime.actors.IDLE_SECONDS", 1)

    def meet(context, number):
        """Ends only once two workers are in it together."""
        (tmp_path / str(number)).touch()
        while len(list(tmp_path.iterdir())) < 2:
            time.sleep(0.05)
        return {"node": np.frombuffer(ray.get_runtime_context().get_node_id().encode(), np.uint8)}

    def wait_for_release(context):
        while not ray.available_resources().get("GPU"):
            time.sleep(0.05)
        return {}

    def plan():
        met = yield from compute("together", [Shard(partial(meet, number=number)) for number in range(2)])
        yield from compute("alone", [Shard(wait_for_release)])
        return {result["node"].tobytes() for result in met}

    def drive():
        with hire(Execution(wait_minutes=2)) as crew:
            return crew.device_type, len(execute(plan(), crew))

    # Nodes are added from the main thread, since Ray's processes end with the thread that started them.
    with ray.init(), ThreadPoolExecutor() as pool:
        driver = pool.submit(drive)
        time.sleep(1)
        cluster.add_node(num_gpus=1)
        while not any(tmp_path.iterdir()) and not driver.done():
            time.sleep(0.05)
        cluster.add_node(num_gpus=1)
        assert driver.result() == ("cuda", 2)


@pytest.mark.parametrize("device", ["auto", "cuda"])
def test_a_request_that_no_node_can_meet_ends_at_the_deadline(cluster, tmp_path, device):
    (tmp_path / "model").write_bytes(finite_lstm()[0].to_bytes())
    with pytest.raises(RenyiError, match="has had no node with a free"):
        renyi.entropy(tmp_path / "model", execution=Execution(device=device, wait_minutes=0.02))


DRIVER = """
import itertools, os, signal, sys
from renyi.cli.main import main
from renyi.runtime.actors import Actors
from renyi.study import enumerating

enumerating._PREFIXES_PER_SHARD["cpu"], enumerating._MAX_SHARDS = 1, 1200
log, last, submit, counter = open(sys.argv[1], "a", 1), int(sys.argv[2]), Actors.submit, itertools.count(1)

def logged(self, ticket, shard):
    print(ticket.key, file=log)
    submit(self, ticket, shard)
    if next(counter) == last:
        os.kill(os.getpid(), signal.SIGKILL)

Actors.submit = logged
sys.exit(main(sys.argv[3:]))
"""


def test_a_killed_driver_resumes_over_1000_shards_and_repeats_one_per_worker(cluster, bucket, s3_server, tmp_path):
    cluster.add_node(), cluster.add_node()
    (tmp_path / "model").write_bytes(ngram_of(invented_forms(400), 3, 0.1).to_bytes())

    def drive(kill_at, *flags):
        command = ["entropy", tmp_path / "model", "--delta", "3e-6", "--device", "cpu", "--json", *flags]
        arguments = [sys.executable, "-c", DRIVER, tmp_path / "log", str(kill_at), *command]
        return subprocess.run(arguments, capture_output=True, text=True, timeout=600)

    assert drive(1050, "--out", bucket, "--workers", "2").returncode == -signal.SIGKILL
    assert len(open_store(bucket).names("shards")) >= 1048
    resumed = drive(0, "--out", bucket, "--workers", "2")
    assert json.loads(resumed.stdout) == json.loads(drive(0, "--workers", "0").stdout)
    submitted = (tmp_path / "log").read_text().splitlines()
    assert len(submitted) > 1060
    assert 1 <= len(submitted) - len(set(submitted)) <= 2


@pytest.mark.parametrize("s3_server", ["minio" if shutil.which("minio") else "moto"], indirect=True)
def test_a_submitted_job_writes_to_s3_and_a_link_downloads_its_summary(cluster, bucket, s3_server):
    cluster.add_node(), cluster.add_node()
    programs = Path(sys.executable).parent

    def submit(arguments):
        environment = json.dumps({"env_vars": s3_server.environment})
        command = [programs / "ray", "job", "submit", "--working-dir", ".", "--runtime-env-json", environment]
        command += ["--", programs / "python", "jobs/run.py", *arguments.split()]
        variables = os.environ | {"RAY_ADDRESS": f"http://{cluster.webui_url}"}
        return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True, timeout=600)

    small = "--hidden-size 16 --steps 30 --tolerance 0.5 --refits 2 --folds 0 --draws 0 --lexicons 50"
    finished = submit(f"jobs/english-full.toml --out {bucket}/full {small}")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    summary = pd.read_parquet(io.BytesIO(download(renyi.share(f"{bucket}/full").links["summary.parquet"])))
    assert summary.entries.tolist() == [30_921] * 2
    assert "Ray actor" in renyi.load(f"{bucket}/full").manifest["hardware"]["workers"][0]
    assert "would be deleted with this Ray job" in submit("--out results").stdout
