import itertools

import numpy as np
import pytest
import torch
from scipy import sparse
from torch.nn import functional

from renyi.vocab import geometry, improving, learned
from renyi.vocab.classifiers import Classifier
from renyi.vocab.corpus import TEST, Corpus
from renyi.vocab.reading import Labelled


def corpus_of(table):
    return Corpus.of(Labelled("", list(table.text), list(table.label)), None, tokenised=False)


@pytest.mark.parametrize("architecture", ["mean", "cnn"])
def test_a_step_follows_the_gradient_that_torch_finds(reviews, architecture):
    corpus = corpus_of(reviews)
    model = Classifier.start(corpus, architecture, 500, 8, np.random.default_rng(0))
    before = [torch.tensor(weights, requires_grad=True) for weights in model.weights]
    embedded = before[0][corpus.restricted(500)[: corpus.edges[1]]]
    hidden = embedded.mean(dim=0)
    if architecture == "cnn":
        hidden = functional.conv1d(embedded.T, before[2].view(3, -1, 8).permute(1, 2, 0), padding=2).relu().amax(dim=1)
    functional.cross_entropy(
        before[1] @ functional.pad(hidden, (0, 1), value=1), torch.tensor(corpus.labels[0])
    ).backward()

    for sums in model.sums:
        sums += 100  # so that Adagrad's step is the gradient times a tenth of the rate
    model.learn(np.array([0]))
    for old, new, rate in zip(before, model.weights, [*model.rates, model.rates[1]], strict=False):
        assert (old.detach().numpy() - new) * 10 / rate == pytest.approx(old.grad.numpy(), rel=0.02, abs=2e-4)


def test_only_pairs_can_see_word_order_and_test_labels_teach_nothing(reviews):
    table = reviews.assign(text=["x y z", "y x z"] * 750, label=["a", "b"] * 750)
    corpus, flipped = corpus_of(table), corpus_of(table)
    flipped.labels[flipped.parts == TEST] ^= 1

    def accuracy(corpus, architecture):
        model = Classifier.start(corpus, architecture, 3, 8, np.random.default_rng(0))
        model.learn(np.flatnonzero(corpus.parts == 0))
        return model.accuracy(TEST)

    assert [accuracy(corpus, "mean"), accuracy(corpus, "pairs"), accuracy(flipped, "pairs")] == [0.5, 1, 0]


def test_neighbours_spread_and_agreement_equal_plain_sums():
    rng = np.random.default_rng(0)
    a, b, counts = *rng.normal(size=(2, 80, 5)), np.arange(80, 0, -1)
    cosines = [[[x @ y / np.linalg.norm(x) / np.linalg.norm(y) for y in rows] for x in rows] for rows in (a, b)]
    near = np.argsort(cosines[0])[:, ::-1][:, 1:31]
    assert geometry.nearest(a, np.arange(80))[1].tolist() == near.tolist()
    assert geometry.rare_neighbour_share(a, counts) == (counts[near[:70]] <= 5).mean()
    assert geometry.spreads(a, counts) == pytest.approx(
        [np.std(rows, axis=0).mean() for rows in (a[:70], a[64:], a[56:], a[40:], a)]
    )
    tops = [
        [set([at for at in np.argsort(row[:20])[::-1] if at != word][:5]) for word, row in enumerate(rows)]
        for rows in cosines
    ]
    assert learned.shared_neighbours([a, b], 20, 5).tolist() == [len(x & y) for x, y in zip(*tops, strict=True)]
    scores, labels = rng.integers(5, size=40), rng.random(40) < 0.4
    wins = [(x > y) + (x == y) / 2 for x, y in itertools.product(scores[labels], scores[~labels])]
    assert learned.auc(scores, labels) == pytest.approx(np.mean(wins))


def test_positive_pmi():
    together = np.array([[4, 0, 1], [1, 9, 2]], np.float32)
    contexts = together.sum(axis=0) ** 0.75
    expected = np.log((together / together.sum(axis=1, keepdims=True) / (contexts / contexts.sum())).clip(min=1))
    assert improving.positive_pmi(sparse.csr_array(together)).toarray() == pytest.approx(expected, abs=1e-6)


def test_the_judge_finds_the_vectors_that_were_moved_whatever_their_counts():
    rng = np.random.default_rng(1)  # the judge picks its held-out words with seed 0
    moved, meaning = rng.random(4000) < 0.8, rng.normal(size=(4000, 32))
    rotations = np.linalg.qr(rng.normal(size=(3, 32, 32))).Q
    seeds = [(moved[:, None] * meaning + rng.normal(0, 0.3, (4000, 32))) @ rotation for rotation in rotations]
    judgement = learned.judge(seeds, np.arange(4000, 0, -1))
    assert ((judgement.probability > 0.5) == moved).mean() > 0.99
    assert (judgement.auc, judgement.auc_of_count) == pytest.approx((1, 0.5), abs=0.04)
