"""Equal forms, and forms one edit apart, found by hashing.

A form's hash is a sum of one pseudorandom 64-bit number for each phone in its position, so the hash of a form with
a phone deleted comes from two running sums. Among a million forms, the chance of any false match is about 1e-6.
"""

from typing import NamedTuple

import numpy as np

from renyi.models.forms import Forms
from renyi.models.protocol import END


class Distinct(NamedTuple):
    first: np.ndarray
    """For each distinct form, the first entry that has it."""
    of_entry: np.ndarray
    entries: np.ndarray


class Neighbours(NamedTuple):
    """For each form, how many others are one edit away."""

    all: np.ndarray
    same_length: np.ndarray
    """Its minimal pairs."""


def distinct_forms(forms: Forms) -> Distinct:
    hashes = np.add.reduceat(_keys(_positions(forms), forms.symbols), forms.starts)
    return Distinct(*np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)[1:])


def prefix_hashes(forms: Forms) -> np.ndarray:
    """For each symbol, the hash of its form up to there."""
    running = np.append(np.zeros(1, np.uint64), np.cumsum(_keys(_positions(forms), forms.symbols)))
    return running[1:] - np.repeat(running[forms.starts], forms.lengths)


def count_neighbours(forms: Forms) -> Neighbours:
    """The forms must be distinct."""
    positions, owner = _positions(forms), np.repeat(np.arange(len(forms)), forms.lengths)
    zero, ends = np.zeros(1, np.uint64), forms.starts + forms.lengths
    in_place, moved_up = (np.append(zero, np.cumsum(_keys(positions - shift, forms.symbols))) for shift in (0, 1))
    whole = in_place[ends] - in_place[forms.starts]
    deleted = in_place[:-1] - in_place[forms.starts][owner] + moved_up[ends][owner] - moved_up[1:]

    _, slot, sharing = np.unique(deleted + _keys(positions, END), return_inverse=True, return_counts=True)
    same_length = np.add.reduceat(sharing[slot] - 1, forms.starts)

    # Deleting either half of a doubled phone gives the same neighbour.
    opens_run = (positions == 0) | (forms.symbols != np.roll(forms.symbols, 1))
    order = np.argsort(whole)
    shorter = order[np.searchsorted(whole[order], deleted).clip(max=len(forms) - 1)]
    found = opens_run & (whole[shorter] == deleted)
    other_length = np.bincount(np.append(owner[found], shorter[found]), minlength=len(forms))
    return Neighbours(same_length + other_length, same_length)


def _positions(forms: Forms) -> np.ndarray:
    return np.arange(len(forms.symbols)) - np.repeat(forms.starts, forms.lengths)


def _keys(positions: np.ndarray, symbols: np.ndarray | int) -> np.ndarray:
    """The output function of SplitMix64."""
    x = ((positions + 2) * 2**16 + symbols).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        x = (x ^ (x >> np.uint64(shift))) * np.uint64(factor)
    return x
