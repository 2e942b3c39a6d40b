"""A lexicon against the model that was fitted to it: its homophones, and its shared beginnings, by probability."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from renyi.measure.chance.sample_entropy import sample_entropy
from renyi.measure.profile.neighbours import distinct_forms, prefix_hashes
from renyi.models.forms import Forms

BAND_EDGES = 10 ** np.arange(-3, 2.1, 0.5)
"""A form's band is set by M·q: how often a lexicon of M entries should hold a form of probability q."""
IMPROBABLE_BELOW = 0.01
IMPROBABLE = np.append(BAND_EDGES, np.inf) <= IMPROBABLE_BELOW * 1.001
"""Which bands hold the improbable forms."""


@dataclass(frozen=True)
class Census:
    """Each array but the first has a value for each band. Expected counts take the model as true."""

    gap: np.ndarray
    entries: np.ndarray
    shared_forms: np.ndarray
    """Forms that have several entries."""
    pairs: np.ndarray
    expected_pairs: np.ndarray
    beginnings: np.ndarray
    """Pairs of entries with different forms, once for each beginning that they share, by the beginning's band."""
    expected_beginnings: np.ndarray


def take_census(forms: Forms, word_bits: np.ndarray, prefix_bits: np.ndarray, collision_entropy: float) -> Census:
    """`prefix_bits` is the surprisal of each form up to each of its symbols."""
    size, (first, of_entry, sharing) = len(forms), distinct_forms(forms)
    probability, homophones = np.exp2(-word_bits), sharing[of_entry] - 1
    band = _bands_of(word_bits, size)

    # For each entry and each of its beginnings: the other entries that begin so, and go on to another form.
    _, of_prefix, beginning_so = np.unique(prefix_hashes(forms), return_inverse=True, return_counts=True)
    others = beginning_so[of_prefix] - 1 - np.repeat(homophones, forms.lengths)
    other_mass = (np.exp2(-prefix_bits) - np.repeat(probability, forms.lengths)).clip(min=0)
    prefix_band = np.digitize(size * other_mass, BAND_EDGES)

    return Census(
        gap=np.array(gap(int(homophones.sum()) // 2, word_bits, collision_entropy)),
        entries=_by_band(band),
        **_count_homophones(band[first], sharing),
        expected_pairs=_by_band(band, probability) * (size - 1) / 2,
        beginnings=_by_band(prefix_band, others) / 2,
        expected_beginnings=_by_band(prefix_band, other_mass) * (size - 1) / 2,
    )


def recount(census: Census, form_bits: np.ndarray, sharing: np.ndarray) -> Census:
    """With the same model and expectations, but with `sharing` as the number of entries of each distinct form."""
    counted = _count_homophones(_bands_of(form_bits, census.entries.sum()), sharing)
    change = math.log2((census.pairs.sum() + 0.5) / (counted["pairs"].sum() + 0.5))
    return replace(census, gap=census.gap + change, **counted)


def gap(pairs: int, surprisal_bits: np.ndarray, collision_entropy: float) -> float:
    """D = R + log₂(C² / S₂), in bits, where C is the mean probability that the model gives to the entries.

    R − H₂ would move with every small error in how peaked the fit is. C moves with it, and the ratio cancels such
    errors to first order. Half a pair is added, so that D is finite.
    """
    log2_mean = special.logsumexp(-surprisal_bits * math.log(2), b=1 / len(surprisal_bits)) / math.log(2)
    return float(sample_entropy(pairs + 0.5, len(surprisal_bits)) + 2 * log2_mean + collision_entropy)


def _count_homophones(bands: np.ndarray, sharing: np.ndarray) -> dict[str, np.ndarray]:
    pairs = _by_band(bands, sharing * (sharing - 1) // 2).astype(np.int64)
    return {"shared_forms": _by_band(bands[sharing > 1]), "pairs": pairs}


def _bands_of(word_bits: np.ndarray, entries: int) -> np.ndarray:
    return np.digitize(entries * np.exp2(-word_bits), BAND_EDGES)


def _by_band(bands: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
    return np.bincount(bands, values, len(BAND_EDGES) + 1)
