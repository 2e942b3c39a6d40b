import json
import os
import pickle
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import renyi
from renyi import RenyiError
from renyi.models.authors import read_scored_words
from renyi.models.loading import read_model
from tests.support import checkpoint, needs_paper, ngram_of, random_network

STORED = Path(__file__).parent / "format-1"
FILES = [ngram_of(["a b", "b é a"], 3, 0.01).to_bytes(), random_network(0, hidden_size=2).to_file().to_bytes()]


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "model").write_bytes(data)
        return read_model(tmp_path / "model")

    return read


@pytest.mark.parametrize("data", FILES, ids=["ngram", "lstm"])
def test_a_file_reads_back_whole(read, data):
    assert read(data).to_bytes() == data


@pytest.mark.parametrize("kind", ["lstm", "ngram"])
def test_files_of_format_1_still_give_their_scores(kind):
    expected = json.loads((STORED / "scores.json").read_text())[kind]
    scores = renyi.score(STORED / f"{kind}.safetensors", list(expected))
    assert scores.surprisal_bits.tolist() == pytest.approx(list(expected.values()), abs=1e-10)


@given(st.sampled_from(FILES), st.floats(0, 0.999), st.booleans())
def test_a_cut_or_flipped_file_is_refused(read, data, where, cut):
    position = int(where * len(data))
    damaged = data[:position] if cut else data[:position] + bytes([data[position] ^ 4]) + data[position + 1 :]
    with pytest.raises(RenyiError, match=r"damaged|Upgrade|refused"):
        read(damaged)


def test_a_newer_format_asks_for_an_upgrade(read):
    with pytest.raises(RenyiError, match=r"format version 2.*Upgrade"):
        read(FILES[0].replace(b'format_version\\": 1', b'format_version\\": 2'))


@pytest.fixture
def save_as_the_authors(tmp_path, monkeypatch):
    """Saves an LSTM with torch's own writer, in the layout of their code. Returns its path and weights."""
    alphabet = type("Alphabet", (), {"__module__": "h01_data.alphabet"})
    for name in "h01_data", "h01_data.alphabet":
        monkeypatch.setitem(sys.modules, name, SimpleNamespace(Alphabet=alphabet))

    def save(zipped, **more):
        modules = torch.nn.ModuleDict({
            "embedding": torch.nn.Embedding(5, 3), "lstm": torch.nn.LSTM(3, 4, 2), "linear": torch.nn.Linear(4, 3),
            "out": torch.nn.Linear(3, 5),
        })  # fmt: skip
        weights, symbols = modules.state_dict(), alphabet()
        weights["linear.weight"] = torch.rand(6, 3)[2:].T  # a view, with an offset and strides
        symbols._chars2idx = {"PAD": 0, "SOW": 1, "EOW": 2, "é": 4, "a": 3}
        content = {"kwargs": {"alphabet": symbols}, "model_state_dict": weights} | more
        torch.save(content, tmp_path / "model.tch", _use_new_zipfile_serialization=zipped)
        return tmp_path / "model.tch", weights

    return save


either_format = pytest.mark.parametrize("zipped", [False, True], ids=["legacy", "zip"])


@either_format
def test_a_checkpoint_gives_the_weights_that_torch_saved(save_as_the_authors, zipped):
    path, weights = save_as_the_authors(zipped)
    file = read_model(path)
    assert file.phones == ("a", "é")
    assert file.tensors["head.weight"].tolist() == weights["linear.weight"].tolist()
    assert file.tensors["lstm.weight_hh_l1"].tolist() == weights["lstm.weight_hh_l1"].tolist()


class Call:
    def __init__(self, function, *arguments):
        self.call = function, arguments

    def __reduce__(self):
        return self.call


@either_format
def test_a_checkpoint_that_names_any_other_global_is_refused_and_runs_nothing(save_as_the_authors, zipped, tmp_path):
    """The second is harmless, and torch's own list allows it."""
    for extra, name in (Call(os.mkdir, str(tmp_path / "made")), "mkdir"), (torch.Size([1]), "torch.Size"):
        path, _ = save_as_the_authors(zipped, extra=extra)
        with pytest.raises(RenyiError, match=f"is refused: it asks for '.*{name}'"):
            read_model(path)
    assert not (tmp_path / "made").exists()


def test_neither_a_checkpoints_header_nor_a_list_of_words_can_run_code(tmp_path):
    (tmp_path / "pickle").write_bytes(pickle.dumps(Call(os.mkdir, str(tmp_path / "made"))))
    for reader in read_model, read_scored_words:
        with pytest.raises(RenyiError, match=r"refused|damaged"):
            reader(tmp_path / "pickle")
    assert not (tmp_path / "made").exists()


@either_format
@pytest.mark.parametrize("view", [(3, (2,), (1,)), (0, (2,), (-1,)), (0, (10**12,), (0,))], ids=str)
def test_a_tensor_cannot_reach_outside_its_storage(save_as_the_authors, zipped, view):
    rebuild, (storage, *_) = torch.zeros(4).__reduce_ex__(2)
    read_model(save_as_the_authors(zipped, extra=Call(rebuild, storage, 2, (2,), (1,)))[0])
    with pytest.raises(RenyiError, match="damaged"):
        read_model(save_as_the_authors(zipped, extra=Call(rebuild, storage, *view))[0])


@needs_paper
@pytest.mark.parametrize("kind", ["lstm", "ngram"])
def test_half_a_checkpoint_is_refused(read, kind):
    data = checkpoint("eng", kind).read_bytes()
    with pytest.raises(RenyiError, match="damaged"):
        read(data[: len(data) // 2])
