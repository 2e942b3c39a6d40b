"""Named bytes, each written whole or not at all, in a folder or on S3."""

import itertools
import secrets
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Protocol

from renyi.errors import RenyiError
from renyi.runtime.s3 import CONNECTIONS, Bucket

Address = str | Path


class Store(Protocol):
    address: str

    def read(self, name: str) -> bytes | None: ...

    def write(self, name: str, data: bytes) -> None: ...

    def delete(self, name: str) -> None: ...

    def names(self, folder: str) -> list[str]:
        """The names under `folder`, at any depth, sorted."""


class Folder:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.address = str(root)

    def read(self, name: str) -> bytes | None:
        with self._explained("read"):
            try:
                return (self._root / name).read_bytes()
            except FileNotFoundError:
                return None

    def write(self, name: str, data: bytes) -> None:
        path = self._root / name
        partial = path.with_name(f".{secrets.token_hex(8)}.partial")
        with self._explained("write to"):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                partial.write_bytes(data)
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)

    def delete(self, name: str) -> None:
        with self._explained("write to"):
            (self._root / name).unlink(missing_ok=True)

    def names(self, folder: str) -> list[str]:
        paths = (self._root / folder).rglob("[!.]*")
        return sorted(path.relative_to(self._root).as_posix() for path in paths if path.is_file())

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise RenyiError(f"Cannot {verb} {self._root}: {error.strerror}. Choose another folder.") from error


def is_remote(address: object) -> bool:
    return isinstance(address, str) and "://" in address


def in_job_folder(path: Path) -> bool:
    """Ray unpacks a job's working directory into its own temporary folder."""
    return "runtime_resources" in path.resolve().parts


def find_store(address: Address) -> Store:
    return Bucket(str(address)) if is_remote(address) else Folder(Path(address))


def open_store(address: Address) -> Store:
    """A store that has just been written to, so that a lack of access shows before the work and not after it."""
    if not is_remote(address):
        if Path(address).parts[:1] == ("s3:",):
            raise RenyiError(f"{address} is neither a folder nor an S3 address. Give s3://BUCKET/FOLDER, as a string.")
        if in_job_folder(Path(address)):
            raise RenyiError(f"{address} would be deleted with this Ray job. Give --out an s3:// or absolute path.")
    store, probe = find_store(address), f".{secrets.token_hex(8)}"
    store.write(probe, b"")
    store.read(probe)
    store.delete(probe)
    return store


def open_file(address: Address) -> tuple[Store, str]:
    """The store that holds one output file, and the file's name in it."""
    path = Path(address)
    if str(address).endswith("/") or (len(path.parts) < 3 if is_remote(address) else path.is_dir()):
        raise RenyiError(f"{address} is a folder. Give --out the name of a file.")
    return open_store(str(address).removesuffix(path.name) or "."), path.name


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


def side_by_side[A, B](request: Callable[[A], B], items: Iterable[A]) -> list[B]:
    """`map`, for calls that mostly wait for a store."""
    items = list(items)
    if len(items) < 2:
        return list(map(request, items))
    pool = ThreadPoolExecutor(CONNECTIONS)
    try:
        return list(pool.map(request, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
