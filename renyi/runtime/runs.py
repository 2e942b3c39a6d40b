"""Stored results. Each run has a folder of its own under `runs/`, and the top holds copies of the latest."""

import io
import json
import os
import platform
import secrets
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, partial
from importlib import metadata
from typing import Any, Self

import pandas as pd

from renyi.errors import RenyiError
from renyi.runtime.store import Store, side_by_side, write_keeping_old
from renyi.serialising import to_json
from renyi.version import VERSION

FORMAT_VERSION = 2
MANIFEST = "manifest.json"

type Files = dict[str, bytes]


def to_parquet(table: pd.DataFrame) -> bytes:
    """The version goes in the file's metadata, and `pandas.read_parquet` returns it in `attrs`."""
    table = table.copy(deep=False)
    table.attrs = table.attrs | {"format_version": FORMAT_VERSION}
    return table.to_parquet(index=False)


@dataclass(frozen=True)
class Run:
    """A finished run. Its results never change under a reader, as the copies at the top can."""

    store: Store
    folder: str
    """Ends with a slash, or is empty where a run's files were copied out on their own."""

    @classmethod
    def latest(cls, store: Store) -> Self:
        run = cls(store, next(reversed(_finished(store, MANIFEST)), ""))
        if not run.folder and store.read(MANIFEST) is None:
            raise RenyiError(f"{store.address} holds no finished study. Give the --out of `renyi run` or `vocab`.")
        if (version := run.manifest["format_version"]) > FORMAT_VERSION:
            raise RenyiError(
                f"{store.address} has format version {version}, and this release reads up to {FORMAT_VERSION}. "
                "Upgrade renyi."
            )
        return run

    @cached_property
    def manifest(self) -> dict[str, Any]:
        manifest = self.json(MANIFEST)
        if not isinstance(manifest, dict) or not manifest.keys() >= {"format_version", "study", "files"}:
            raise self._damaged(MANIFEST)
        return manifest

    def read(self, name: str) -> bytes:
        if (data := self.store.read(self.folder + name)) is None:
            raise self._damaged(name)
        return data

    def json(self, name: str) -> Any:
        try:
            return json.loads(self.read(name))
        except ValueError as error:
            raise self._damaged(name) from error

    def table(self, name: str) -> pd.DataFrame:
        try:
            return pd.read_parquet(io.BytesIO(self.read(f"{name}.parquet")))
        except (ValueError, OSError) as error:
            raise self._damaged(f"{name}.parquet") from error

    def tables(self, names: Iterable[str]) -> dict[str, pd.DataFrame]:
        """Those of them that this run has."""
        present = [name for name in names if f"{name}.parquet" in self.manifest["files"]]
        return dict(zip(present, side_by_side(self.table, present), strict=True))

    def add(self, files: Files) -> None:
        """Stores files that derive from the run's own, in place of earlier ones of those names."""

        def replace(name: str) -> None:
            old = self.store.read(self.folder + name)
            if old not in (None, files[name]) and old == self.store.read(name):
                self.store.delete(name)  # it would no longer be known for a copy
            self.store.write(self.folder + name, files[name])

        side_by_side(replace if self.folder else lambda name: write_keeping_old(self.store, name, files[name]), files)
        _copy_latest(self.store, MANIFEST, set(files))

    def _damaged(self, name: str) -> RenyiError:
        return RenyiError(f"{self.store.address}/{self.folder}{name} is missing or damaged. Run the study again.")


def publish(store: Store, files: Files, description: dict[str, Any], workers: list[str], name: str = MANIFEST) -> Run:
    """Stores a run, which is finished once it has its manifest."""
    now = datetime.now(UTC)
    # Runs are ordered by number, because two machines' clocks need not agree.
    numbers = [int(number) for path in store.names("runs") if (number := path[5:].partition("-")[0]).isdecimal()]
    folder = f"runs/{max(numbers, default=0) + 1:05}-{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
    manifest = {
        "format_version": FORMAT_VERSION,
        "run": folder,
        "finished": now.isoformat(timespec="seconds"),
        **description,
        "files": list(files),
        "versions": _versions(),
        "hardware": {"driver": {"platform": platform.platform(), "cores": os.cpu_count()}, "workers": workers},
    }
    side_by_side(lambda each: store.write(f"{folder}/{each}", files[each]), files)
    store.write(f"{folder}/{name}", to_json(manifest).encode())
    _copy_latest(store, name)
    return Run(store, f"{folder}/")


def _finished(store: Store, manifest: str) -> dict[str, set[str]]:
    """The files of each run that has this manifest, the latest last."""
    runs = defaultdict(set)
    for path in store.names("runs"):
        run, _, name = path.removeprefix("runs/").partition("/")
        runs[f"runs/{run}/"].add(name)
    return {run: names for run, names in runs.items() if manifest in names}


def _copy_latest(store: Store, manifest: str, only: set[str] | None = None) -> None:
    """Takes no lock, which a killed job would leave behind. Instead every writer looks again when it has done.

    So whichever writes last has seen the latest run, and has copied that one.
    """
    copied = None
    while (runs := _finished(store, manifest)) and runs != copied:
        copy = partial(_copy_file, store, manifest, next(reversed(runs)))
        side_by_side(copy, only or set().union(*runs.values()) - {manifest})
        if not only:
            copy(manifest)
        copied = runs


def _copy_file(store: Store, manifest: str, run: str, name: str) -> None:
    wanted, present = store.read(run + name), store.read(name)
    if present == wanted:
        return
    # A file that no run holds was made or edited by the user.
    is_users = present is not None and all(
        store.read(other + name) != present for other in reversed(_finished(store, manifest))
    )
    if wanted is not None:
        write_keeping_old(store, name, wanted) if is_users else store.write(name, wanted)
    elif not is_users:
        store.delete(name)


def _versions() -> dict[str, str]:
    versions = {"renyi": VERSION, "python": platform.python_version()}
    for package in ("torch", "numpy", "scipy", "numba", "ray"):
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    return versions
