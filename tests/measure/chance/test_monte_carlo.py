import numpy as np

from renyi.measure.chance.monte_carlo import NullDistribution


def test_tails_count_the_observed_lexicon_and_its_ties():
    null = NullDistribution(10, np.array([0, 1, 1, 2, 2, 2, 3, 3, 5]))
    assert (null.tails(1).fewer, null.tails(1).more, null.tails(1).two_sided) == (0.4, 0.9, 0.8)
    assert (null.tails(9).more, null.tails(9).two_sided) == (0.1, 0.2)
    assert null.tails(2).two_sided == 1
