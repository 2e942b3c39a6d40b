import numpy as np
import pytest

from renyi.measure.entropy.shannon import estimate_shannon, sample_moments
from renyi.models.loading import build_model, read_model
from tests.support import true_entropy


def test_it_is_unbiased_and_its_error_is_honest_and_smaller_than_a_plain_means(finite, device):
    path, words = finite
    model, rng = build_model(read_model(path), device), np.random.default_rng(0)
    samples = [sample_moments(model, 1000, rng, batch_size=1024) for _ in range(60)]
    estimates, errors = np.array([estimate_shannon(moments) for moments in samples]).T
    assert estimates.mean() == pytest.approx(true_entropy(words, 1), abs=4 * errors.mean() / 60**0.5)
    assert estimates.std() == pytest.approx(errors.mean(), rel=0.3)
    assert estimates.std() < np.std([moments[0, 1] / 1000 for moments in samples])
