import itertools
import os
import shutil

import pytest
import torch
from hypothesis import HealthCheck, settings

from renyi.runtime.settings import Execution
from renyi.runtime.shelf import Shelf
from tests.servers import S3Server
from tests.support import finite_lstm, finite_ngram, invented_forms, invented_reviews, write_lexicon

settings.register_profile(
    "seeded", derandomize=True, max_examples=25, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", params=["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"])
def device(request):
    """Tests that take this also run on a GPU, where there is one."""
    return torch.device(request.param)


@pytest.fixture(scope="session")
def here(device):
    return Execution(workers=0, device=device.type)


@pytest.fixture(scope="session", params=[finite_lstm, finite_ngram], ids=["lstm", "ngram"])
def finite(request, tmp_path_factory):
    """A model's path, and every one of its words with its probability."""
    file, words = request.param()
    assert sum(words.values()) == pytest.approx(1, abs=1e-12)
    path = tmp_path_factory.mktemp("finite") / "model.safetensors"
    path.write_bytes(file.to_bytes())
    return path, words


@pytest.fixture(scope="session")
def reviews():
    return invented_reviews()


@pytest.fixture
def lexicon(tmp_path):
    return write_lexicon(tmp_path / "invented.tsv", invented_forms(400))


@pytest.fixture(scope="session", params=["moto", "minio"])
def s3_server(request, tmp_path_factory):
    pytest.importorskip("moto")
    if request.param == "minio" and not shutil.which("minio"):
        pytest.skip("put MinIO's server on the PATH")
    server = S3Server(request.param, tmp_path_factory.mktemp("s3"))
    server.start()
    yield server
    server.stop()


@pytest.fixture
def bucket(s3_server, monkeypatch):
    """The address of an empty bucket."""
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    for name, value in s3_server.environment.items():
        monkeypatch.setenv(name, value)
    return s3_server.new_bucket()


@pytest.fixture
def after_shards(monkeypatch):
    """Arranges for something to happen in mid-run, when that many shards have ended."""

    def arrange(count, happen):
        save, counter = Shelf._save, itertools.count(1)

        def counting(self, finished):
            if next(counter) == count:
                happen()
            save(self, finished)

        monkeypatch.setattr(Shelf, "_save", counting)

    return arrange
