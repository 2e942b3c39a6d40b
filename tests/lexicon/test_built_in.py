import csv
import math
from collections import Counter

import pytest

from renyi.lexicon.built_in import BUILT_IN, DATA
from renyi.lexicon.reading import read_lexicon


def entries(name):
    lexicon = read_lexicon(name)
    return Counter(zip(lexicon.words, lexicon.forms, strict=True))


def test_english_is_the_simple_part_of_english_full():
    simple, full = entries("english"), entries("english-full")
    assert simple < full
    assert simple["knight", "N AY T"] == simple["night", "N AY T"] == 1
    for complex_word in ("baker", "B EY K ER"), ("unkind", "AH N K AY N D"), ("sunlight", "S AH N L AY T"):
        assert (simple[complex_word], full[complex_word]) == (0, 1)


@pytest.mark.parametrize(
    ("name", "size", "pairs", "spelled_alike"),
    [
        ("english", 8793, 930, 380),
        ("english-full", 30_921, 1147, 440),
        ("english-by-spelling", 8439, 461, 0),
        ("english-by-part-of-speech", 12_154, 5141, 4120),
    ],
)
def test_the_sizes_in_the_docs(name, size, pairs, spelled_alike):
    lexicon = read_lexicon(name)
    assert (len(lexicon), lexicon.pairs) == (size, pairs)
    assert sum(math.comb(count, 2) for count in entries(name).values()) == spelled_alike


@pytest.mark.parametrize("name", ["english", "english-full"])
def test_an_entry_is_a_word_with_its_own_etymology(name):
    counts = entries(name)
    assert min(counts["bear", "B EH R"], counts["bank", "B AE NG K"]) > 1
    spellings = Counter(read_lexicon(name).words)
    assert [spellings[word] for word in ("thousand", "today", "modern", "walk")] == [1, 1, 1, 1]
    assert spellings["fiber"] + spellings["fibre"] == 1


@pytest.mark.parametrize("word", ["bass", "bow", "lead", "sow", "tear", "wind"])
def test_homographs_that_sound_different_are_not_homophones(word):
    assert [count for (spelling, _), count in entries("english").items() if spelling == word] == [1, 1]


@pytest.mark.parametrize("name", ["english", "english-full"])
def test_the_etymologies_of_a_spelling_are_numbered_from_one(name):
    seen = Counter()
    for row in csv.DictReader((DATA / f"{name}.tsv").read_text().splitlines(), delimiter="\t"):
        seen[row["word"]] += 1
        assert int(row["etymology"]) == seen[row["word"]]


def test_only_the_lexicon_keyed_by_spelling_has_a_blind_spot():
    assert [name for name in BUILT_IN if read_lexicon(name).blind_spot] == ["english-by-spelling"]
