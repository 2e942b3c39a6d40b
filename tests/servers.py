"""An S3 server and a Ray cluster of several nodes, both on loopback."""

import os
import secrets
import socket
import subprocess
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

from renyi.runtime.cluster import PRIVATE_ENVIRONMENT, ray_constant

KEY, SECRET = "testkey", "testsecret"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def download(link):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(link, timeout=30) as response:
        return response.read()


class S3Server:
    """moto or MinIO. Its objects outlast a `stop`."""

    def __init__(self, kind, folder):
        self.kind, self._folder, self._port = kind, folder, free_port()
        self.environment = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self._port}",
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
            "NO_PROXY": "127.0.0.1",
        }

    def start(self):
        if self.kind == "moto":
            from moto.server import ThreadedMotoServer

            self._server = ThreadedMotoServer("127.0.0.1", self._port, verbose=False)
            self._server.start()
            return
        quiet = dict.fromkeys(["MINIO_UPDATE", "MINIO_BROWSER", "MINIO_CALLHOME_ENABLE"], "off")
        self._server = subprocess.Popen(
            ["minio", "server", "--quiet", "--address", f"127.0.0.1:{self._port}", self._folder],
            env=os.environ | quiet | {"MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET},
        )
        while self._server.poll() is None:
            with suppress(OSError):
                download(f"http://127.0.0.1:{self._port}/minio/health/cluster")
                return
            time.sleep(0.05)
        raise RuntimeError("MinIO did not start")

    def stop(self):
        if self.kind == "moto":
            self._server.stop()
        else:
            self._server.kill()
            self._server.wait()

    def new_bucket(self):
        import boto3

        name = f"test-{secrets.token_hex(4)}"
        boto3.Session().client("s3").create_bucket(Bucket=name)
        return f"s3://{name}"


@contextmanager
def ray_cluster(**head):
    """A head that takes no shards, as in cluster.yaml. RAY_ADDRESS leads to it."""
    import ray
    from ray.cluster_utils import Cluster

    quick_to_notice = {
        "health_check_initial_delay_ms": 0,
        "health_check_period_ms": 500,
        "health_check_failure_threshold": 3,
    }
    with (
        tempfile.TemporaryDirectory(prefix="ray", dir="/tmp", ignore_cleanup_errors=True) as scratch,
        patch.dict(os.environ, PRIVATE_ENVIRONMENT, HOME=scratch, RAY_TMPDIR=scratch),
        ray_constant("ENABLE_RAY_CLUSTER", False),
    ):
        Path(scratch, "ray_bootstrap_config.yaml").write_text("{}")
        cluster = Cluster()
        try:
            head = {"include_dashboard": False, "_system_config": quick_to_notice} | head
            cluster.add_node(num_cpus=0, **head)
            os.environ["RAY_ADDRESS"] = cluster.address
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()
