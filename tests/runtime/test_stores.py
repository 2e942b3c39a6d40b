"""What a folder and a bucket must both do, and what only S3 can get wrong."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import renyi
from renyi import EntropySettings, Execution, RenyiError
from renyi.runtime import inputs, s3
from renyi.runtime.runs import Run, publish
from renyi.runtime.store import open_file, open_store
from renyi.study import enumerating
from tests.servers import download, free_port
from tests.support import finite_lstm


@pytest.fixture(params=["folder", "bucket"])
def store(request, tmp_path, bucket):
    return open_store(tmp_path / "out" if request.param == "folder" else f"{bucket}/a b/é+/")


def test_names_and_bytes(store):
    assert (store.read("a/b"), store.names("a")) == (None, [])
    for name in "a/c/d", "a/b", "ab":
        store.write(name, name.encode())
    store.delete("never")
    assert [store.read(name) for name in store.names("a")] == [b"a/b", b"a/c/d"]
    store.delete("a/b")
    assert store.names("a") == ["a/c/d"]


def test_runs_that_finish_together_leave_one_whole_run_at_the_top(store):
    start = threading.Barrier(4)

    def finish(number):
        start.wait()
        files = {name: bytes([number]) for name in ("a", "b", "c", f"models/{number}")}
        return publish(store, files, {"study": "test"}, [])

    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(finish, range(4)))
    assert [run.read("c") for run in runs] == [bytes([number]) for number in range(4)]
    top = json.loads(store.read("manifest.json"))
    assert top == Run.latest(store).manifest
    assert [store.read(name) for name in top["files"]] == [store.read(f"{top['run']}/a")] * 4
    assert store.names("models") == top["files"][-1:]


def test_a_run_that_was_cut_short_is_not_the_latest_and_a_newer_format_is_refused(store):
    with pytest.raises(RenyiError, match="holds no finished study"):
        Run.latest(store)
    run = publish(store, {"a": b"whole"}, {"study": "test"}, [])
    store.write("runs/00002-cut-short/a", b"half")
    assert Run.latest(store).read("a") == b"whole"
    store.write(f"{run.folder}manifest.json", json.dumps(run.manifest | {"format_version": 99}).encode())
    with pytest.raises(RenyiError, match="Upgrade renyi"):
        Run.latest(store)


def test_inputs_come_as_files_or_folders_and_errors_name_their_address(bucket, monkeypatch):
    store = open_store(bucket)
    for name in "data/a.tsv", "data/deep/b.tsv", "data.tsv", "database":
        store.write(name, name.encode())
    with inputs.local(f"{bucket}/data") as path:
        assert sorted(each.read_text() for each in path.rglob("*.tsv")) == ["data/a.tsv", "data/deep/b.tsv"]
    assert not path.exists()
    with pytest.raises(RenyiError, match=f"^{bucket}/data.tsv is damaged"):
        renyi.entropy(f"{bucket}/data.tsv")
    with pytest.raises(RenyiError, match=f"nothing at {bucket}/dat\\."):
        renyi.inspect(f"{bucket}/dat")
    monkeypatch.setattr(inputs, "MAX_DOWNLOAD_BYTES", 5)
    with pytest.raises(RenyiError, match="over the limit"):
        renyi.inspect(f"{bucket}/data.tsv")


def test_a_lack_of_access_is_explained(bucket, s3_server, monkeypatch):
    def refused(address, message, open_it=open_store):
        with pytest.raises(RenyiError, match=message):
            open_it(address)

    refused("s3://no-such-bucket/out", "bucket does not exist")
    refused(bucket, "is a folder", open_file)
    refused(Path(bucket), "as a string")
    if s3_server.kind == "minio":  # moto takes any key
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
        refused(bucket, "does not accept these credentials")
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")
    refused(bucket, "Could not connect.*AWS_ENDPOINT_URL")


@pytest.mark.parametrize("outage", ["short", "long"])
def test_an_outage_changes_no_bit(bucket, s3_server, after_shards, monkeypatch, outage):
    monkeypatch.setitem(enumerating._PREFIXES_PER_SHARD, "cpu", 300)
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    open_store(bucket).write("model", finite_lstm()[0].to_bytes())

    def measure(out):
        settings, execution = EntropySettings(delta=1e-6), Execution(device="cpu")
        return renyi.entropy(f"{bucket}/model", out=out, settings=settings, execution=execution)

    undisturbed, recovery = measure(None), threading.Timer(1.5, s3_server.start)
    if outage == "short":
        after_shards(6, lambda: (s3_server.stop(), recovery.start()))
    else:
        monkeypatch.setattr(s3, "OUTAGE_SECONDS", 1)
        after_shards(6, s3_server.stop)
        with pytest.raises(RenyiError, match="Finished shards are kept"):
            measure(bucket)
        s3_server.start()
        assert sum("conditions" not in name for name in open_store(bucket).names("shards")) == 5
    assert measure(bucket) == undisturbed
    assert len(open_store(bucket).names("shards")) > 6


def test_a_link_ends_with_the_credentials_that_signed_it(bucket, tmp_path, monkeypatch):
    day, store = timedelta(days=1), open_store(bucket)
    store.write("a b", b"shared")
    assert download(store.link("a b", day)) == b"shared"
    assert store.expiry(day).caveat == ""
    monkeypatch.setattr(store._session.get_credentials(), "token", "temporary")
    assert "sooner" in store.expiry(day).caveat
    end = datetime.now(UTC) + timedelta(hours=1)
    monkeypatch.setattr(store._session.get_credentials(), "_expiry_time", end, raising=False)
    assert store.expiry(day).time == end
