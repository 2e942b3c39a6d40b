import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from renyi.measure.tree.pruning import prune, prune_quickly


@pytest.mark.parametrize("pruner", [prune, prune_quickly])
@given(st.integers(0, 99), st.integers(1, 40), st.sampled_from([2, 2.5]), st.sampled_from([0, 0.25, 1]))
def test_each_extension_is_either_kept_or_summed(pruner, device, seed, width, order, delta):
    children = np.random.default_rng(seed).integers(0, 8, (9, width + 1)) / 8  # some are exactly δ
    rows, symbols, mass, pruned = (
        each.tolist() for each in pruner(torch.tensor(children, device=device), delta, 2, order)
    )
    cells = [(row, symbol, own) for (row, symbol), own in np.ndenumerate(children) if symbol]
    assert list(zip(rows, symbols, mass, strict=True)) == [cell for cell in cells if cell[2] >= delta]
    assert pruned == pytest.approx([sum((own / 2) ** order for own in row[1:] if own < delta) for row in children])
