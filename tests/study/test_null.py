import itertools
import math
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import renyi
from renyi.study.settings import NullSettings, SampleSettings
from renyi.study.steps import null
from tests.support import CountingNgram, ngram_of, pair_moments


def draw(path, here, **settings):
    return renyi.null(path, settings=NullSettings(**settings), execution=here)


@pytest.fixture(params=["one shard", "many shards and blocks"])
def sharding(request, monkeypatch):
    def shard(words):
        if request.param != "one shard":
            monkeypatch.setattr(null, "_WORDS_PER_SHARD", words // 14)
            monkeypatch.setattr(null, "_MAX_BLOCK_WORDS", words // 2)

    return shard


@pytest.mark.parametrize(("size", "lexicons"), [(2, 100_000), (60, 40_000), (3000, 4000)])
def test_pairs_have_the_exact_mean_and_variance(finite, here, sharding, size, lexicons):
    sharding(size * lexicons)
    path, words = finite
    p = np.array(list(words.values()))
    mean, variance = pair_moments(size, (p**2).sum(), (p**3).sum())
    pairs = draw(path, here, size=size, lexicons=lexicons).pairs.to_numpy()
    squares = (pairs - mean) ** 2
    assert len(pairs) == lexicons
    assert pairs.mean() == pytest.approx(mean, abs=4 * math.sqrt(variance / lexicons))
    assert squares.mean() == pytest.approx(variance, abs=4 * stats.sem(squares))
    assert abs(np.corrcoef(*np.split(pairs, 2))[0, 1]) < 4 / math.sqrt(lexicons / 2)


def test_pairs_of_improbable_words_are_counted(tmp_path, here, sharding):
    """Here every word is lighter than the crown, so each pair is found deep in the walk."""
    sharding(5000 * 2000)
    forms = [" ".join(word) for word in itertools.product("abcdef", "ghijkl", "mnopqr", "stuvwx", "ABCDEF", "GHIJKL")]
    path = tmp_path / "model"
    path.write_bytes(ngram_of(forms, 2, 0).to_bytes())
    mean, variance = pair_moments(5000, 1 / len(forms), 1 / len(forms) ** 2)
    pairs = draw(path, here, size=5000, lexicons=2000).pairs
    assert pairs.mean() == pytest.approx(mean, abs=4 * math.sqrt(variance / 2000))
    assert pairs.var() == pytest.approx(variance, rel=4 * math.sqrt(2 / 2000))


def test_the_whole_distribution_is_right(tmp_path, here, sharding):
    sharding(5 * 50_000)
    forms = ["a", "a", "a b", "a c", "b", "b c"]
    path, words = tmp_path / "model", CountingNgram(forms, 2, 0).all_words()
    path.write_bytes(ngram_of(forms, 2, 0).to_bytes())
    expected = Counter()
    for lexicon in itertools.product(words, repeat=5):
        expected[sum(a == b for a, b in itertools.combinations(lexicon, 2))] += math.prod(map(words.get, lexicon))
    table = draw(path, here, size=5, lexicons=50_000)
    found = Counter(table.pairs)
    assert found.keys() == expected.keys()
    assert stats.chisquare([found[pairs] for pairs in expected], [50_000 * p for p in expected.values()]).pvalue > 1e-3
    by_pairs = table.groupby("pairs").sample_entropy.first()
    assert (by_pairs[0], by_pairs[1], by_pairs[10]) == (math.inf, pytest.approx(math.log2(10)), 0)


def test_the_seed_fixes_the_draws(finite, here):
    first, again, other = (draw(finite[0], here, size=500, lexicons=50, seed=seed) for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


def test_sampled_words_follow_the_model(finite, here):
    path, words = finite
    table = renyi.sample(path, settings=SampleSettings(count=70_000), execution=here)
    assert table.probability.to_numpy() == pytest.approx([words[form] for form in table.pronunciation], rel=1e-3)
    found, common = Counter(table.pronunciation), [form for form, p in words.items() if p > 2e-4]
    observed, expected = [found[form] for form in common], [70_000 * words[form] for form in common]
    assert stats.chisquare([*observed, 70_000 - sum(observed)], [*expected, 70_000 - sum(expected)]).pvalue > 1e-3
