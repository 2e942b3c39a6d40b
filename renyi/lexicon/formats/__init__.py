"""One reader for each format. A reader is a module with these two functions."""

from importlib import import_module
from typing import Protocol, cast, get_args

from renyi.lexicon.files import File
from renyi.lexicon.settings import FormatName, Reading
from renyi.lexicon.source import Source


class Reader(Protocol):
    def recognise(self, file: File, reading: Reading) -> bool: ...

    def read(self, file: File, reading: Reading) -> list[Source]:
        """One source for each language in the file."""


_MODULES = {"table": "plain", "ipa-dict": "ipa_dict", "mfa": "kaldi"}  # where it is not the format's own name
READERS: dict[FormatName, Reader] = {
    name: cast(Reader, import_module(f"{__name__}.{_MODULES.get(name, name)}")) for name in get_args(FormatName)
}


def tell_format(file: File, reading: Reading) -> FormatName:
    """What nothing recognises is taken as a table, whose reader then says what the file lacks."""
    return reading.format or next(
        (name for name, reader in READERS.items() if reader.recognise(file, reading)), "table"
    )
