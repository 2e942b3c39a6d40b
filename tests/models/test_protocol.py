"""The laws that every model obeys."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from renyi.measure.tree.words import score_words
from renyi.models.forms import Forms
from renyi.models.loading import build_model
from renyi.models.protocol import END
from tests.support import CountingKneserNey, CountingNgram, network_probabilities, ngram_of, random_network

forms = st.lists(st.sampled_from("abcd"), min_size=1, max_size=7).map(" ".join)
training_forms = st.lists(forms, max_size=12).map(lambda some: [*some, "a b c d"])
networks = st.builds(
    random_network,
    st.integers(0, 99),
    layers=st.integers(1, 3),
    hidden_size=st.sampled_from([1, 20, 64]),
    embedding_size=st.integers(1, 9),
)
files = st.one_of(
    networks.map(lambda network: network.to_file()),
    st.builds(
        ngram_of,
        training_forms,
        st.integers(1, 6),
        st.sampled_from([0.01, 1]),
        st.sampled_from(["ngram", "kneser-ney"]),
    ),
)


def step_alone(model, form):
    """The distribution after each prefix of one word."""
    states, distribution = model.start()
    row, steps = torch.zeros(1, dtype=torch.int64, device=model.device), [distribution]
    for phone in form.split():
        states, distribution = model.step(states, row, row + 1 + model.phones.index(phone))
        steps.append(distribution)
    return torch.cat(steps).cpu().numpy()


def score(model, words, **options):
    return score_words(model, Forms.encode(words, model.phones), **{"batch_size": 64} | options)


@given(files, forms)
def test_distributions_sum_to_one_and_no_word_is_empty(device, file, form):
    steps = step_alone(build_model(file, device), form)
    assert steps.sum(axis=1) == pytest.approx(1, abs=1e-12)
    assert steps.min() >= 0
    assert steps[0, END] == 0


@given(files, st.lists(forms, min_size=1, max_size=20), st.sampled_from([1, 64]))
def test_a_score_is_the_sum_of_its_steps_in_any_batch(device, file, words, batch_size):
    model = build_model(file, device)
    expected = []
    for form in words:
        symbols = [1 + model.phones.index(phone) for phone in form.split()] + [END]
        expected.append(-np.log2(step_alone(model, form)[np.arange(len(symbols)), symbols]).sum())
    assert score(model, words, batch_size=batch_size) == pytest.approx(expected, abs=1e-10)


@given(files, st.lists(st.tuples(st.integers(0, 3), st.integers(1, 4)), min_size=1, max_size=9))
def test_selecting_then_stepping_is_stepping_from_those_rows(device, file, moves):
    model = build_model(file, device)
    first = torch.arange(1, 5, device=device)
    states, _ = model.step(model.start()[0], first * 0, first)
    before = states.clone()
    rows, symbols = torch.tensor(moves, device=device).T.contiguous()
    selected = model.select(states, rows, torch.float64)
    torch.testing.assert_close(
        model.step(selected, torch.arange(len(rows), device=device), symbols), model.step(states, rows, symbols)
    )
    assert torch.equal(states, before)


@given(files, st.lists(forms, min_size=1, max_size=40))
def test_every_precision_gives_the_same_model(device, file, words):
    model = build_model(file, device)
    for precision in model.precisions:
        tolerance = 300 * torch.finfo(precision).eps
        assert score(model, words, precision=precision) == pytest.approx(score(model, words), abs=tolerance)


@given(networks, forms)
def test_the_lstm_is_torchs_and_is_what_training_optimises(device, network, form):
    [bits] = score(build_model(network.to_file(), device), [form])
    assert bits == pytest.approx(-np.log2(network_probabilities(network, [form])[0]), abs=1e-10)
    padded = torch.tensor(Forms.encode([form], network.phones).padded(10).T)
    assert float(network(padded)) / np.log(2) == pytest.approx(bits, abs=1e-3)


@given(training_forms, st.integers(1, 6), st.sampled_from([0.01, 1]), st.lists(forms, min_size=1, max_size=9))
def test_the_ngram_is_the_textbooks(device, train, order, smoothing, words):
    textbook, words = CountingNgram(train, order, smoothing), words + train
    bits = score(build_model(ngram_of(train, order, smoothing), device), words)
    assert 2**-bits == pytest.approx([textbook.probability(form) for form in words], rel=1e-12, abs=0)


@given(training_forms, st.integers(1, 6), st.lists(forms, min_size=1, max_size=9))
def test_kneser_ney_is_the_textbooks(device, train, order, words):
    textbook, words = CountingKneserNey(train, order), words + train
    bits = score(build_model(ngram_of(train, order, 0, "kneser-ney"), device), words)
    assert 2**-bits == pytest.approx([textbook.probability(form) for form in words], rel=1e-12, abs=0)


def test_saturated_gates_do_not_overflow(device):
    network = random_network(0)
    network.lstm.bias_ih_l0 *= 1000
    network.lstm.bias_ih_l1 *= 1000
    model, words = build_model(network.to_file(), device), [" ".join("abcd" * 30)]
    for precision in model.precisions:
        assert score(model, words, precision=precision) == pytest.approx(score(model, words), rel=1e-3)
