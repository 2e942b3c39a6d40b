"""The Python that we need, and the libraries' private names, each with a test that fails if the library moves it."""

import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import torch

from renyi.models.lstm.kernels import onednn
from renyi.runtime.cluster import ray_constant
from renyi.runtime.s3 import end_of

ROOT = Path(__file__).parents[1]


def test_each_private_name_stands_in_one_file():
    private = re.compile(r"\b(?:ray|torch|botocore|boto3|numba|np|pd)(?:\.\w+)*\._[a-z]|_expiry_time")
    using = {path.name for path in (ROOT / "renyi").rglob("*.py") if private.search(path.read_text())}
    assert using == {"onednn.py", "cluster.py", "s3.py", "pickles.py"}  # the last only reads a name in a file


@pytest.mark.skipif(not onednn.AVAILABLE, reason="needs oneDNN")
def test_onednn_multiplies():
    x, weight, bias = torch.rand(16, 8), torch.rand(4, 8), torch.rand(4)
    torch.testing.assert_close(onednn.product(x, onednn.pack(weight), bias), x @ weight.T + bias)
    if (cpu := Path("/proc/cpuinfo")).exists():
        assert onednn.has_bfloat16() == ("avx512_bf16" in cpu.read_text())


def test_ray_still_reads_the_constant_that_keeps_it_on_loopback():
    ray = pytest.importorskip("ray")
    from ray._private import services

    with ray_constant("ENABLE_RAY_CLUSTER", False):
        assert services.get_node_ip_address() == ray.util.get_node_ip_address() == "127.0.0.1"
    assert "ray_constants.ENABLE_RAY_CLUSTER" in Path(services.__file__).read_text()


def test_ray_still_has_the_constant_that_quietens_sigterm():
    """tests/runtime/test_private_ray.py shows its effect."""
    ray = pytest.importorskip("ray")
    with ray_constant("RAY_DISABLE_FAILURE_SIGNAL_HANDLER", True):
        assert ray._private.ray_constants.RAY_DISABLE_FAILURE_SIGNAL_HANDLER


def test_botocore_still_says_when_its_credentials_end():
    credentials = pytest.importorskip("botocore.credentials")
    end = datetime.now(UTC).replace(microsecond=0) + timedelta(hours=1)
    metadata = {"access_key": "key", "secret_key": "secret", "token": "token", "expiry_time": end.isoformat()}
    assert end_of(credentials.RefreshableCredentials.create_from_metadata(metadata, lambda: metadata, "test")) == end


def test_another_python_is_told_which_is_needed_and_why():
    pretend = "import runpy, sys, unittest.mock as mock; sys.modules['setuptools'] = mock.Mock(); "
    pretend += "sys.version_info = (3, 15, 1); runpy.run_path('setup.py')"
    refusal = subprocess.run([sys.executable, "-c", pretend], cwd=ROOT, capture_output=True, text=True).stderr
    assert f"needs Python {(ROOT / '.python-version').read_text().strip()}, and this is Python 3.15. Ray" in refusal
    made = subprocess.run(["make", "-B", "install", "PYTHON=absent"], cwd=ROOT, capture_output=True, text=True)
    assert made.returncode
    assert "uv python install 3.14" in made.stderr
