"""Divides a lexicon into train, dev and test sets."""

from typing import NamedTuple

import numpy as np

from renyi.errors import RenyiError
from renyi.lexicon.entries import SPLITS, Lexicon
from renyi.models.forms import Forms
from renyi.streams import Stream

MIN_WORDS = 10
MAX_PHONES = 1000


class Splits(NamedTuple):
    phones: tuple[str, ...]
    train: Forms
    dev: Forms
    test: Forms

    @property
    def parts(self) -> tuple[Forms, Forms, Forms]:
        return self.train, self.dev, self.test


def split_lexicon(lexicon: Lexicon, *, seed: int, distinct_forms: bool) -> Splits:
    """80/10/10 at random, unless the lexicon fixes its splits. The order of the entries changes nothing."""
    if len(lexicon.phones) > MAX_PHONES:
        raise RenyiError(
            f"{lexicon.name} has {len(lexicon.phones):,} different phones, and a model takes up to "
            f"{MAX_PHONES:,}. Check that spaces separate single phones, not syllables or words."
        )
    if lexicon.splits is None:
        parts = _split_at_random(lexicon, seed, distinct_forms)
    else:
        parts = _split_as_given(lexicon, lexicon.splits, distinct_forms)
    return Splits(lexicon.phones, *(Forms.encode(part, lexicon.phones) for part in parts))


def _split_at_random(lexicon: Lexicon, seed: int, distinct_forms: bool) -> list[list[str]]:
    forms = sorted(lexicon.entries_by_form if distinct_forms else lexicon.forms)
    if len(forms) < MIN_WORDS:
        raise RenyiError(
            f"{lexicon.name} is too small to split 80/10/10: a model needs at least {MIN_WORDS} "
            f"{'distinct forms' if distinct_forms else 'entries'}, and it has {len(forms)}."
        )
    shuffled, held_out = [forms[index] for index in _shuffle(len(forms), seed)], _tenth(len(forms))
    return [shuffled[2 * held_out :], shuffled[:held_out], shuffled[held_out : 2 * held_out]]


def divide_entries(lexicon: Lexicon, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The entries that a random split trains on, and those that it holds out as dev and test."""
    shuffled, held_out = np.array(lexicon.by_form)[_shuffle(len(lexicon), seed)], 2 * _tenth(len(lexicon))
    return shuffled[held_out:], shuffled[:held_out]


def _shuffle(count: int, seed: int) -> np.ndarray:
    return Stream.SPLIT.rng(seed).permutation(count)


def _tenth(count: int) -> int:
    return round(count / 10)


def _split_as_given(lexicon: Lexicon, splits: tuple[str, ...], distinct_forms: bool) -> list[list[str]]:
    parts = []
    for name in SPLITS:
        forms = [form for form, split in zip(lexicon.forms, splits, strict=True) if split == name]
        if not forms:
            raise RenyiError(
                f"The split column of {lexicon.name} marks no entry as {name!r}. "
                "Mark some, or remove the column to split at random."
            )
        parts.append(sorted(set(forms) if distinct_forms else forms))
    return parts
