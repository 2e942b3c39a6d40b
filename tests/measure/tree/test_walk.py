import numpy as np
import pytest
import torch

from renyi import RenyiError
from renyi.measure.entropy.enumeration import Ladder, sum_subtrees
from renyi.measure.tree import walk
from renyi.measure.tree.crown import grow_crown
from renyi.measure.tree.walk import Tier
from renyi.measure.tree.words import sample_words
from renyi.models.loading import build_model, read_model
from tests.support import random_network


@pytest.mark.parametrize("batch_size", [7, 100])
def test_batches_and_tiers_change_no_sum(finite, device, batch_size):
    model = build_model(read_model(finite[0]), device)
    crown = grow_crown(model, batch_size=512)
    ladder = Ladder.down_to(1.3e-5, 2, crown)
    whole = sum_subtrees(model, crown.rest, ladder, [Tier(torch.float64)], batch_size=2**20)
    tiers = [Tier(torch.float64, 5e-5), Tier(torch.float64, 2e-5), Tier(torch.float64)]
    assert whole[-1, 0] > 1000
    np.testing.assert_allclose(sum_subtrees(model, crown.rest, ladder, tiers, batch_size=batch_size), whole, rtol=1e-12)


def test_a_model_that_never_ends_a_word_is_refused(monkeypatch):
    monkeypatch.setattr(walk, "MAX_LENGTH", 500)
    network = random_network(0)
    network.output_bias[1] = 1000
    model = build_model(network.to_file(), torch.device("cpu"))
    with pytest.raises(RenyiError, match="without ending a word"):
        grow_crown(model, batch_size=512)
    with pytest.raises(RenyiError, match="without ending a word"):
        sample_words(model, 5, np.random.default_rng(0), batch_size=512)
