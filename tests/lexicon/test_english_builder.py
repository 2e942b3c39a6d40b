"""The builder of the built-in English, on invented sources."""

import gzip

import pytest

from jobs.lexicons import english

CMUDICT = """\
blick B L IH1 K
blick(2) B L AY1 K
blicker B L IH1 K ER0 # a comment
dax D AE1 K S
fibe F AY1 B
phibe F AY1 B
latova L AH0 T OW1 V AH0
sprock S P R AA1 K
tead T EH1 D
tead(2) T IY1 D
wug W AH1 G
zav Z AE1 V
"""
WORDNET = {
    "noun": [
        "  1 the licence",
        "00000001 03 n 01 blick 0 001 + 00000001 v 0101 | sudden flash",
        "00000002 03 n 02 fibe 0 phibe 0 000 | coarse thread",
        "00000003 03 n 04 dax 0 Dax 0 blicker 0 latova 0 000 | brass tool",
        "00000004 03 n 01 wug 0 000 | small yellow bird",
        "00000005 03 n 01 wug 0 000 | woollen cloak",
        "00000006 03 n 01 tead 0 000 | soft grey metal",
        "00000007 03 n 01 sprock 0 000 | toothed wheel",
        "00000008 03 n 01 zav 0 000 | river fish",
    ],
    "verb": [
        "00000001 03 v 01 blick 0 001 + 00000001 n 0101 00 | shine briefly",
        "00000002 03 v 01 tead 0 000 | guide travellers",
        "00000003 03 v 01 sprock 0 000 | drive machinery",
        "00000004 03 v 01 zav 0 000 | sing loudly",
    ],
    "adj": ["00000001 03 s 02 dax(p) 0 unlisted 0 000 | weary"],
    "adv": [],
}
GCIDE = r"""
Blick \Blick\, n. [AS. blic.]
   A sudden flash.
   [1913 Webster]

Blick \Blick\, v. i. [imp. & p. p. {Blicked}.] [OE. bliken, fr. Icel.
   blika to gleam. See {Blick}, n.]
   To shine briefly.
   [1913 Webster]

Sprock \Sprock\, n. [F. esproque, fr. L. sprocus a tooth.]
   A toothed wheel.
   [1913 Webster]

Sprock \Sprock\, v. t. [F. esproquer to turn.]
   To drive machinery.
   [1913 Webster]

Tead \Tead\ (t[e^]d), n. [AS. te['a]d; akin to D. tood.]
   A soft grey metal.
   [1913 Webster]

Tead \Tead\ (t[=e]d), v. t. [Icel. teitha to show.]
   To guide travellers.
   [1913 Webster]

Wug \Wug\, n. [AS. wucga; akin to D. wog.]
   A small yellow bird.
   [1913 Webster] Wug \Wug\, n. [F. ouge, fr. L. uga a covering.]
   A woollen cloak.
   [1913 Webster]

Wug \Wug\, n. [Gael. uag a hollow.]
   A pit in a lead mine.
   [1913 Webster]

Zav \Zav\, n. [Sp. zaba a carp.]
   A river fish.
   [1913 Webster]

Zav \Zav\, v. i. [Icel. safa to howl.]
   To sing loudly. [Obs.]
   [1913 Webster]
"""


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("english")
    (folder / "cmudict").write_text(CMUDICT)
    (folder / "gcide.dict.dz").write_bytes(gzip.compress(GCIDE.encode()))
    for name, lines in WORDNET.items():
        (folder / f"data.{name}").write_text("\n".join(lines))
    english.main(folder / "cmudict", folder, folder / "gcide.dict.dz", folder)
    return lambda name: [line.split("\t") for line in (folder / f"{name}.tsv").read_text().splitlines()]


def test_a_spelling_has_an_entry_for_each_living_etymon(table):
    assert table("english") == [
        ["word", "pronunciation", "part_of_speech", "etymology"],
        ["blick", "B L IH K", "noun+verb", "1"],  # the verb refers to the noun
        ["dax", "D AE K S", "adj+noun", "1"],  # not in GCIDE
        ["fibe", "F AY B", "noun", "1"],  # with "phibe"
        ["sprock", "S P R AA K", "noun+verb", "1"],  # one French source
        ["tead", "T EH D", "noun", "1"],
        ["tead", "T IY D", "verb", "2"],
        ["wug", "W AH G", "noun", "1"],
        ["wug", "W AH G", "noun", "2"],  # WordNet lacks the third
        ["zav", "Z AE V", "noun+verb", "1"],  # GCIDE's verb is obsolete
    ]


def test_the_full_lexicon_adds_the_complex_and_the_long(table):
    assert [row[0] for row in table("english-full") if row not in table("english")] == ["blicker", "latova"]


def test_the_other_ways_of_counting_ignore_etymology(table):
    by_spelling, by_part_of_speech = (
        " ".join(row[0] for row in table(f"english-by-{name}")[1:]) for name in ("spelling", "part-of-speech")
    )
    assert by_spelling == "blick dax fibe sprock tead wug zav"
    assert by_part_of_speech == "blick blick dax dax fibe sprock sprock tead tead wug zav zav"
