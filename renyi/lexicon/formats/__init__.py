"""One reader for each format. A reader is a module with these two functions."""

from typing import Protocol

from renyi.lexicon.files import File
from renyi.lexicon.formats import (
    celex,
    cldf,
    cmudict,
    extracted,
    ipa_dict,
    kaldi,
    lexique,
    plain,
    uci,
    webcelex,
    wikipron,
    wiktextract,
)
from renyi.lexicon.settings import FormatName, Reading
from renyi.lexicon.source import Source


class Reader(Protocol):
    def recognise(self, file: File, reading: Reading) -> bool: ...

    def read(self, file: File, reading: Reading) -> list[Source]:
        """One source for each language in the file."""


# In the order in which they are tried: those with a signature, then a table's header, then bare word lists.
READERS: dict[FormatName, Reader] = {
    "celex": celex,
    "cldf": cldf,
    "wiktextract": wiktextract,
    "webcelex": webcelex,
    "lexique": lexique,
    "extracted": extracted,
    "table": plain,
    "cmudict": cmudict,
    "ipa-dict": ipa_dict,
    "uci": uci,
    "wikipron": wikipron,
    "kaldi": kaldi,
    "mfa": kaldi,
}


def tell_format(file: File, reading: Reading) -> FormatName:
    """What nothing recognises is taken as a table, whose reader then says what the file lacks."""
    return reading.format or next(
        (name for name, reader in READERS.items() if reader.recognise(file, reading)), "table"
    )
