"""Entropies of models whose words can all be listed."""

import math
from collections import defaultdict

import pytest

import renyi
from renyi import RenyiError
from renyi.models.loading import read_model
from renyi.study import enumerating
from renyi.study.settings import EntropySettings, WordsSettings
from tests.support import random_network, true_entropy


def entropy(path, here, **settings):
    return renyi.entropy(path, settings=EntropySettings(**settings), execution=here)


def prefix_masses(words):
    masses = defaultdict(float)
    for form, p in words.items():
        phones = tuple(form.split())
        for length in range(len(phones) + 1):
            masses[phones[:length]] += p
    return masses


@pytest.mark.parametrize("order", [1.05, 1.5, 2, 3, 400])
@pytest.mark.parametrize("delta", [0.3, 2e-3, 3e-6, 1e-9, 1e-25])
def test_every_interval_contains_the_true_value(finite, here, order, delta):
    path, words = finite
    truth = true_entropy(words, order)
    result = entropy(path, here, delta=delta, order=order)
    assert result.ladder[-1].delta == delta
    for rung in result.ladder:
        assert rung.lower <= truth <= rung.upper
        if math.isfinite(rung.truncated):
            slack = rung.rounding + 1e-12
            assert rung.truncated - rung.theorem_bound - slack <= truth <= rung.truncated + slack


@pytest.mark.parametrize("order", [2, 2.5])
@pytest.mark.parametrize("prefixes_per_shard", [2**18, 500])
def test_each_rung_has_the_figures_of_its_definition(finite, here, monkeypatch, order, prefixes_per_shard):
    monkeypatch.setitem(enumerating._PREFIXES_PER_SHARD, here.device, prefixes_per_shard)
    path, words = finite
    masses = prefix_masses(words)
    for rung in entropy(path, here, delta=2e-6, order=order).ladder:
        listed = [p for p in words.values() if p >= rung.delta]
        reached = [p for form, p in words.items() if masses[tuple(form.split())] >= rung.delta]
        pruned = [mass for prefix, mass in masses.items() if mass < rung.delta <= masses[prefix[:-1]]]
        eta, least = sum(p**order for p in listed), sum(p**order for p in reached)
        most = least + sum(mass**order for mass in pruned)
        assert rung.prefixes == sum(mass >= rung.delta for mass in masses.values())
        assert rung.words == len(listed)
        assert (rung.mass, rung.power_sum) == pytest.approx((sum(listed), eta), rel=1e-6)
        assert rung.truncated == pytest.approx(math.log2(eta) / (1 - order), abs=1e-6)
        bound = math.log2(1 + (1 - sum(listed)) * rung.delta ** (order - 1) / eta) / (order - 1)
        assert rung.theorem_bound == pytest.approx(bound, rel=1e-4)
        assert rung.lower == pytest.approx(math.log2(most) / (1 - order), abs=rung.rounding + 1e-12)
        assert rung.upper == pytest.approx(math.log2(least) / (1 - order), abs=rung.rounding + 1e-12)
        assert rung.mean_reached_surprisal == pytest.approx(-sum(map(math.log2, reached)) / len(reached), rel=1e-5)


@pytest.mark.parametrize("tolerance", [0.5, 1e-3, 1e-7, 1e-11])
def test_a_tolerance_is_met(finite, here, tolerance):
    path, words = finite
    result = entropy(path, here, tolerance=tolerance)
    assert result.upper - result.lower <= tolerance
    assert result.lower - 1e-12 <= true_entropy(words, 2) <= result.upper + 1e-12


def test_the_shannon_entropy_is_exact_or_within_its_error(finite, here):
    path, words = finite
    result = entropy(path, here)
    assert result.shannon_se <= 0.02
    assert (result.shannon_se == 0) == result.exact
    assert result.shannon == pytest.approx(true_entropy(words, 1), abs=3.5 * result.shannon_se + 1e-11)


@pytest.mark.parametrize("delta", [0.9, 1e-3, 2e-6])
def test_words_lists_the_words_of_at_least_delta(finite, here, delta):
    path, words = finite
    table = renyi.words(path, settings=WordsSettings(delta=delta), execution=here)
    expected = {form: p for form, p in words.items() if p >= delta}
    assert len(table) == len(expected)
    assert dict(zip(table.pronunciation, table.probability, strict=True)) == pytest.approx(expected, rel=1e-4)
    assert table.probability.is_monotonic_decreasing


@pytest.fixture
def endless(tmp_path):
    """A model with infinitely many words."""
    path = tmp_path / "endless.safetensors"
    network = random_network(0, phones="abcdefghijklmnop")
    network.output_bias[0] += 2
    path.write_bytes(network.to_file().to_bytes())
    return path


@pytest.mark.parametrize("settings", [{"delta": 1e-20}, {"delta": 1e-300}, {"order": 1.01, "tolerance": 1e-3}])
def test_a_job_of_days_is_refused_with_an_estimate(endless, here, settings):
    with pytest.raises(RenyiError, match=r"needs about .* prefixes, or .* (days|years)"):
        entropy(endless, here, **settings)


def test_too_many_words_are_refused(endless, here):
    with pytest.raises(RenyiError, match="Raise --delta"):
        renyi.words(endless, settings=WordsSettings(delta=1e-14), execution=here)


@pytest.mark.parametrize("order", [1.3, 2, 3])
def test_rounding_is_under_a_tenth_of_the_width(endless, here, order):
    last = entropy(endless, here, delta=1e-6, order=order).ladder[-1]
    assert 0 < last.rounding < last.width / 10


def test_the_default_stops_at_its_budget_with_a_wider_true_interval(finite, here):
    path, words = finite
    found = renyi.entropy(path, settings=EntropySettings(order=1.05, max_prefixes=3000), execution=here)
    assert found.lower - 1e-12 <= true_entropy(words, 1.05) <= found.upper + 1e-12
    assert found.exact == (read_model(path).kind == "ngram")
    if not found.exact:
        assert found.upper - found.lower > 1e-3
        assert found.ladder[-1].prefixes < 4500
