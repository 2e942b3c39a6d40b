import numpy as np
import pandas as pd
import pytest

from jobs.calibration.truths import find_truth
from renyi import Reading
from renyi.lexicon.built_in import BUILT_IN
from renyi.lexicon.reading import read_lexicon
from renyi.lexicon.slips import find_slip, told_apart


def lexicon_of(forms, **columns):
    return read_lexicon(pd.DataFrame({"word": range(len(forms)), "pronunciation": forms} | columns))


def drawn(truth, size):
    return find_truth(truth)(size, np.random.default_rng(0))


@pytest.mark.parametrize("column", ["word", "gloss", "meaning", "etymology", "ID", "Homonym number", "entry"])
def test_what_tells_rows_apart(column):
    assert told_apart(lexicon_of(["b a"] * 3, **{"word": "ba", column: ["1", "2", "2"]})) == {"b a": 2}


@pytest.mark.parametrize("column", ["pos", "frequency", "Unnamed: 0"])
def test_what_does_not(column):
    assert told_apart(lexicon_of(["b a"] * 3, **{"word": "ba", column: ["1", "2", "3"]})) == {"b a": 1}


@pytest.mark.parametrize("placeholders", [["TODO"], ["T O D O", "x x x"], ["t a"]], ids=str)
def test_placeholders_that_hold_most_of_the_pairs_are_named_by_their_line(placeholders):
    slip = find_slip(lexicon_of(placeholders * 150 + drawn("syllables", 2000)))
    assert "implausible form" in slip
    assert "the one on line" in slip


@pytest.mark.parametrize("truth", ["syllables", "cv", "tones", "roots", "trigram"])
@pytest.mark.parametrize("size", [50, 1000, 20_000])
def test_chance_makes_no_slip(truth, size):
    assert find_slip(lexicon_of(drawn(truth, size))) is None


@pytest.mark.parametrize("name", BUILT_IN)
def test_nor_does_a_built_in_lexicon(name):
    assert find_slip(read_lexicon(name)) is None


@pytest.mark.parametrize(
    ("name", "choices", "is_blind"),
    [
        ("english-by-part-of-speech", {"where": ("part_of_speech=verb",)}, True),
        ("english", {"where": ("etymology=1",)}, True),
        ("english", {"parts_of_speech": "merge"}, True),
        ("english", {"where": ("part_of_speech=verb",)}, False),
        ("english", {"where": ("word!=bank",)}, False),
    ],
)
def test_a_choice_that_leaves_one_entry_per_spelling_is_a_blind_spot(name, choices, is_blind):
    assert bool(read_lexicon(name, Reading(**choices)).blind_spot) == is_blind


def test_a_word_of_several_parts_of_speech_is_each_of_them():
    table = pd.DataFrame({"word": ["a", "b", "c"], "pronunciation": "b a", "pos": ["noun+verb", "verb", "adverb"]})
    assert read_lexicon(table, Reading(where=("pos=verb",))).words == ("a", "b")
    assert read_lexicon(table, Reading(where=("part_of_speech!=verb",))).words == ("c",)
