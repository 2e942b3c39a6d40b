"""A crew of Ray actors, which grows with the work that waits and shrinks when there is none."""

import os
import platform
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import ray
import torch
from ray import cloudpickle
from ray.exceptions import RayError, RayTaskError, RuntimeEnvSetupError

from renyi.errors import RenyiError
from renyi.runtime.code import Code, read_early
from renyi.runtime.settings import Execution
from renyi.runtime.shard import Arrays, Shard
from renyi.runtime.worker import Worker

IDLE_SECONDS = 60
_POLL_SECONDS = 0.5
_BYTES_PER_WORKER = 2**30
_MIN_SPARE = 16
_FAILED_STARTS_BORNE = 3  # in a row: one may have met a node that was still being set up
_STARTING = object()  # the ticket of an actor's first call


class _Actor:
    def __init__(self, environment: dict[str, str], import_path: list[str]) -> None:
        os.environ.update(environment)
        sys.path += [folder for folder in import_path if folder not in sys.path]
        read_early("renyi")
        os.chdir("/")  # a node on the same disk may replace a job's folder, and numba cannot compile in a deleted one
        # An actor can see a GPU that it was not given, or be given one that torch cannot use.
        on_gpu = bool(ray.get_gpu_ids()) and torch.cuda.is_available()
        self._worker = Worker(torch.device("cuda" if on_gpu else "cpu"))
        self._note = ""

    def run(self, code: Code, pickled_work: bytes, assets: list[ray.ObjectRef]) -> Arrays:
        """The work and its asset come packed, since unpacking them already needs the driver's code."""
        if differing := code.differences():
            raise RenyiError(
                f"The worker on {platform.node()} is refused: its {', '.join(differing)} is missing, or differs from "
                "the driver's. Submit a job with --working-dir, which gives every node the same code."
            )
        self._note, asset = "", ray.get(assets[0]) if assets else None
        return self._worker.run(cloudpickle.loads(pickled_work), asset, lambda note: setattr(self, "_note", note))

    def note(self) -> str:
        return self._note

    def hardware(self) -> str:
        return f"Ray actor, {self._worker.hardware()}"


class Actors:
    """Gives work only to actors that have answered. One that is still waiting for a node makes a cluster grow."""

    def __init__(self, execution: Execution, environment: dict[str, str], *, private: bool) -> None:
        self._execution, self._environment, self._private = execution, environment, private
        # On this machine, an actor finds a user's model wherever the driver does.
        self._import_path = [str(Path(folder).resolve()) for folder in sys.path] if private else []
        self.hardware: list[str] = []
        self._idle: list[tuple[Any, float]] = []  # each actor and since when, the newest last
        self._calls: dict[Any, tuple[Any, Any]] = {}  # a call's reference → its actor and its ticket
        self._notes: dict[Any, Any] = {}
        self._assets: dict[str, Any] = {}
        self._failed_starts = 0
        self.device_type = self._choose_device()
        self._last_working = self._last_backlog = self._last_polled = time.monotonic()
        self._class = ray.remote(_Actor).options(**self._needs())
        self._limit = self._most_actors()
        self._start_actors(self.size)

    @property
    def size(self) -> int:
        if self._execution.workers:
            return self._execution.workers
        have = ray.cluster_resources()
        cpus = min(have.get("CPU", 0), have.get("memory", 0) // _BYTES_PER_WORKER)
        return max(int(have.get("GPU", 0) if self.device_type == "cuda" else cpus), 1)

    def has_room(self) -> bool:
        return bool(self._idle)

    def submit(self, ticket: Any, shard: Shard) -> None:
        if shard.asset and shard.asset.sha256 not in self._assets:
            self._assets[shard.asset.sha256] = ray.put(shard.asset)
        (actor, _), assets = self._idle.pop(), [self._assets[shard.asset.sha256]] if shard.asset else []
        self._calls[actor.run.remote(shard.code, cloudpickle.dumps(shard.work), assets)] = actor, ticket

    def collect(self, report: Callable[[Any, str], None], backlog: int) -> list[tuple[Any, Arrays | None]]:
        self._resize(backlog)
        if time.monotonic() - self._last_polled > _POLL_SECONDS:
            self._last_polled, self._limit = time.monotonic(), self._most_actors()
            self._pass_on_notes(report)
        ray.wait(list(self._calls), timeout=_POLL_SECONDS)
        ended = []
        for call in _ready(self._calls):
            actor, ticket = self._calls.pop(call)
            result = self._result(actor, call)
            if ticket is not _STARTING:
                ended.append((ticket, result))
            elif result:
                self._welcome(result)
        return ended

    def dismiss(self) -> None:
        for actor, _ in [*self._idle, *self._calls.values()]:
            ray.kill(actor)

    def _choose_device(self) -> str:
        if self._execution.device != "auto":
            return self._execution.device
        if not ray.cluster_resources().get("CPU"):  # workers start from zero, so ask for one to see what comes
            print("The cluster has no worker yet. Waiting for one.", file=sys.stderr)
            probe = ray.remote(num_cpus=1)(lambda: None).remote()
            if not ray.wait([probe], timeout=60 * self._execution.wait_minutes)[0]:
                ray.cancel(probe)
                raise self._no_node("CPU")
        return "cuda" if ray.cluster_resources().get("GPU") else "cpu"

    def _needs(self) -> dict[str, Any]:
        # The second thread answers `note` while the first computes.
        needs: dict[str, Any] = {"num_cpus": 1, "max_concurrency": 2}
        if self.device_type == "cpu":
            return needs if self._private else needs | {"memory": _BYTES_PER_WORKER}
        sharing = -(-self.size // int(ray.cluster_resources()["GPU"])) if self._private else 1
        return needs | {"num_gpus": 1 / sharing}

    def _most_actors(self) -> int:
        size = self.size
        return size if self._private or self._execution.workers else size + max(size, _MIN_SPARE)

    def _start_actors(self, count: int) -> None:
        for _ in range(count):
            actor: Any = self._class.remote(self._environment, self._import_path)
            self._calls[actor.hardware.remote()] = actor, _STARTING

    def _resize(self, backlog: int) -> None:
        """Replaces lost actors, asks for more while shards wait, and lets go of those that nothing needs."""
        now = time.monotonic()
        starting = [call for call, (_, ticket) in self._calls.items() if ticket is _STARTING]
        if self._idle or len(starting) < len(self._calls):
            self._last_working = now
        elif now - self._last_working > 60 * self._execution.wait_minutes:
            raise self._no_node("GPU" if self.device_type == "cuda" else "CPU and 1 GiB")
        while self._idle and now - self._idle[0][1] > IDLE_SECONDS:
            ray.kill(self._idle.pop(0)[0])
        if backlog:
            self._last_backlog = now
            self._start_actors(min(backlog - len(starting), self._limit - len(self._calls) - len(self._idle)))
        elif now - self._last_backlog > IDLE_SECONDS:
            for call in starting:
                ray.kill(self._calls.pop(call)[0])

    def _result(self, actor: Any, call: Any) -> Any:
        """None if the actor, its node or its answer was lost."""
        try:
            result = ray.get(call)
        except RayTaskError as error:
            ray.kill(actor)
            raise error.cause if isinstance(error.cause, RenyiError) else error from None
        except RayError as error:
            ray.kill(actor)
            if isinstance(error, RuntimeEnvSetupError) or getattr(error, "actor_init_failed", False):
                self._failed_starts += 1
                if self._failed_starts > _FAILED_STARTS_BORNE:
                    raise
            return None
        self._idle.append((actor, time.monotonic()))
        return result

    def _welcome(self, hardware: str) -> None:
        if self.device_type == "cuda" and "CPU (" in hardware and hardware not in self.hardware:
            print("A worker has a GPU that its torch cannot use, so it computes on the CPU.", file=sys.stderr)
        self.hardware.append(hardware)
        self._failed_starts = 0

    def _pass_on_notes(self, report: Callable[[Any, str], None]) -> None:
        """Reads the answers to the last round of questions, so that it never waits for one."""
        for note in _ready(self._notes):
            if self._notes[note] in self._calls:
                with suppress(RayError):  # a loss shows in the shard's own call
                    report(self._calls[self._notes[note]][1], ray.get(note))
        working = {call: actor for call, (actor, ticket) in self._calls.items() if ticket is not _STARTING}
        self._notes = {actor.note.remote(): call for call, actor in working.items()}

    def _no_node(self, need: str) -> RenyiError:
        return RenyiError(
            f"For {self._execution.wait_minutes:g} minutes the cluster has had no node with a free {need}. "
            "Check `ray status` and your quotas, or change --device or --wait-minutes."
        )


def _ready(calls: dict[Any, Any]) -> list[Any]:
    return ray.wait(list(calls), num_returns=len(calls), timeout=0)[0] if calls else []
