import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from renyi.measure.chance.allowance import roughness
from renyi.measure.chance.bands import compare_bands
from renyi.measure.chance.census import BAND_EDGES, gap, recount, take_census
from renyi.measure.tree.words import score_prefixes
from renyi.models.forms import Forms
from renyi.models.loading import build_model
from tests.support import CountingNgram, invented_forms, ngram_of

lexicons = st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=6).map(" ".join), min_size=2, max_size=40)


def census_of(model, words):
    forms = Forms.encode(words, model.phones)
    return take_census(forms, *score_prefixes(model, forms, batch_size=64), collision_entropy=5)


def test_the_gap_by_hand():
    """C = (1/4 + 1/4 + 1/8 + 1/8) / 4 and S₂ = 1/8, against (1 + 1/2) of 6 possible pairs."""
    assert gap(1, np.array([2.0, 2, 3, 3]), 3) == pytest.approx(math.log2((3 / 16) ** 2 * 8 / (1.5 / 6)))


def test_the_gap_barely_moves_when_the_model_is_too_peaked():
    rng = np.random.default_rng(0)
    truth = rng.dirichlet(np.full(20_000, 0.5))
    words = rng.choice(len(truth), 20_000, p=truth)
    pairs = sum(math.comb(count, 2) for count in np.bincount(words))
    peaked = truth**1.1 / (truth**1.1).sum()
    entropies = [-math.log2((q**2).sum()) for q in (truth, peaked)]
    gaps = [gap(pairs, -np.log2(q[words]), entropy) for q, entropy in zip((truth, peaked), entropies, strict=True)]
    assert gaps[0] == pytest.approx(0, abs=0.03)
    assert abs(gaps[1] - gaps[0]) < abs(entropies[1] - entropies[0]) / 10


@given(lexicons)
def test_a_census_is_what_comparing_every_two_entries_gives(device, words):
    train = [*words, "a b c"]
    textbook, census = CountingNgram(train, 2, 0.31), census_of(build_model(ngram_of(train, 2, 0.31), device), words)
    pairs, beginnings, expected = (np.zeros(len(BAND_EDGES) + 1) for _ in range(3))
    for first, second in itertools.permutations(words, 2):
        own, other, mass = first.split(), second.split(), 1
        pairs[np.digitize(len(words) * textbook.probability(first), BAND_EDGES)] += (first == second) / 2
        for length, phone in enumerate(own, 1):
            mass *= textbook.next(own[: length - 1])[phone]
            band = np.digitize(len(words) * (mass - textbook.probability(first)), BAND_EDGES)
            beginnings[band] += (first != second and own[:length] == other[:length]) / 2
            expected[band] += (mass - textbook.probability(first)) / 2
    assert (census.pairs.tolist(), census.beginnings.tolist()) == (pairs.tolist(), beginnings.tolist())
    assert census.expected_beginnings == pytest.approx(expected)
    assert census.shared_forms.sum() == sum(count > 1 for count in Counter(words).values())
    assert census.expected_pairs.sum() == pytest.approx(sum(map(textbook.probability, words)) * (len(words) - 1) / 2)


def test_recounting_without_repeats_leaves_no_pair_and_the_same_expectation(device):
    model = build_model(ngram_of(["a b", "b"], 2, 1), device)
    census = census_of(model, ["a b"] * 3 + ["b"])
    again = recount(census, np.array([3.0, 2]), np.array([1, 1]))
    assert (again.pairs.sum(), again.shared_forms.sum()) == (0, 0)
    assert again.gap - census.gap == pytest.approx(math.log2(3.5 / 0.5))


def test_roughness_foretells_the_pairs_that_a_model_misses_and_ignores_reuse(device):
    """A word is five independent digits, but in the rough truth the third is odd or even with the first."""
    rng = np.random.default_rng(0)

    def draw(rough):
        digits = rng.integers(10, size=(20_000, 5))
        digits[:, 2] -= rough * ((digits[:, 2] - digits[:, 0]) % 2)
        return [" ".join(map("{}{}".format, "abcde", word)) for word in digits % 10]

    model = build_model(ngram_of(draw(rough=True), 2, 0), device)
    refits = [census_of(model, draw(rough=False)) for _ in range(3)]
    rough, smooth = census_of(model, draw(rough=True)), draw(rough=False)
    assert rough.pairs.sum() / rough.expected_pairs.sum() == pytest.approx(2, rel=0.05)
    assert roughness(rough, refits) == pytest.approx(1, abs=0.1)
    assert roughness(census_of(model, smooth[:19_000] + smooth[:1000]), refits) == pytest.approx(0, abs=0.1)


def test_the_bands_add_up(device):
    words = invented_forms(2000)
    model = build_model(ngram_of(words, 2, 0.1), device)
    bands = compare_bands(census_of(model, words), [census_of(model, invented_forms(2000, 1))], 1234)
    assert bands["observed"].sum() == sum(math.comb(count, 2) for count in Counter(words).values())
    assert (bands["entries"].sum(), bands["expected"].sum()) == (2000, pytest.approx(1234))
    textbook = CountingNgram(words, 2, 0.1)
    assert bands["entries"][0] == sum(2000 * textbook.probability(form) < 0.01 for form in words)
