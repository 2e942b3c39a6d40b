"""Phones as people type them: cleaning, segmenting IPA, and telling stress and tone from the rest."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import chain

STRESS_MARKS = "ˈˌ"
ARPABET_VOWELS = frozenset("AA AE AH AO AW AX AXR AY EH ER EY IH IX IY OW OY UH UW UX".split())  # noqa: SIM905
ARPABET = ARPABET_VOWELS | frozenset("B CH D DH DX F G HH JH K L M N NG P R S SH T TH V W Y Z ZH".split())  # noqa: SIM905

_TONE_LETTERS = "˥˦˧˨˩꜒꜓꜔꜕꜖⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉⁻ꜛꜜ↑↓↗↘"
_TONE_DIACRITICS = "\u0300\u0301\u0302\u0304\u030b\u030c\u030f\u1dc4-\u1dc9"
_TIES = "\u035c\u0361"
_BOUNDARIES = re.escape(".‿|‖-‐+#_()")
# Combining marks other than ties, and the modifier letters that follow their phone: length, aspiration and so on.
_MARKS = "\u0300-\u035b\u035d-\u0360\u0362-\u036f\u1ab0-\u1aff\u1dc0-\u1dff:ːˑʰ-ʸʼˀˁ˔˕˞ˠ-ˤⁿᴬ-ᵪᶛ-ᶿ"

_SEGMENT = re.compile(
    f"[{STRESS_MARKS}]|[{_TONE_LETTERS}]+|[0-9]+|"
    f"[ⁿᵐᵑᶮᶬᶯᶰʰˀ]?[^\\s{_TIES}{STRESS_MARKS}{_BOUNDARIES}](?:[{_MARKS}]|[{_TIES}][^\\W\\d{_TONE_LETTERS}{STRESS_MARKS}])*"
)
_TONE = re.compile(f"[{_TONE_LETTERS}{_TONE_DIACRITICS}]")
_ENCLOSED = re.compile(r"/([^/]*)/|\[([^\[\]]*)\]")
# These come along with text pasted from a web page. Joiners stay, since some scripts spell with them.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def clean_text(text: str) -> str:
    """NFC, with single spaces between the tokens and no invisible characters."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def clean_column(cells: Sequence[str]) -> list[str]:
    """`clean_text` of each cell. Most columns are clean already, which one pass over all of them shows."""
    joined = f"|{'|'.join(cells)}|"
    spaced_well = "  " not in joined and "| " not in joined and " |" not in joined
    if spaced_well and joined.isprintable() and unicodedata.is_normalized("NFC", joined):
        return list(cells)
    return list(map(clean_text, cells))


def each_phone(forms: Sequence[str]) -> Iterator[str]:
    """Splitting many forms at once is quicker than one by one, and all at once takes much memory."""
    return chain.from_iterable(" ".join(forms[start : start + 5_000]).split() for start in range(0, len(forms), 5_000))


def parse_forms(pronunciations: Sequence[str]) -> list[str]:
    """The text of each: `/k æ t/` and `k  æ t` are both `k æ t`."""
    return [_unwrap(text) if text[:1] in "/[" else text for text in clean_column(pronunciations)]


def _unwrap(text: str) -> str:
    enclosed = _ENCLOSED.fullmatch(text)
    return (enclosed[1] or enclosed[2] or "").strip() if enclosed else text


def segment_ipa(text: str) -> list[str]:
    """A phone is a letter with its diacritics and modifiers, or two such joined by a tie bar.

    A stress mark and a run of tone letters are each a token. Boundaries go, and optional sounds in brackets stay.
    """
    return _SEGMENT.findall(text.replace("(", "").replace(")", ""))


def without_tone(phone: str) -> str:
    return unicodedata.normalize("NFC", _TONE.sub("", unicodedata.normalize("NFD", phone)))


def is_arpabet(phone: str) -> bool:
    return phone.upper() in ARPABET or (phone[-1] in "012" and phone[:-1].upper() in ARPABET_VOWELS)
