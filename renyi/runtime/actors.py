"""A crew of Ray actors."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ray
import torch
from ray.exceptions import OutOfMemoryError, RayActorError, RayError, RayTaskError

from renyi.errors import RenyiError
from renyi.runtime.shard import Arrays, Asset, Shard
from renyi.runtime.worker import Worker

_POLL_SECONDS = 0.5
_PLACEMENT_SECONDS = 600
_BYTES_PER_WORKER = 2**30
_STARTING = object()  # the ticket of an actor's first call


class _Actor:
    def __init__(self, environment: dict[str, str]) -> None:
        os.environ.update(environment)
        # An actor can see a GPU that it was not given, or be given one that torch cannot use.
        on_gpu = bool(ray.get_gpu_ids()) and torch.cuda.is_available()
        self._worker = Worker(torch.device("cuda" if on_gpu else "cpu"))
        self._note = ""

    def run(self, function: Callable[..., Arrays], asset: Asset | None, arguments: tuple[Any, ...]) -> Arrays:
        self._note = ""
        return self._worker.run(function, asset, arguments, lambda note: setattr(self, "_note", note))

    def note(self) -> str:
        return self._note

    def hardware(self) -> str:
        return f"Ray actor, {self._worker.hardware()}"


class Actors:
    """Gives work only to actors that have answered, and replaces any that is lost."""

    def __init__(self, workers: int | None, device: str, environment: dict[str, str]) -> None:
        resources = ray.cluster_resources()
        gpus = 0 if device == "cpu" else int(resources.get("GPU", 0))
        cpus = int(min(resources.get("CPU", 0), resources.get("memory", 0) // _BYTES_PER_WORKER))
        self.device_type = "cuda" if gpus or device == "cuda" else "cpu"
        self.size = workers or max(gpus if self.device_type == "cuda" else cpus, 1)
        share = 1 / -(-self.size // (gpus or self.size)) if self.device_type == "cuda" else 0
        # The second thread answers `note` while the first computes.
        self._class = ray.remote(_Actor).options(num_cpus=1, num_gpus=share, max_concurrency=2)
        self.hardware: list[str] = []
        self._environment = environment
        self._idle: list[Any] = []
        self._calls: dict[Any, tuple[Any, Any]] = {}  # a call's reference → its actor and its ticket
        self._assets: dict[str, Any] = {}
        self._last_working = self._last_polled = time.monotonic()
        for _ in range(self.size):
            self._start_actor()

    def has_room(self) -> bool:
        return bool(self._idle)

    def submit(self, ticket: Any, shard: Shard) -> None:
        if shard.asset and shard.asset.sha256 not in self._assets:
            self._assets[shard.asset.sha256] = ray.put(shard.asset)
        actor, asset = self._idle.pop(), shard.asset and self._assets[shard.asset.sha256]
        self._calls[actor.run.remote(shard.function, asset, shard.arguments)] = actor, ticket

    def collect(self, report: Callable[[Any, str], None]) -> list[tuple[Any, Arrays | None]]:
        self._watch(report)
        ended = []
        for call in ray.wait(list(self._calls), timeout=_POLL_SECONDS)[0]:
            actor, ticket = self._calls.pop(call)
            try:
                result = ray.get(call)
                self._idle.append(actor)
            except RayTaskError as error:
                self._idle.append(actor)
                raise error.cause if isinstance(error.cause, RenyiError) else error from None
            except (RayActorError, OutOfMemoryError) as error:
                if getattr(error, "actor_init_failed", False):
                    raise
                result = None
                ray.kill(actor)
                self._start_actor()
            if ticket is not _STARTING:
                ended.append((ticket, result))
            elif result:
                self.hardware.append(result)
        return ended

    def dismiss(self) -> None:
        for actor in [*self._idle, *(actor for actor, _ in self._calls.values())]:
            ray.kill(actor)

    def _start_actor(self) -> None:
        actor: Any = self._class.remote(self._environment)
        self._calls[actor.hardware.remote()] = actor, _STARTING

    def _watch(self, report: Callable[[Any, str], None]) -> None:
        now = time.monotonic()
        working = [(actor, ticket) for actor, ticket in self._calls.values() if ticket is not _STARTING]
        if working or self._idle:
            self._last_working = now
        elif now - self._last_working > _PLACEMENT_SECONDS:
            raise RenyiError(
                f"No worker has started in {_PLACEMENT_SECONDS} s. "
                f"Check that the cluster has a free node with a {'GPU' if self.device_type == 'cuda' else 'CPU'}."
            )
        if now - self._last_polled > _POLL_SECONDS:
            self._last_polled = now
            notes = {actor.note.remote(): ticket for actor, ticket in working}
            for call in ray.wait(list(notes), num_returns=len(notes), timeout=0.02)[0] if notes else []:
                with suppress(RayError):  # a loss shows in the shard's own call
                    report(notes[call], ray.get(call))
