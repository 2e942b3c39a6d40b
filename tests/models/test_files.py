import json
import pickle
from pathlib import Path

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
    with pytest.raises(RenyiError, match=r"damaged|Upgrade"):
        read(damaged)


def test_a_newer_format_asks_for_an_upgrade(read):
    with pytest.raises(RenyiError, match=r"format version 2.*Upgrade"):
        read(FILES[0].replace(b'format_version\\": 1', b'format_version\\": 2'))


def test_a_pickle_cannot_run_code(tmp_path):
    class Toucher:
        def __reduce__(self):
            return Path.touch, (tmp_path / "touched",)

    torch.save({"kwargs": Toucher()}, tmp_path / "model.tch")
    (tmp_path / "losses.pckl").write_bytes(pickle.dumps(Toucher()))
    for reader, name in (read_model, "model.tch"), (read_model, "losses.pckl"), (read_scored_words, "losses.pckl"):
        with pytest.raises(RenyiError, match="damaged"):
            reader(tmp_path / name)
    assert not (tmp_path / "touched").exists()


@needs_paper
@pytest.mark.parametrize("kind", ["lstm", "ngram"])
def test_half_a_checkpoint_is_refused(read, kind):
    data = checkpoint("eng", kind).read_bytes()
    with pytest.raises(RenyiError, match="damaged"):
        read(data[: len(data) // 2])
