"""Lexicons, wherever they are kept."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from renyi.lexicon.built_in import BUILT_IN
from renyi.lexicon.reading import Origin
from renyi.lexicon.settings import FILE_SETTINGS, Reading
from renyi.runtime.inputs import local
from renyi.runtime.store import Address


@contextmanager
def at_hand(origin: Origin, reading: Reading) -> Iterator[tuple[Origin, Reading]]:
    """The same source and settings, with every file that they name on this machine."""
    with ExitStack() as downloads:
        if isinstance(origin, Address) and origin not in BUILT_IN:
            origin = downloads.enter_context(local(origin))
        named = {name: address for name in FILE_SETTINGS if (address := getattr(reading, name))}
        paths = {name: downloads.enter_context(local(address)) for name, address in named.items()}
        yield origin, reading.only(Reading).model_copy(update=paths)
