"""The one scheduling loop: runs a plan's shards on a crew, and stores them so that a second run resumes."""

import heapq
import itertools
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from rich.progress import TaskID

from renyi.errors import RenyiError
from renyi.runtime.crew import Crew
from renyi.runtime.plans import Plan, Stage
from renyi.runtime.progress import Progress
from renyi.runtime.shard import Arrays, Shard
from renyi.runtime.shelf import Key, Shelf
from renyi.runtime.worker import one_thread

_MAX_ATTEMPTS = 5


def execute[T](plan: Plan[T], crew: Crew, shelf: Shelf | None = None) -> T:
    with one_thread(), Progress() as progress:
        result = _Scheduler(crew, shelf, progress).run(plan)
        for reason, count in shelf.passed_over.items() if shelf else ():
            progress.say(f"Passed over {count:,} stored shard(s), because {reason}.")
        return result


class _Join:
    """Gathers what a plan is waiting for, in the order that it asked."""

    def __init__(self, plan: Plan[Any], on_return: Callable[[Any], None], count: int, bar: TaskID | None) -> None:
        self.plan, self.on_return, self.bar = plan, on_return, bar
        self.results: list[Any] = [None] * count
        self.missing = count


@dataclass(order=True)
class _Ticket:
    priority: tuple[int, int]
    """Small stages go first. They are fits and pilots, which large stages wait for."""
    shard: Shard = field(compare=False)
    join: _Join = field(compare=False)
    index: int = field(compare=False)
    key: Key | None = field(compare=False)
    attempts: int = field(default=0, compare=False)


class _Scheduler:
    def __init__(self, crew: Crew, shelf: Shelf | None, progress: Progress) -> None:
        self._crew, self._shelf, self._progress = crew, shelf, progress
        self._waiting: list[_Ticket] = []
        self._finished: deque[tuple[_Ticket, Arrays]] = deque()
        self._numbers = itertools.count()

    def run[T](self, plan: Plan[T]) -> T:
        returned: list[T] = []
        self._resume(plan, None, returned.append)
        while True:
            while self._finished:
                ticket, result = self._finished.popleft()
                self._deliver(ticket.join, ticket.index, result)
            if returned:
                return returned[0]
            while self._waiting and self._crew.has_room():
                ticket = heapq.heappop(self._waiting)
                self._crew.submit(ticket, ticket.shard)
            ended = self._crew.collect(self._report, len(self._waiting))
            # A worker gets its next shard only once its last is stored, so a killed driver loses one for each.
            done = [(ticket, result) for ticket, result in ended if result is not None]
            if self._shelf:
                self._shelf.put([(ticket.key, result) for ticket, result in done if ticket.key])
            self._finished += done
            for ticket in (ticket for ticket, result in ended if result is None):
                self._retry(ticket)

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
            self._enqueue(request, _Join(plan, on_return, count, self._progress.begin(request.label, count)))
        else:
            join = _Join(plan, on_return, len(request), None)
            for index, part in enumerate(request):
                self._resume(part, None, partial(self._deliver, join, index))

    def _enqueue(self, stage: Stage, join: _Join) -> None:
        keys = [self._shelf.key(shard) if self._shelf else None for shard in stage.shards]
        stored = self._take_stored([key for key in keys if key])
        for index, (shard, key) in enumerate(zip(stage.shards, keys, strict=True)):
            ticket = _Ticket((len(stage.shards), next(self._numbers)), shard, join, index, key)
            if key and key in stored:
                self._finished.append((ticket, stored[key]))
            else:
                heapq.heappush(self._waiting, ticket)

    def _take_stored(self, keys: list[Key]) -> dict[Key, Arrays]:
        """A reason for passing shards over is told at once, so that a long job can be stopped."""
        if not self._shelf:
            return {}
        told, stored = set(self._shelf.passed_over), self._shelf.take(keys)
        for reason in self._shelf.passed_over.keys() - told:
            self._progress.say(f"Some stored shards will be done again, because {reason}.")
        return stored

    def _deliver(self, join: _Join, index: int, result: Any) -> None:
        join.results[index] = result
        join.missing -= 1
        if join.bar is not None:
            self._progress.update(join.bar, advance=1) if join.missing else self._progress.end(join.bar)
        if not join.missing:
            self._resume(join.plan, join.results, join.on_return)

    def _retry(self, ticket: _Ticket) -> None:
        ticket.attempts += 1
        if ticket.attempts == _MAX_ATTEMPTS:
            raise RenyiError(
                f"{_MAX_ATTEMPTS} workers in turn were lost on one shard, perhaps for lack of memory. "
                "Run the command again to resume, with fewer --workers."
            )
        self._progress.say("A worker was lost. Its shard will be done again.")
        heapq.heappush(self._waiting, ticket)

    def _report(self, ticket: _Ticket, note: str) -> None:
        if ticket.join.bar is not None:
            self._progress.update(ticket.join.bar, note=note)
