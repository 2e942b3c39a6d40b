"""Progress on standard error: bars on a terminal, and plain lines in a log."""

import time
from typing import Self

import rich.progress
from rich.console import Console
from rich.progress import TaskID

_SECONDS_BETWEEN_LINES = 10
_SECONDS_WORTH_A_LINE = 1


class Progress:
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
        self._bars = rich.progress.Progress(
            rich.progress.TextColumn("{task.description}", markup=False),
            rich.progress.BarColumn(),
            rich.progress.TaskProgressColumn(),
            rich.progress.TimeElapsedColumn(),
            rich.progress.TimeRemainingColumn(),
            rich.progress.TextColumn("{task.fields[note]}", markup=False),
            console=self._console,
            transient=True,
            redirect_stdout=False,
            disable=not self._console.is_interactive,
        )
        self._last_line = time.monotonic()

    def __enter__(self) -> Self:
        self._bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self._bars.disable:  # rich would print an empty line
            self._bars.stop()

    def begin(self, label: str, shards: int) -> TaskID:
        return self._bars.add_task(label, total=shards if shards > 1 else None, note="")

    def update(self, bar: TaskID, *, advance: int = 0, note: str = "") -> None:
        self._bars.update(bar, advance=advance, note=note)
        if self._bars.disable and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            task = self._task(bar)
            self.say(f"{task.description}: {note or f'{task.completed:.0f}/{task.total or 1:.0f} shards'}")

    def end(self, bar: TaskID) -> None:
        task = self._task(bar)
        if (task.elapsed or 0) >= _SECONDS_WORTH_A_LINE:
            self.say(f"{task.description}: done in {task.elapsed:.1f} s")
        self._bars.remove_task(bar)

    def _task(self, bar: TaskID) -> rich.progress.Task:
        return next(task for task in self._bars.tasks if task.id == bar)

    def say(self, line: str) -> None:
        self._last_line = time.monotonic()
        self._console.print(line)
