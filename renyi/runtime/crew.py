"""The workers, as the scheduler sees them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any, Protocol

import torch

from renyi.errors import RenyiError
from renyi.runtime.cluster import cluster_is_given, connect
from renyi.runtime.code import read_early
from renyi.runtime.settings import Execution
from renyi.runtime.shard import Arrays, Shard
from renyi.runtime.worker import Worker


class Crew(Protocol):
    device_type: str
    hardware: list[str]
    """A description of each worker that has started."""

    @property
    def size(self) -> int:
        """The workers that were asked for, or that there is room for now."""

    def has_room(self) -> bool:
        """Whether a worker is free."""

    def submit(self, ticket: Any, shard: Shard) -> None: ...

    def collect(self, report: Callable[[Any, str], None], backlog: int) -> list[tuple[Any, Arrays | None]]:
        """Waits a little for shards to end. Returns their tickets, each with None if its worker was lost.

        `backlog` is the number of shards that are waiting for a worker.
        """


class InProcess:
    size = 1

    def __init__(self, device_type: str) -> None:
        self.device_type = device_type
        self._worker = Worker(torch.device(device_type))
        self.hardware = [f"in-process, {self._worker.hardware()}"]
        self._submitted: list[tuple[Any, Shard]] = []

    def has_room(self) -> bool:
        return not self._submitted

    def submit(self, ticket: Any, shard: Shard) -> None:
        self._submitted.append((ticket, shard))

    def collect(self, report: Callable[[Any, str], None], backlog: int) -> list[tuple[Any, Arrays | None]]:
        ticket, shard = self._submitted.pop()
        result = self._worker.run(shard.work, shard.asset, lambda note: report(ticket, note))
        return [(ticket, result)]


@contextmanager
def hire(execution: Execution, *, ray_by_default: bool = False) -> Iterator[Crew]:
    """Ray actors, or this process."""
    read_early("renyi")  # nodes that share a disk unpack a job's code again when it connects
    workers, device = execution.workers, execution.device
    joining = workers != 0 and cluster_is_given()
    gpus = torch.cuda.device_count() if device != "cpu" and torch.cuda.is_available() else 0
    if device == "cuda" and not gpus and not joining:
        raise RenyiError("--device cuda needs a GPU, and torch finds none. Leave the option out to use the CPU.")
    if workers == 0 or (workers is None and not ray_by_default and not joining):
        yield InProcess("cuda" if gpus else "cpu")
        return
    if find_spec("ray") is None:
        raise RenyiError("Ray is not installed. Install it, or work in this process with --workers 0.")
    from renyi.runtime.actors import Actors

    with connect(workers, gpus) as environment:
        crew = Actors(execution, environment, private=not joining)
        try:
            yield crew
        finally:
            crew.dismiss()
