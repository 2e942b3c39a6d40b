"""Which phones are the nuclei of syllables."""

import re
import unicodedata
from collections.abc import Sequence

from renyi.errors import RenyiError
from renyi.lexicon.phones import ARPABET_VOWELS, clean_text, is_arpabet

_IPA_VOWEL = re.compile("[aeiouyɨʉɯɪʏʊøɘɵɤəǝɛœɜɞʌɔæɐɶɑɒɚɝᵻᵿɿʅ](?![\u0300-\u036f]*[\u032f\u0311])|[\u0329\u030d]")
_NOT_IPA = re.compile("[A-Z@&{}$#§°]")  # as in DISC, SAMPA and Lexique


def find_vowels(phones: Sequence[str], named: str | None) -> set[str]:
    """Those that the user `named`, or else the vowels and syllabic consonants of ARPAbet or the IPA."""
    if named is not None:
        vowels = set(clean_text(named).split()) & set(phones)
    elif all(map(is_arpabet, phones)) and any(len(phone) > 1 for phone in phones):
        vowels = {phone for phone in phones if phone.upper().rstrip("012") in ARPABET_VOWELS}
    elif any(map(_NOT_IPA.search, phones)):
        vowels = set()
    else:
        vowels = {phone for phone in phones if _IPA_VOWEL.search(unicodedata.normalize("NFD", phone))}
    if not vowels:
        raise RenyiError(
            f'Counting syllables needs the vowels. List them, as in --vowels "a e i", from: {" ".join(phones)}'
        )
    return vowels
