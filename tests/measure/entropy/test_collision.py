import itertools
import math

import numpy as np
import pytest

from renyi.measure.entropy.collision import estimate_collision_entropy
from renyi.models.loading import build_model, read_model
from tests.support import ngram_of, true_entropy


def estimate(model, entries=5000):
    return estimate_collision_entropy(model, entries, np.random.default_rng(0), batch_size=1024)


@pytest.mark.parametrize("entries", [10, 50_000])
def test_against_a_list_of_all_words(finite, device, entries):
    path, words = finite
    assert estimate(build_model(read_model(path), device), entries) == pytest.approx(true_entropy(words, 2), abs=1e-4)


def test_a_model_too_flat_to_enumerate(device):
    """Each of 30 positions has its own 3 phones, at 1/2, 1/4 and 1/4 for the first 6 and equally after that."""
    choices = [[0, 0, 1, 2] * 3 if position < 6 else [0, 1, 2] * 4 for position in range(30)]
    forms = [
        " ".join(f"{position}.{options[pair[position % 2]]}" for position, options in enumerate(choices))
        for pair in itertools.product(range(12), repeat=2)
    ]
    model = build_model(ngram_of(forms, 2, 0), device)
    assert estimate(model) == pytest.approx(-6 * math.log2(3 / 8) + 24 * math.log2(3), abs=0.05)
