"""Input files, compressed or not."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from renyi.errors import RenyiError
from renyi.lexicon import limits

_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_HEAD_BYTES, _HEAD_LINES = 2**18, 200
_BYTE_ORDER_MARK = "\ufeff"


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError) as error:
        cause = getattr(error, "strerror", None) or error
        raise RenyiError(f"Cannot read {path}: {cause}. Check the path, and that the file is whole.") from error


def read_bytes(path: Path) -> bytes:
    with explained(path):
        return path.read_bytes()


def check_size(path: Path, size: int, limit: int | None = None) -> None:
    if size > (limit := limit or limits.MAX_BYTES):
        raise RenyiError(f"{path} is over the limit of {limit // 2**20:,} MiB, uncompressed. Give a part of it.")


def check_rows(path: Path, rows: int) -> None:
    if rows > limits.MAX_ROWS:
        raise RenyiError(f"{path} is over the limit of {limits.MAX_ROWS:,} rows. Give a part of it.")


@dataclass(frozen=True)
class File:
    path: Path
    encoding: str | None = None
    """The one that the user named, if any."""

    @property
    def inner(self) -> Path:
        """The path without the suffix of its compression."""
        return self.path.with_suffix("") if self.path.suffix.lower() in (*_OPENERS, ".zip") else self.path

    @property
    def suffix(self) -> str:
        return self.inner.suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with explained(self.path):
            if self.path.suffix.lower() == ".zip":
                with zipfile.ZipFile(self.path) as archive, archive.open(self._only_member(archive)) as stream:
                    yield stream
            else:
                with _OPENERS.get(self.path.suffix.lower(), open)(self.path, "rb") as stream:
                    yield stream

    def read(self) -> bytes:
        chunks, size = [], 0
        with self.open() as stream:
            while chunk := stream.read(2**24):
                chunks.append(chunk)
                check_size(self.path, size := size + len(chunk))
        return b"".join(chunks)

    def text(self, own_encoding: str = "utf-8") -> str:
        """With every line ending as a line feed."""
        text = self.decode(self.read(), own_encoding).replace("\r\n", "\n").replace("\r", "\n")
        check_rows(self.path, text.count("\n"))
        return text

    def lines(self, own_encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
        """The lines that are not blank, each with its number."""
        return ((number, line) for number, line in enumerate(self.text(own_encoding).split("\n"), 1) if line.strip())

    def decode(self, data: bytes, own_encoding: str = "utf-8", errors: str = "strict") -> str:
        encoding = self.encoding or own_encoding
        try:
            return data.decode(encoding, errors).removeprefix(_BYTE_ORDER_MARK)
        except LookupError as error:
            raise RenyiError(f"--encoding {encoding} is unknown. Try utf-8, utf-16 or cp1252.") from error
        except UnicodeError as error:
            raise RenyiError(
                f"{self.path} is not {encoding} text. Save it as UTF-8, or name its encoding, "
                "as in --encoding utf-16 or --encoding cp1252."
            ) from error

    @cached_property
    def head(self) -> list[str]:
        """The first lines that are not blank, to tell the format by."""
        with self.open() as stream:
            data = stream.read(_HEAD_BYTES)
        lines = [line.rstrip("\n") for line in io.StringIO(self.decode(data, errors="replace"), None) if line.strip()]
        return (lines[:-1] or lines if len(data) == _HEAD_BYTES else lines)[:_HEAD_LINES]

    def _only_member(self, archive: zipfile.ZipFile) -> zipfile.ZipInfo:
        members = [info for info in archive.infolist() if not info.is_dir() and "__MACOSX" not in info.filename]
        if len(members) != 1 or members[0].flag_bits & 1:
            raise RenyiError(f"{self.path} does not hold exactly one unencrypted file. Unpack it, and name the file.")
        return members[0]
