from collections import Counter

import pytest

from jobs.lexicons import english as build_english
from renyi.lexicon.built_in import BUILT_IN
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


@pytest.mark.parametrize(("name", "size", "pairs"), [("english", 9466, 1789), ("english-full", 32_669, 3168)])
def test_the_sizes_in_the_docs(name, size, pairs):
    lexicon = read_lexicon(name)
    assert (len(lexicon), lexicon.pairs) == (size, pairs)


def test_the_builder_on_an_invented_wordnet(tmp_path):
    (tmp_path / "cmudict").write_text(
        "blick B L IH1 K\nblick(2) B L AY1 K\nblicker B L IH1 K ER0 # a comment\nfibe F AY1 B\nphibe F AY1 B\n"
        "wug W AH1 G\nlatova L AH0 T OW1 V AH0\n"
    )
    synsets = {
        "noun": [
            "  1 the licence",
            "00000001 03 n 01 blick 0 001 + 00000001 v 0101 | linked to the verb",
            "00000002 03 n 02 fibe 0 phibe 0 000 | two spellings",
            "00000003 03 n 04 wug 0 Wug 0 blicker 0 latova 0 000 | not linked to the adjective",
        ],
        "verb": ["00000001 03 v 01 blick 0 001 + 00000001 n 0101 00 | linked to the noun"],
        "adj": ["00000001 03 s 02 wug(p) 0 unlisted 0 000 | a homonym"],
        "adv": [],
    }
    for name, lines in synsets.items():
        (tmp_path / f"data.{name}").write_text("\n".join(lines))
    build_english.main(tmp_path / "cmudict", tmp_path, tmp_path)
    simple, full = read_lexicon(tmp_path / "english.tsv"), read_lexicon(tmp_path / "english-full.tsv")
    assert simple.forms == ("B L IH K", "F AY B", "W AH G", "W AH G")
    assert read_lexicon(tmp_path / "english-by-spelling.tsv").words == ("blick", "fibe", "wug")
    assert read_lexicon(tmp_path / "english-by-part-of-speech.tsv").words == ("blick", "blick", "fibe", "wug", "wug")
    assert full.words == ("blick", "blicker", "fibe", "latova", "wug", "wug")


def test_only_the_lexicon_keyed_by_spelling_has_a_blind_spot():
    assert [name for name in BUILT_IN if read_lexicon(name).blind_spot] == ["english-by-spelling"]
