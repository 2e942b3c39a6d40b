"""Whole null lexicons, free or matched on length, for statistics that need more than their pairs."""

import numpy as np

from renyi.errors import RenyiError
from renyi.measure.profile.statistics import Yardstick
from renyi.measure.tree.words import sample_words
from renyi.models.forms import Forms
from renyi.models.protocol import Model

_MAX_ROUNDS = 200


def draw_lexicons(
    model: Model, like: Forms, count: int, matched: Yardstick | None, rng: np.random.Generator, *, batch_size: int
) -> list[tuple[Forms, np.ndarray]]:
    """Lexicons of the size of `like`, with their surprisals. If `matched`, each has as many entries of each length."""
    if matched:
        wanted = count * np.bincount(matched.length_classes(like), minlength=matched.longest - matched.shortest + 1)
        forms, bits = _draw_by_length(model, wanted, matched, rng, batch_size)
    else:
        forms, bits = sample_words(model, count * len(like), rng, batch_size=batch_size)
    shares = (np.arange(lexicon, len(forms), count) for lexicon in range(count))
    return [(forms.take(share), bits[share]) for share in shares]


def _draw_by_length(
    model: Model, wanted: np.ndarray, yardstick: Yardstick, rng: np.random.Generator, batch_size: int
) -> tuple[Forms, np.ndarray]:
    """By rejection, so that the words of each length are independent draws. They come in order of length."""
    kept_forms, kept_bits, missing = [], [], wanted.copy()
    for _ in range(_MAX_ROUNDS):
        forms, bits = sample_words(model, max(int(wanted.sum()) // 4, 2_000), rng, batch_size=batch_size)
        classes = yardstick.length_classes(forms)
        kept = np.concatenate([np.flatnonzero(classes == length)[:need] for length, need in enumerate(missing)])
        kept_forms.append(forms.take(kept))
        kept_bits.append(bits[kept])
        missing -= np.bincount(classes[kept], minlength=len(wanted))
        if not missing.any():
            forms = Forms.concatenate(kept_forms)
            order = np.argsort(yardstick.length_classes(forms), kind="stable")
            return forms.take(order), np.concatenate(kept_bits)[order]
    raise RenyiError(
        f"The model hardly ever gives a word of length {missing.argmax() + yardstick.shortest}, so no null can be "
        "matched on length. Use another --model, or leave out --match-length."
    )
