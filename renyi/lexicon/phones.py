"""Pronunciations as people type them."""

import re
import unicodedata

_ENCLOSED = re.compile(r"/([^/]*)/|\[([^\[\]]*)\]")
# These come along with text pasted from a web page. Joiners stay, since some scripts spell with them.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def clean_text(text: str) -> str:
    """NFC, with single spaces between the tokens and no invisible characters."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def parse_form(pronunciation: str) -> str:
    """The form that a pronunciation denotes: `/k æ t/` and `k  æ t` are both `k æ t`."""
    form = clean_text(pronunciation)
    if form[:1] in "/[" and (enclosed := _ENCLOSED.fullmatch(form)):
        return (enclosed[1] or enclosed[2] or "").strip()
    return form
