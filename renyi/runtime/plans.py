"""Computations, written as generators that the scheduler drives. Call any of these with `yield from`."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Any

from renyi.runtime.shard import Arrays, Shard


@dataclass(frozen=True)
class Stage:
    label: str
    shards: list[Shard]


type Plan[T] = Generator[Stage | list[Plan[object]], list[Any], T]
"""It yields a `Stage` and gets back its shards' results, or yields plans and gets back what they return."""


def compute(label: str, shards: Iterable[Shard]) -> Plan[list[Arrays]]:
    return (yield Stage(label, list(shards)))


def each[T](plans: Iterable[Plan[T]]) -> Plan[list[T]]:
    """Plans of one kind, which share the workers."""
    return (yield list(plans))


class Task[T]:
    """A plan that has its `result` once it has been through `together`."""

    result: T

    def __init__(self, plan: Plan[T]) -> None:
        self._plan = plan

    def run(self) -> Plan[None]:
        self.result = yield from self._plan


def together(*tasks: Task[Any]) -> Plan[None]:
    """Plans of different kinds, which share the workers."""
    yield from each(task.run() for task in tasks)
