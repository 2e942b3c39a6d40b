"""The Ray that the command starts for itself, with none of Ray's own switches set."""

import ipaddress
import os
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

pytest.importorskip("ray")

ENDLESS_FIT = ["--patience", "1000000", "--steps", "1000000"]


@contextmanager
def running(lexicon, tmp_path, *flags, **variables):
    (tmp_path / "home").mkdir()
    environment = {
        name: value for name, value in os.environ.items() if not name.upper().startswith(("RAY_", "NO_PROXY"))
    }
    environment |= {"HOME": str(tmp_path / "home")} | variables
    command = [sys.executable, "-m", "renyi", "run", lexicon, "--out", tmp_path / "out", "--workers", "2", *flags]
    with subprocess.Popen(
        command, env=environment, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as driver:
        try:
            yield driver
        finally:
            driver.kill()


def wait_until_working(driver):
    assert any("done in" in line for line in driver.stderr)
    return psutil.Process(driver.pid).children(recursive=True)


def alive(processes):
    living = []
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living


def is_loopback(address):
    return ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback


def test_it_stays_on_loopback_sends_nothing_to_a_proxy_and_leaves_nothing(lexicon, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        proxies = dict.fromkeys(["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"], address)
        with running(lexicon, tmp_path, "--refits", "2", "--folds", "0", "--lexicons", "100", **proxies) as driver:
            family = wait_until_working(driver)
            sockets = []
            for process in [psutil.Process(driver.pid), *family]:
                with suppress(psutil.NoSuchProcess):  # Ray retires spare workers
                    sockets += process.net_connections()
            driver.communicate(timeout=300)
        assert not select.select([proxy], [], [], 0)[0]
    assert driver.returncode == 0
    assert sum(found.status == psutil.CONN_LISTEN for found in sockets) >= 5
    assert all(is_loopback(end.ip) for found in sockets for end in (found.laddr, found.raddr) if end)
    assert not alive(family)
    assert not (tmp_path / "home/.ray").exists()


@pytest.mark.parametrize("moment", ["starting", "working"])
def test_ctrl_c_leaves_no_process(lexicon, tmp_path, moment):
    with running(lexicon, tmp_path, *ENDLESS_FIT) as driver:
        family = wait_until_working(driver) if moment == "working" else []
        while not any(process.name() == "gcs_server" for process in alive(family)):
            assert driver.poll() is None
            time.sleep(0.05)
            family = psutil.Process(driver.pid).children(recursive=True)
        os.killpg(driver.pid, signal.SIGINT)
        _, errors = driver.communicate(timeout=120)
    assert driver.returncode == 130
    assert errors.endswith("renyi: Interrupted.\n")
    assert "Traceback" not in errors
    assert not alive(family)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_driver_takes_its_ray_with_it(lexicon, tmp_path, ending):
    with running(lexicon, tmp_path, *ENDLESS_FIT) as driver:
        family = wait_until_working(driver)
        driver.send_signal(ending)
        driver.wait(timeout=120)
        assert ending == signal.SIGKILL or "***" not in driver.stderr.read()  # the start of a native stack trace
    if ending == signal.SIGKILL:  # no clean-up can run, and Ray's two idle agents may outlive the rest
        for process in alive(family):
            with suppress(psutil.Error):
                if "agent" in " ".join(process.cmdline()[:3]).lower():
                    process.kill()
    for _ in range(600):
        if alive(family):
            time.sleep(0.1)
    assert not alive(family)
