import math
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

import renyi
from renyi import RenyiError
from renyi.lexicon.entries import Lexicon
from renyi.models.forms import Forms
from renyi.models.lstm import training
from renyi.models.lstm.network import Network
from renyi.models.lstm.recipe import PAPER_RECIPE
from renyi.models.splits import split_lexicon
from renyi.study.settings import TrainSettings
from tests.support import CountingNgram, invented_forms, write_lexicon

SMALL = {"hidden_size": 24, "embedding_size": 8, "learning_rate": 0.02}


def lexicon_of(forms, splits=None):
    return Lexicon("test", tuple(forms), tuple(forms), "", splits)


def parts(forms, splits=None, *, seed=0, distinct_forms=False):
    phones, *encoded = split_lexicon(lexicon_of(forms, splits), seed=seed, distinct_forms=distinct_forms)
    return [part.decode(phones) for part in encoded]


def test_entries_are_split_80_10_10_by_the_seed_alone():
    forms = invented_forms(500)
    train, dev, test = parts(forms)
    assert (len(train), len(dev), len(test)) == (400, 50, 50)
    assert Counter(train + dev + test) == Counter(forms)
    assert parts(forms[::-1]) == [train, dev, test] != parts(forms, seed=1)


def test_the_papers_protocol_splits_distinct_forms():
    forms = invented_forms(500)
    train, dev, test = parts(forms, distinct_forms=True)
    assert sorted(train + dev + test) == sorted(set(forms))


def test_a_given_split_is_kept():
    assert parts(["a", "b", "c", "a"], ("train", "test", "dev", "train")) == [["a", "a"], ["c"], ["b"]]
    with pytest.raises(RenyiError, match="no entry as 'dev'"):
        parts(["a", "b"], ("train", "test"))


def test_ngram_cross_entropies(tmp_path, here):
    forms = invented_forms(300)
    lexicon = write_lexicon(tmp_path / "a.tsv", forms)
    fit = renyi.train(lexicon, out=tmp_path / "model", settings=TrainSettings(model="ngram"), execution=here)
    textbook = CountingNgram(parts(forms)[0], 5, 0.01)
    expected = [np.mean([-math.log2(textbook.probability(form)) for form in part]) for part in parts(forms)]
    assert [fit.train_bits, fit.dev_bits, fit.test_bits] == pytest.approx(expected, abs=1e-10)


def test_the_lstm_comes_close_to_a_known_entropy(tmp_path, here):
    """The last phone repeats the first, so a word holds 2 + 1 + 1 bits, and learning that takes memory."""
    rng = np.random.default_rng(0)
    forms = [
        f"{(edge := rng.choice(list('ptks')))} {rng.choice(list('ai'))} {rng.choice(list('mn'))} {edge}"
        for _ in range(600)
    ]
    lexicon = write_lexicon(tmp_path / "a.tsv", forms)
    fit = renyi.train(lexicon, out=tmp_path / "model", execution=here)
    assert fit.test_bits == pytest.approx(4, abs=0.15)


@pytest.mark.parametrize("layers", [1, 2])
def test_the_seed_fixes_the_model_and_the_callers_seed_is_untouched(lexicon, tmp_path, here, layers):
    state = torch.get_rng_state()
    for name, seed in ("a", 1), ("b", 1), ("c", 2):
        settings = TrainSettings(seed=seed, layers=layers, steps=30, **SMALL)
        renyi.train(lexicon, out=tmp_path / name, settings=settings, execution=here)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes() != (tmp_path / "c").read_bytes()
    assert torch.equal(state, torch.get_rng_state())


def test_training_keeps_the_best_weights_not_the_last(tmp_path, here, monkeypatch):
    lexicon = write_lexicon(tmp_path / "a.tsv", invented_forms(60))

    def dev_bits(**settings):
        settings = TrainSettings(protocol="paper", dropout=0, steps=300, **SMALL | settings)
        return renyi.train(lexicon, out=tmp_path / "model", settings=settings, execution=here).dev_bits

    monkeypatch.setattr("renyi.models.lstm.model.PAPER_RECIPE", replace(PAPER_RECIPE, check_every=300))
    last = dev_bits()
    monkeypatch.undo()
    assert dev_bits(patience=100) <= dev_bits(patience=1) < last - 1


@pytest.mark.parametrize("route", ["packed", "autograd"])
def test_either_route_takes_the_steps_of_torchs_adamw(route, monkeypatch):
    recipe = replace(PAPER_RECIPE, **SMALL, dropout=0, weight_decay=0.1)
    trainer = training._Trainer(tuple("abc"), recipe, 0, torch.device("cpu"))
    monkeypatch.setattr(training, "PackedPass", partial(training.PackedPass, products=torch.float32))
    if route == "autograd":  # as on a GPU, less the recording
        trainer._replayer = lambda descend, words: descend(words)
    network, batch = Network.from_file(trainer.averaged.to_file()), Forms.encode(["a b", "c a b c", "b"], "abc")
    optimiser = torch.optim.AdamW(network.parameters(), recipe.learning_rate, weight_decay=0.1)
    for step in range(1, 6):
        trainer.step(step, batch)
        optimiser.zero_grad()
        (network(torch.tensor(batch.padded(5).T)) / 7).backward()
        optimiser.step()
    torch.testing.assert_close(trainer.averaged.state_dict(), network.state_dict(), rtol=0, atol=1e-3)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_cuda_memory_does_not_grow_from_fit_to_fit(lexicon, tmp_path):
    reserved = []
    for _ in range(8):
        renyi.train(lexicon, out=tmp_path / "model", settings=TrainSettings(steps=20))
        reserved.append(torch.cuda.memory_reserved())
    assert reserved[-1] <= 1.2 * reserved[1]
