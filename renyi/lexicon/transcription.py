"""From a source's pronunciations to forms: segmentation first, then the choices of stress and tone."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path

from renyi.errors import RenyiError
from renyi.lexicon import limits
from renyi.lexicon.files import File
from renyi.lexicon.phones import (
    STRESS_MARKS,
    clean_column,
    clean_text,
    is_arpabet,
    parse_forms,
    segment_ipa,
    without_tone,
)
from renyi.lexicon.settings import Reading
from renyi.lexicon.source import Notation, Source
from renyi.lexicon.table import read_table

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_IPA_ONLY = re.compile("[\u0250-\u02e9\u035c\u0361æðŋθøœβχ]")
_APOSTROPHE = re.compile("['’]")
_APOSTROPHE_MEANS = {"stress": "ˈ", "ejective": "ʼ", "phone": "'"}
_DISC = str.maketrans({"'": "ˈ", '"': "ˌ", "-": None})
_SAMPLE = 5_000


def segment(source: Source, reading: Reading) -> tuple[list[str], Notation]:
    """Each row's phones, with stress and tone still in. A row with no pronunciation gets an empty string."""
    cells = source.columns["pronunciation"]
    # DISC and Lexique use brackets and slashes as phones.
    texts = clean_column(cells) if source.notation in ("disc", "characters") else parse_forms(cells)
    if not "".join(texts).isprintable() and (found := _CONTROL.search(joined := "\n".join(texts))):
        row = joined.count("\n", 0, found.start())
        raise source.error(row, f"the pronunciation {texts[row]!r} holds a control character. Remove it.")
    notation = reading.segmentation or source.notation
    if reading.profile:
        forms, notation = _apply_profile(source, texts, Path(reading.profile)), "spaces"
    else:
        notation = notation or _tell_notation(source, texts)
        forms = _split(source, texts, notation, reading)
    if max(map(len, forms), default=0) > 2 * limits.MAX_WORD_PHONES:
        row, phones = max(enumerate(form.count(" ") + 1 for form in forms), key=lambda found: found[1])
        if phones > limits.MAX_WORD_PHONES:
            raise source.error(row, f"it has {phones:,} phones, and the limit is {limits.MAX_WORD_PHONES:,}.")
    return forms, notation


def phone_changes(phones: Iterable[str], notation: Notation, reading: Reading) -> dict[str, str]:
    """What the choices of stress and tone make of each phone that they change. It may be nothing, or two tokens."""
    phones = list(phones)
    in_arpabet = 2 * sum(map(is_arpabet, phones)) > len(phones) and notation == "spaces"

    def change(phone: str) -> str:
        if phone == "." and notation == "spaces":  # a syllable break
            return ""
        if in_arpabet and is_arpabet(phone):
            return phone.rstrip("012") if reading.stress == "drop" else phone
        if reading.stress == "drop":
            phone = re.sub(f"[{STRESS_MARKS}]", "", phone)
        elif len(phone) > 1 and phone[0] in STRESS_MARKS:
            phone = f"{phone[0]} {phone[1:]}"
        if reading.tone == "drop" and notation in ("spaces", "ipa"):
            phone = "" if notation == "ipa" and phone.isdigit() else without_tone(phone)
        return phone

    return {phone: changed for phone in phones if (changed := change(phone)) != phone}


def rewrite(forms: list[str], changes: dict[str, str]) -> list[str]:
    if not changes:
        return forms
    return [" ".join(filter(None, map(changes.get, phones, phones))) for phones in map(str.split, forms)]


def _tell_notation(source: Source, texts: list[str]) -> Notation:
    sample = [text for text in texts[:: len(texts) // _SAMPLE + 1] if text]
    unspaced = [text for text in sample if " " not in text and not is_arpabet(text) and len(segment_ipa(text)) > 1]
    if 2 * len(unspaced) <= len(sample):
        return "spaces"
    if _IPA_ONLY.search("".join(sample)):
        return "ipa"
    raise RenyiError(
        f"In {source.path}, most pronunciations have no spaces, such as {unspaced[0]!r}, and are not plainly IPA. "
        "Give --segmentation ipa, --segmentation characters, or an orthography --profile."
    )


def _split(source: Source, texts: list[str], notation: Notation, reading: Reading) -> list[str]:
    if notation == "spaces":
        return texts
    if notation == "ipa":
        if found := _APOSTROPHE.search(joined := "\n".join(texts)):
            if not reading.apostrophe:
                row = joined.count("\n", 0, found.start())
                raise source.error(
                    row, f"the ' in {texts[row]!r} is ambiguous. Give --apostrophe stress, ejective or phone."
                )
            texts = [_APOSTROPHE.sub(_APOSTROPHE_MEANS[reading.apostrophe], text) for text in texts]
        return [" ".join(segment_ipa(text)) for text in texts]
    if notation == "disc":
        texts = [text.translate(_DISC) for text in texts]
    return [" ".join(text.replace(" ", "")) for text in texts]


def _apply_profile(source: Source, texts: list[str], path: Path) -> list[str]:
    transcribe, forms = _read_profile(path), []
    for row, text in enumerate(texts):
        try:
            forms.append(clean_text(transcribe(text)))
        except ValueError as error:
            raise source.error(
                row, f"the profile {path} does not cover {text!r}. Add its missing graphemes."
            ) from error
    return forms


def _read_profile(path: Path) -> Callable[[str], str]:
    from segments import Profile, Tokenizer

    def decomposed(text: str) -> str:
        return unicodedata.normalize("NFD", text.strip())

    columns = read_table(File(path), ["grapheme"], hint="A profile has the columns Grapheme and IPA.").columns
    sounds = dict(zip(map(decomposed, columns["grapheme"]), columns.get("ipa", columns["grapheme"]), strict=True))
    specs = (
        {"Grapheme": grapheme, "IPA": "" if ipa == "NULL" else ipa} for grapheme, ipa in sounds.items() if grapheme
    )
    tokenizer = Tokenizer(Profile(*specs))
    return lambda text: tokenizer(decomposed(text), column="IPA", separator=" ", errors="strict")
