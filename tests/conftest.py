import pytest
import torch
from hypothesis import HealthCheck, settings

from renyi.study.settings import Execution
from tests.support import finite_lstm, finite_ngram, invented_forms, write_lexicon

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


@pytest.fixture
def lexicon(tmp_path):
    return write_lexicon(tmp_path / "invented.tsv", invented_forms(400))
