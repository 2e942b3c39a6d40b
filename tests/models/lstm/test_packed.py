"""The CPU's gradients, against autograd's in float64."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from renyi.models.forms import Forms
from renyi.models.lstm.packed import FASTEST, PackedPass
from tests.support import random_network

batches = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=7).map(" ".join), min_size=1, max_size=40)


def flat(tensors):
    return torch.cat([tensor.flatten().double() for tensor in tensors])


def by_autograd(network, batch):
    network = network.double().requires_grad_()
    nats = network(torch.tensor(batch.padded(20).T))
    return nats.item(), flat(torch.autograd.grad(nats / len(batch.symbols), list(network.parameters())))


@given(batches, st.integers(1, 3))
def test_float32_has_the_loss_and_the_gradients_of_torchs_own_lstm(words, layers):
    network, batch = random_network(0, layers=layers), Forms.encode(words, "abcd")
    packed = PackedPass(network, batch, products=torch.float32)
    found, (nats, gradients) = packed.gradients(), by_autograd(network, batch)
    assert packed.nats == pytest.approx(nats, rel=1e-5)
    assert [each.shape for each in found] == [each.shape for each in network.parameters()]
    torch.testing.assert_close(flat(found), gradients, rtol=1e-4, atol=1e-5)


@pytest.mark.skipif(torch.bfloat16 != FASTEST, reason="this processor has no bfloat16")
def test_bfloat16_errs_by_far_less_than_one_batch_differs_from_another():
    rng, network = np.random.default_rng(0), random_network(0)
    one, another = (Forms(rng.integers(1, 5, 500), np.full(100, 5)) for _ in range(2))
    packed = PackedPass(network, one, products=torch.bfloat16)
    found, (nats, gradients) = flat(packed.gradients()), by_autograd(network, one)
    assert packed.nats == pytest.approx(nats, rel=1e-3)
    assert (found - gradients).norm() < 0.1 * (by_autograd(network, another)[1] - gradients).norm()


def test_with_dropout_the_gradient_is_the_slope_of_the_loss():
    network, batch = random_network(0, dropout=0.3), Forms.encode(["a b c", "d", "c a a b d", "b b"], "abcd")
    network.head.bias += 10  # away from the kink of the ReLU

    def run():
        return PackedPass(network, batch, np.random.default_rng(0), torch.float32)

    assert run().nats != pytest.approx(PackedPass(network, batch, products=torch.float32).nats, rel=1e-4)
    for weight, gradient in zip(network.parameters(), run().gradients(), strict=True):
        step, losses = 0.01 * gradient / gradient.norm(), []
        for move in step, -2 * step, step:
            weight += move
            losses.append(run().nats / len(batch.symbols))
        assert (losses[0] - losses[1]) / 0.02 == pytest.approx(float(gradient.norm()), rel=0.02)
