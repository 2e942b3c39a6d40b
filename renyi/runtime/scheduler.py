"""The one scheduling loop: runs a plan's shards on a crew, and stores them so that a second run resumes."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import safetensors.numpy
from rich.progress import TaskID

from renyi.errors import RenyiError
from renyi.runtime.crew import Crew
from renyi.runtime.progress import Progress
from renyi.runtime.shard import Arrays, Plan, Shard, Stage, T
from renyi.runtime.store import Store
from renyi.runtime.worker import one_thread

_MAX_ATTEMPTS = 3


def execute(plan: Plan[T], crew: Crew, store: Store | None = None) -> T:
    with one_thread(), Progress() as progress:
        return _Scheduler(crew, store, progress).run(plan)


class _Join:
    """Gathers what a plan is waiting for, in the order that it asked."""

    def __init__(self, plan: Plan[Any], on_return: Callable[[Any], None], count: int, bar: TaskID | None) -> None:
        self.plan, self.on_return, self.bar = plan, on_return, bar
        self.results: list[Any] = [None] * count
        self.missing = count


@dataclass
class _Ticket:
    shard: Shard
    join: _Join
    index: int
    name: str = ""
    attempts: int = 0


class _Scheduler:
    def __init__(self, crew: Crew, store: Store | None, progress: Progress) -> None:
        self._crew, self._store, self._progress = crew, store, progress
        self._stored = set(store.names("shards")) if store else set()
        self._queue: deque[_Ticket] = deque()

    def run(self, plan: Plan[T]) -> T:
        returned: list[T] = []
        self._resume(plan, None, returned.append)
        while not returned:
            while self._queue and self._crew.has_room():
                ticket = self._queue.popleft()
                if (result := self._look_up(ticket)) is None:
                    self._crew.submit(ticket, ticket.shard)
                else:
                    self._deliver(ticket.join, ticket.index, result)
            for ticket, result in [] if returned else self._crew.collect(self._report):
                self._finish(ticket, result)
        return returned[0]

    def _resume(self, plan: Plan[Any], results: Any, on_return: Callable[[Any], None]) -> None:
        try:
            request = plan.send(results)
        except StopIteration as stop:
            on_return(stop.value)
            return
        if not (request.shards if isinstance(request, Stage) else request):
            self._resume(plan, [], on_return)
        elif isinstance(request, Stage):
            count = len(request.shards)
            join = _Join(plan, on_return, count, self._progress.begin(request.label, count))
            self._queue.extend(_Ticket(shard, join, index) for index, shard in enumerate(request.shards))
        else:
            join = _Join(plan, on_return, len(request), None)
            for index, part in enumerate(request):
                self._resume(part, None, partial(self._deliver, join, index))

    def _deliver(self, join: _Join, index: int, result: Any) -> None:
        join.results[index] = result
        join.missing -= 1
        if join.bar is not None:
            self._progress.update(join.bar, advance=1) if join.missing else self._progress.end(join.bar)
        if not join.missing:
            self._resume(join.plan, join.results, join.on_return)

    def _look_up(self, ticket: _Ticket) -> Arrays | None:
        if self._store:
            ticket.name = f"shards/{ticket.shard.key(self._crew.device_type)}"
            if ticket.name in self._stored:
                with suppress(safetensors.SafetensorError):  # cut short by a power failure: compute it again
                    return safetensors.numpy.load(self._store.read(ticket.name) or b"")
        return None

    def _finish(self, ticket: _Ticket, result: Arrays | None) -> None:
        if result is None:
            ticket.attempts += 1
            if ticket.attempts == _MAX_ATTEMPTS:
                raise RenyiError(
                    f"{_MAX_ATTEMPTS} workers in turn were lost on one shard, perhaps for lack of memory. "
                    "Try fewer --workers."
                )
            self._queue.appendleft(ticket)
            return
        if self._store:
            self._store.write(ticket.name, safetensors.numpy.save(result))
            self._stored.add(ticket.name)
        self._deliver(ticket.join, ticket.index, result)

    def _report(self, ticket: _Ticket, note: str) -> None:
        if ticket.join.bar is not None:
            self._progress.update(ticket.join.bar, note=note)
