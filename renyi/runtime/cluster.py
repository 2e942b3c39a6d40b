"""Joins a Ray cluster, or starts a private one that stays on this machine and ends with the work."""

import logging
import os
import secrets
import signal
import site
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

import psutil

from renyi.errors import RenyiError

PRIVATE_ENVIRONMENT = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on Linux too, this keeps every listener on loopback
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:9/",
    "RAY_GRAFANA_HOST": "DISABLED",
    # Other users of the machine can reach loopback. Ray caches the token, so it lasts as long as this process.
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    "grpc_proxy": "",  # gRPC would otherwise send loopback calls to the user's HTTP proxy
}
_OBJECT_STORE_BYTES = 2**29


def cluster_is_given() -> bool:
    """True in a submitted job, under RAY_ADDRESS, and where the caller has already connected."""
    connected = "ray" in sys.modules and sys.modules["ray"].is_initialized()
    return connected or bool(os.environ.get("RAY_ADDRESS"))


def ray_constant(name: str, value: bool) -> AbstractContextManager[object]:
    """Our only use of Ray's private names. Ray reads these from the environment on import, which may be past."""
    return patch(f"ray._private.ray_constants.{name}", value)


@contextmanager
def connect(cpus: int | None, gpus: int) -> Iterator[dict[str, str]]:
    """Connects to Ray, and yields the variables that its actors should set for themselves."""
    joining = cluster_is_given()
    # Ray would answer a plain SIGTERM with a native stack trace.
    quiet = ray_constant("RAY_DISABLE_FAILURE_SIGNAL_HANDLER", True)
    with quiet, _join() if joining else _start_private(cpus, gpus):
        yield {} if joining else {"HOME": str(Path.home())}


@contextmanager
def _join() -> Iterator[None]:
    import ray

    with ExitStack() as cleanup:
        if not ray.is_initialized():
            try:
                cleanup.enter_context(ray.init(logging_level=logging.ERROR))
            except (ConnectionError, ValueError, ray.exceptions.AuthenticationError) as error:
                raise RenyiError(f"Cannot join the cluster at RAY_ADDRESS. Correct or unset it. {error}") from error
        yield


@contextmanager
def _start_private(cpus: int | None, gpus: int) -> Iterator[None]:
    import ray

    with ExitStack() as cleanup:
        # Ray's socket paths are capped at 107 bytes, which a long TMPDIR would exceed.
        short = "/tmp" if os.access("/tmp", os.W_OK) else None
        scratch = cleanup.enter_context(tempfile.TemporaryDirectory("", "renyi", short, ignore_cleanup_errors=True))
        cleanup.enter_context(patch.dict(os.environ, PRIVATE_ENVIRONMENT))
        cleanup.enter_context(ray_constant("ENABLE_RAY_CLUSTER", False))
        # Ray asks cloud metadata addresses where it is running, unless this file is in its HOME.
        Path(scratch, "ray_bootstrap_config.yaml").write_text("{}")
        cleanup.callback(_shut_down, scratch)
        with patch.dict(os.environ, HOME=scratch, PYTHONUSERBASE=site.getuserbase()):
            ray.init(
                address="local",
                num_cpus=cpus,
                num_gpus=gpus,
                object_store_memory=_OBJECT_STORE_BYTES,
                include_dashboard=False,
                logging_level=logging.ERROR,
                log_to_driver=False,
                _temp_dir=scratch,
            )
        yield


def _shut_down(scratch: str) -> None:
    """`ray.shutdown` leaves busy actors to notice for themselves, and does nothing about a half-done start."""
    import ray

    with _uninterrupted():
        ours = []
        for child in psutil.Process().children():
            with suppress(psutil.Error):
                if child.environ().get("HOME") == scratch:
                    ours += [child, *child.children(recursive=True)]
        ray.shutdown()
        for process in ours:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(ours, timeout=5)


@contextmanager
def _uninterrupted() -> Iterator[None]:
    with ExitStack() as restore:
        if threading.current_thread() is threading.main_thread():
            restore.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield
