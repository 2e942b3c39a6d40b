import itertools
import math

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from renyi import RenyiError
from renyi.measure.entropy import exact
from renyi.measure.entropy.exact import exact_mean_length, exact_renyi, exact_shannon
from renyi.models.loading import build_model
from tests.support import CountingKneserNey, CountingNgram, invented_forms, ngram_of, true_entropy

CPU = torch.device("cpu")
# Phones in alphabetical order allow no loop, so an unsmoothed model has finitely many words.
acyclic = st.lists(st.sets(st.sampled_from("abcdef"), min_size=1).map(sorted).map(" ".join), min_size=1, max_size=15)


@given(acyclic, st.integers(2, 5), st.sampled_from([1.01, 2, 3.5, 5000]))
def test_against_a_list_of_all_words(forms, ngram_order, order):
    model, words = build_model(ngram_of(forms, ngram_order, 0), CPU), CountingNgram(forms, ngram_order, 0).all_words()
    assert exact_renyi(model, order) == pytest.approx(true_entropy(words, order), abs=1e-11)
    assert exact_shannon(model) == pytest.approx(true_entropy(words, 1), abs=1e-11)
    assert exact_mean_length(model) == pytest.approx(sum(p * len(form.split()) for form, p in words.items()))


def test_kneser_ney_against_the_words_that_matter():
    forms = ["a", "a b", "b", "b a", "a a b", "a"]
    model, textbook = build_model(ngram_of(forms, 3, 0, "kneser-ney"), CPU), CountingKneserNey(forms, 3)
    short = [" ".join(word) for length in range(1, 9) for word in itertools.product("ab", repeat=length)]
    words = {form: textbook.probability(form) for form in short}
    assert exact_renyi(model, 3) == pytest.approx(true_entropy(words, 3), abs=1e-7)


def test_against_a_geometric_series():
    """A unigram over one phone ends with probability q, so p(a^k) = q·(1 − q)^(k − 1)."""
    model, q = build_model(ngram_of(["a " * 998], 1, 0.5), CPU), 1.5 / 1000
    assert exact_renyi(model, 2) == pytest.approx(-math.log2(q / (2 - q)), abs=1e-11)
    assert exact_shannon(model) == pytest.approx(-math.log2(q) - (1 - q) / q * math.log2(1 - q), abs=1e-9)
    assert exact_mean_length(model) == pytest.approx(1 / q)


def test_one_very_long_word_converges():
    word = " ".join(f"p{index}" for index in range(400))
    model = build_model(ngram_of([word], 3, 0), CPU)
    assert (exact_renyi(model, 2), exact_mean_length(model)) == pytest.approx((0, 400), abs=1e-9)


def test_blocks_of_any_size_give_the_same_entropies(monkeypatch):
    model = build_model(ngram_of(invented_forms(200), 4, 0.01), CPU)
    whole = exact_renyi(model, 2), exact_renyi(model, 50), exact_shannon(model)
    monkeypatch.setattr(exact, "_CELLS_AT_ONCE", 100)
    assert (exact_renyi(model, 2), exact_renyi(model, 50), exact_shannon(model)) == pytest.approx(whole, abs=1e-11)


def test_tables_past_the_limit_are_refused_before_they_are_made():
    phones = np.random.default_rng(0).integers(1000, size=(20_000, 8))
    file = ngram_of([" ".join(map(str, word)) for word in phones], 5, 0.01)
    with pytest.raises(RenyiError, match=r"1,000 phones.*--ngram-order"):
        build_model(file, CPU)
