"""The number of homophone pairs in lexicons drawn i.i.d. from a model.

All the lexicons go down the prefix tree together. Each prefix is evaluated once, the words under it are dealt among
its children, and a word is dropped once it is alone in its lexicon under a prefix, since it can be in no pair.
This is exact.
"""

import numba
import numpy as np
import torch

from renyi.measure.tree.crown import Subtrees
from renyi.measure.tree.walk import Batch, Choice, Tier, walk
from renyi.models.protocol import END, Model
from renyi.streams import Stream

_compile = numba.njit(cache=True, nogil=True, error_model="numpy")


def words_in_part(masses: np.ndarray, part: int, *, size: int, lexicons: int, seed: int, block: int) -> np.ndarray:
    """How many of each lexicon's words fall in one part of the tree: a column of one multinomial draw.

    The draw halves the list of parts again and again, so each part finds its own column in a few steps.
    """
    counts, start, stop = np.full(lexicons, size), 0, len(masses)
    while stop - start > 1:
        middle = (start + stop) // 2
        share = min(masses[start:middle].sum() / masses[start:stop].sum(), 1)
        left = Stream.NULL_PARTS.rng(seed, block, start, stop).binomial(counts, share)
        counts, start, stop = (left, start, middle) if part < middle else (counts - left, middle, stop)
    return counts


def count_pairs(
    model: Model, subtrees: Subtrees, words: np.ndarray, rng: np.random.Generator, *, batch_size: int
) -> np.ndarray:
    """The pairs in each lexicon, when `words[lexicon]` of its words are drawn from `subtrees`."""
    if words.max() < 2:
        return np.zeros(len(words), np.int64)
    dealer = _Dealer(words, rng, model.device)
    states, children = subtrees.on_device(model)
    # The first deal is one draw among all the subtrees, as if they were the children of one prefix.
    first = dealer.deal(subtrees.mass.reshape(1, -1), np.array([0]), width=children.shape[1])
    walk(model, states, children, first, dealer.visit, tiers=[Tier(torch.float32)], batch_size=batch_size)
    return dealer.pairs


class _Dealer:
    """Keeps, for each waiting prefix, its groups: the lexicons with several words under it.

    `groups` has a row (lexicon, words) for each. A prefix's tag is the position of a row that comes just before
    its groups and holds (their number, their words).
    """

    def __init__(self, words: np.ndarray, rng: np.random.Generator, device: torch.device) -> None:
        self.pairs = np.zeros(len(words), np.int64)
        self._groups = np.vstack([[len(words), words.sum()], np.column_stack([np.arange(len(words)), words])])
        self._groups = self._groups.astype(np.uint32)
        self._used = len(self._groups)
        self._rng, self._device = rng, device

    def visit(self, batch: Batch) -> Choice:
        return self.deal(batch.children.cpu().numpy(), batch.tags.cpu().numpy(), width=batch.children.shape[1])

    def deal(self, masses: np.ndarray, tags: np.ndarray, width: int) -> Choice:
        most_groups = int(self._groups[tags, 1].sum(dtype=np.int64)) // 2
        if (needed := self._used + most_groups + masses.size) > len(self._groups):
            grown = np.empty((2 * needed, 2), np.uint32)
            grown[: self._used] = self._groups[: self._used]
            self._groups = grown
        chosen, self._used = _deal(masses, width, tags, self._groups, self._used, self.pairs, self._rng)
        return Choice(*torch.from_numpy(chosen.T.copy()).to(self._device))


@_compile
def _deal(
    masses: np.ndarray,
    width: int,
    tags: np.ndarray,
    groups: np.ndarray,
    used: int,
    pairs: np.ndarray,
    rng: np.random.Generator,
) -> tuple[np.ndarray, int]:
    """Deals each prefix's groups among its children, adding to `pairs` and appending to `groups`.

    Returns (row, symbol, tag) for each child that has a group, and how many rows of `groups` are now in use.
    """
    cells = masses.shape[1]
    chosen, chosen_count = np.empty((masses.size, 3), np.int64), 0
    for row, tag in enumerate(tags):
        found = _draw_groups(masses[row], groups[tag + 1 : tag + 1 + groups[tag, 0]], groups[tag, 1], rng)
        groups_in, tag_of = np.zeros(cells, np.int64), np.zeros(cells, np.int64)
        for cell, lexicon, words in found:
            if cell % width == END:
                pairs[lexicon] += np.int64(words) * (words - 1) // 2
            else:
                groups_in[cell] += 1
        for child in np.flatnonzero(groups_in):
            chosen[chosen_count] = (row * cells + child) // width, child % width, used
            chosen_count += 1
            tag_of[child] = used
            groups[used] = 0
            used += 1 + groups_in[child]
        for cell, lexicon, words in found:
            if groups_in[cell]:
                header = groups[tag_of[cell]]
                header[0] += 1
                header[1] += words
                groups[tag_of[cell] + header[0]] = lexicon, words
    return chosen[:chosen_count], used


@_compile
def _draw_groups(masses: np.ndarray, groups: np.ndarray, total: int, rng: np.random.Generator) -> np.ndarray:
    """Draws a child for each word. Returns (child, lexicon, words) wherever two or more words stay together."""
    cumulative, guide = _guide_table(masses, min(total, 2 * len(masses)))
    words, drawn, shared = np.zeros((3, len(masses) + 1), np.uint32)
    found, found_count = np.empty((total // 2, 3), np.uint32), 0
    for lexicon, count in groups:
        drawn_count = shared_count = np.uint64(0)
        for _ in range(count):
            point = rng.random()
            child = guide[np.uint32(point * (len(guide) - 1))]
            while cumulative[child] <= point:
                child += np.uint32(1)
            # Always written and only sometimes kept, because a branch here would be mispredicted.
            drawn[drawn_count] = shared[shared_count] = child
            drawn_count += np.uint64(words[child] == 0)
            shared_count += np.uint64(words[child] == 1)
            words[child] += 1
        for index in range(shared_count):
            found[found_count] = shared[index], lexicon, words[shared[index]]
            found_count += 1
        for index in range(drawn_count):
            words[drawn[index]] = 0
    return found[:found_count]


@_compile
def _guide_table(masses: np.ndarray, slots: int) -> tuple[np.ndarray, np.ndarray]:
    """The cumulative distribution, and for each of `slots` equal steps of it, where a search can start."""
    cumulative = np.cumsum(masses)
    cumulative /= cumulative[-1]
    guide, child = np.empty(slots + 1, np.uint32), 0
    for slot in range(slots + 1):
        while cumulative[child] * slots < slot:
            child += 1
        guide[slot] = child
    return cumulative, guide
