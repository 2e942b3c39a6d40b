"""Finished shards in a store, each under a name made from all that it depends on."""

import hashlib
import json
import secrets
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib import metadata
from typing import NamedTuple

import safetensors.numpy

from renyi.runtime.code import Code
from renyi.runtime.shard import Arrays, Shard
from renyi.runtime.store import Store, side_by_side
from renyi.runtime.worker import Worker

_LIBRARIES = ("torch", "numpy", "scipy", "numba")
_RECORDS = "shards/conditions"
_NAMED_AT_MOST = 3


class Key(NamedTuple):
    inputs: str
    conditions: str
    """A hash of the code, the libraries and the kind of device. A record in the store spells it out."""

    @property
    def name(self) -> str:
        return f"shards/{self.inputs}-{self.conditions}"


class Shelf:
    def __init__(self, store: Store, device_type: str) -> None:
        self._store, self._device_type = store, device_type
        self._records: dict[str, dict[str, str]] = {}
        self._written: set[str] = set()
        self._modules_of: dict[str, set[str]] = defaultdict(set)
        self._sources: dict[str, str] = {}
        self._this_run = secrets.token_hex(8)
        self._stored: dict[str, list[str]] = defaultdict(list)
        self._unversioned = 0
        for name in store.names("shards"):
            inputs, _, conditions = name.removeprefix("shards/").partition("-")
            if conditions:
                self._stored[inputs].append(conditions)
            elif not name.startswith(_RECORDS):
                self._unversioned += 1
        self.computed = self.reused = 0
        self.passed_over: Counter[str] = Counter()
        """How many stored shards could not be used, for each reason."""

    def key(self, shard: Shard) -> Key:
        code, running = shard.code, Code.reached_from([Worker])
        record = {"the kind of device": self._device_type} | _library_versions() | running.sources | code.sources
        record |= {f"{name} (which no importable module defines)": self._this_run for name in code.unreadable}
        conditions = hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()[:16]
        self._records[conditions] = record
        self._modules_of[shard.function_name].update(running.sources, code.sources)
        self._sources |= running.sources | code.sources
        return Key(shard.inputs_sha256[:32], conditions)

    def take(self, keys: Sequence[Key]) -> dict[Key, Arrays]:
        """The results of those that are stored."""
        stored = [key for key in keys if key.conditions in self._stored.get(key.inputs, ())]
        loaded = dict(zip(stored, side_by_side(self._load, stored), strict=True))
        found = {key: result for key, result in loaded.items() if result is not None}
        for key in keys:
            if key in found:
                self.reused += 1
            elif key in loaded:
                self.passed_over["they are damaged"] += 1
            elif others := self._stored.get(key.inputs):
                self.passed_over[self._why_not(key, others)] += 1
            elif self._unversioned:
                self.passed_over["an earlier release stored them"] = self._unversioned
        return found

    def put(self, finished: Sequence[tuple[Key, Arrays]]) -> None:
        for conditions in {key.conditions for key, _ in finished} - self._written:
            self._store.write(f"{_RECORDS}/{conditions}.json", json.dumps(self._records[conditions]).encode())
            self._written.add(conditions)
        side_by_side(self._save, finished)
        for key, _ in finished:
            self._stored[key.inputs].append(key.conditions)
        self.computed += len(finished)

    def describe(self) -> dict[str, object]:
        """For the manifest: the counts, the modules that each kind of shard can run, and their hashes."""
        return {
            "computed": self.computed,
            "reused": self.reused,
            "passed_over": dict(self.passed_over),
            "modules": {function: sorted(modules) for function, modules in sorted(self._modules_of.items())},
            "sha256": dict(sorted(self._sources.items())),
        }

    def _why_not(self, key: Key, others: list[str]) -> str:
        """What differs from the nearest of the conditions under which the same inputs were stored."""
        now = self._records[key.conditions]
        records = filter(None, map(self._record, others))
        changes = ([name for name, value in now.items() if record.get(name) != value] for record in records)
        changed = min(changes, key=len, default=None) or ["the code"]
        more = f" and {len(changed) - _NAMED_AT_MOST} more" if len(changed) > _NAMED_AT_MOST else ""
        return f"of a change in {', '.join(changed[:_NAMED_AT_MOST])}{more}"

    def _record(self, conditions: str) -> dict[str, str]:
        if conditions not in self._records:
            self._records[conditions] = {}
            with suppress(ValueError):
                self._records[conditions] = json.loads(self._store.read(f"{_RECORDS}/{conditions}.json") or "")
        return self._records[conditions]

    def _load(self, key: Key) -> Arrays | None:
        with suppress(safetensors.SafetensorError):  # cut short by a power failure
            return safetensors.numpy.load(self._store.read(key.name) or b"")
        return None

    def _save(self, finished: tuple[Key, Arrays]) -> None:
        key, result = finished
        self._store.write(key.name, safetensors.numpy.save(result))


@cache
def _library_versions() -> dict[str, str]:
    return {library: metadata.version(library) for library in _LIBRARIES}
