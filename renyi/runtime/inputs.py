"""Inputs on S3, as local paths for the layers that read files."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from renyi.errors import RenyiError
from renyi.runtime.s3 import Bucket
from renyi.runtime.store import Address, in_job_folder, is_remote, side_by_side

MAX_DOWNLOAD_BYTES = 4 * 2**30


@contextmanager
def local(address: Address) -> Iterator[Path]:
    """The file or folder at `address`. A download lasts as long as the block, whose errors name the address."""
    if not is_remote(address):
        if not Path(address).exists() and in_job_folder(Path(address)):
            raise RenyiError(
                f"{address} is not among this Ray job's files. Ray leaves out what git ignores, and all that is "
                "outside --working-dir. Put it on S3, and give its s3:// address."
            )
        yield Path(address)
        return
    with tempfile.TemporaryDirectory(prefix="renyi") as scratch:
        path = _download(str(address), Path(scratch))
        try:
            yield path
        except RenyiError as error:
            raise RenyiError(str(error).replace(f"{scratch}/", "s3://")) from error


def beside(address: Address, name: str) -> Address:
    """Where `name` leads when it is written in the file at `address`."""
    if is_remote(name):
        return name
    if is_remote(address) and not Path(name).is_absolute():
        return f"{str(address).rpartition('/')[0]}/{name.removeprefix('./')}"
    return Path(address).parent / name


def _download(address: str, scratch: Path) -> Path:
    scheme, _, path = address.rstrip("/").partition("://")
    name, _, key = path.partition("/")
    folder, _, last = key.rpartition("/")
    bucket = Bucket(f"{scheme}://{name}/{folder}")
    sizes = bucket.sizes(last)
    if last in sizes:
        sizes = {last: sizes[last]}
    else:
        sizes = {each: size for each, size in sizes.items() if not last or each.startswith(f"{last}/")}
    if not sizes:
        raise RenyiError(f"There is nothing at {address}. Check its spelling.")
    if sum(sizes.values()) > MAX_DOWNLOAD_BYTES:
        raise RenyiError(f"{address} is over the limit of {MAX_DOWNLOAD_BYTES // 2**30} GiB for an input on S3.")
    copies = {each: PurePosixPath(f"{name}/{folder}/{each}") for each in sizes}
    if any(".." in copy.parts for copy in copies.values()):
        raise RenyiError(f"{address} has a key with .. in it, which cannot be a file's path. Rename it.")
    side_by_side(lambda each: bucket.download(each, scratch / copies[each]), copies)
    return scratch / path
