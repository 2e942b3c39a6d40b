"""The sequence that every study shares: open a run, execute its plan, and publish what came of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self

from renyi.runtime.crew import Crew, hire
from renyi.runtime.plans import Plan
from renyi.runtime.runs import MANIFEST, Files, Run, publish
from renyi.runtime.scheduler import execute
from renyi.runtime.settings import Execution
from renyi.runtime.shelf import Shelf
from renyi.runtime.store import Address, Store, open_store
from renyi.settings import Settings


class Reportable(Protocol):
    STUDY: ClassVar[str]

    @classmethod
    def read(cls, run: Run) -> Self: ...

    def report(self, *, words: bool) -> Files: ...


@dataclass(frozen=True)
class Executed[T]:
    result: T
    store: Store
    record: dict[str, object]
    """For the manifest: the shards, and the code that they could run."""
    hardware: list[str]

    def publish(self, files: Files, settings: Settings, inputs: dict[str, str], manifest: str, **more: str) -> Run:
        """`inputs` holds the SHA-256 of each, by its name."""
        description = {
            **more,
            "settings": settings.model_dump(mode="json"),
            "inputs": {name: {"sha256": sha256} for name, sha256 in inputs.items()},
            "shards": self.record,
        }
        return publish(self.store, files, description, self.hardware, manifest)

    def publish_study[R: Reportable](
        self, kind: type[R], files: Files, settings: Settings, inputs: dict[str, str]
    ) -> R:
        """The report is made from what was stored, as `renyi report` would make it."""
        stored = self.publish(files, settings, inputs, MANIFEST, study=kind.STUDY)
        results = kind.read(stored)
        stored.add(results.report(words=True))
        return results


def execute_in[T](
    out: Address, plan: Callable[[Crew], Plan[T]], execution: Execution, *, ray_by_default: bool = False
) -> Executed[T]:
    """Finished shards are kept in `out`, and those already there are reused."""
    store = open_store(out)
    with hire(execution, ray_by_default=ray_by_default) as crew:
        shelf = Shelf(store, crew.device_type)
        return Executed(execute(plan(crew), crew, shelf), store, shelf.describe(), crew.hardware)


def execute_unstored[T](plan: Callable[[Crew], Plan[T]], execution: Execution) -> T:
    with hire(execution) as crew:
        return execute(plan(crew), crew)
