"""Named bytes, each written whole or not at all."""

import itertools
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Protocol

from renyi.errors import RenyiError


class Store(Protocol):
    def read(self, name: str) -> bytes | None: ...

    def write(self, name: str, data: bytes) -> None: ...

    def delete(self, name: str) -> None: ...

    def names(self, folder: str) -> list[str]:
        """The names under `folder`, at any depth, sorted."""


class Folder:
    def __init__(self, root: Path) -> None:
        self._root = root
        with self._explained():
            root.mkdir(parents=True, exist_ok=True)
        probe = f".{secrets.token_hex(8)}"  # fails now, not after the work
        self.write(probe, b"")
        self.delete(probe)

    def read(self, name: str) -> bytes | None:
        with self._explained():
            return (self._root / name).read_bytes() if (self._root / name).exists() else None

    def write(self, name: str, data: bytes) -> None:
        path = self._root / name
        partial = path.with_name(f".{secrets.token_hex(8)}.partial")
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                partial.write_bytes(data)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)

    def delete(self, name: str) -> None:
        with self._explained():
            (self._root / name).unlink(missing_ok=True)

    def names(self, folder: str) -> list[str]:
        paths = (self._root / folder).rglob("[!.]*")
        return sorted(path.relative_to(self._root).as_posix() for path in paths if path.is_file())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            path = error.filename or self._root
            raise RenyiError(f"Cannot write to {path}: {error.strerror}. Choose another --out.") from error


def open_store(address: str | Path) -> Store:
    if "://" in str(address):
        raise RenyiError(f"Cannot write to {address}: --out must be a local path.")
    if "runtime_resources" in Path(address).resolve().parts:  # where Ray unpacks a job's working directory
        raise RenyiError(f"{address} would be deleted with this Ray job. Give --out an absolute path.")
    return Folder(Path(address))


def open_file(address: str | Path) -> tuple[Store, str]:
    """The store that holds one output file, and the file's name in it."""
    if Path(address).is_dir():
        raise RenyiError(f"{address} is a folder. Give --out the name of a file.")
    name = Path(address).name
    return open_store(str(address).rstrip("/").removesuffix(name) or "."), name


def write_keeping_old(store: Store, name: str, data: bytes) -> None:
    """Writes `name`. Anything different that was there moves to `name.1.ext`, or the next free number."""
    old = store.read(name)
    if old is not None and old != data:
        path = PurePosixPath(name)
        spares = (str(path.with_stem(f"{path.stem}.{number}")) for number in itertools.count(1))
        spare = next(spare for spare in spares if store.read(spare) in (None, old))
        store.write(spare, old)
        print(f"The earlier {name} is kept as {spare}.", file=sys.stderr)
    store.write(name, data)
