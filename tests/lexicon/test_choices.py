"""The choices that silently change the answer: the default's count, and the other's."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import renyi
from renyi import RenyiError
from renyi.lexicon.phones import segment_ipa
from tests.lexicon.test_formats import record


@pytest.mark.parametrize(
    ("name", "content", "flag", "by_default", "otherwise"),
    [
        (
            "a.csv",
            "word,pronunciation,lemma\nblick,b l i,blick\nblicks,b l i,blick\nbli,b l i,\n",
            "--inflections keep",
            1,
            3,
        ),
        ("a.tsv", "ortho\tphon\tislem\nblond\tbl§\t1\nblonds\tbl§\t0\n", "--inflections keep", 0, 1),
        ("a.csv", "word,pronunciation,pos\nwug,w u g,noun+verb\nwugg,w u g,adj\n", "--parts-of-speech separate", 1, 3),
        ("a.jsonl", record("wug", "/wʌɡ/") + record("wug", "/wʌɡ/", pos="verb"), "--parts-of-speech separate", 0, 1),
        ("a.csv", "word,pronunciation\nwug,w u g\nwug,w u g\nwugg,w u g\n", "--parts-of-speech merge", 3, 1),
        (
            "a.tsv",
            "Blicken\tb l ɪ k n̩\nblicken\tb l ɪ k n̩\nWeg\tv eː k\nweg\tv ɛ k\nweck\tv ɛ k\n",
            "--letter-case separate",
            1,
            2,
        ),
        ("a.tsv", "ma\tm aː ˧\nmà\tm aː ˨˩\nbá\tb ã́\nbà\tb ã̀\nba\tb a\n", "--tone drop", 0, 2),
        ("a.csv", "word,pronunciation\nincite,ɪnˈsaɪt\ninsight,ˈɪn.saɪt\n", "--stress keep", 1, 0),
        ("a.dict", "blicket B L IH1 K AH0 T\nbliquette B L IH0 K AH1 T\n", "--stress keep", 1, 0),
        (
            "a.csv",
            "word,pronunciation,variant of\nfiber,f a b,\nfibre,f a b,fiber\n",
            "--spelling-variants separate",
            0,
            1,
        ),
        (
            "a.jsonl",
            record("fiber", "/fab/") + record("fibre", "/fab/", senses=[{"alt_of": []}]),
            "--spelling-variants separate",
            0,
            1,
        ),
        ("a.tsv", "wug\tw ʌ ɡ\nwug\tw ʊ ɡ\nwug\tˈw ʊ ɡ\nwoog\tw ʊ ɡ\n", "--variants all", 0, 1),
    ],
)
def test_the_default_and_its_alternative(save, read, name, content, flag, by_default, otherwise):
    [audit] = renyi.inspect(save(content, name))
    option, value = flag[2:].replace("-", "_").split()
    assert audit.pairs == by_default
    assert audit.alternatives[flag]["pairs"] == read(content, name, **{option: value}).pairs == otherwise


def test_empty_pronunciations_are_dropped_with_their_lines(save):
    [audit] = renyi.inspect(save("Word\\PhonDISC\n" + "nix\\\n" * 50 + "a\\b1\nb\\b1\n"))
    assert (audit.pairs, audit.dropped) == (1, {"no pronunciation": 50})
    assert [row["line"] for row in audit.dropped_examples["no pronunciation"]] == [2, 3, 4, 5, 6]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "word,pronunciation,Language\na,t a,x\nb,t a,x\nc,t a,y\n"),
        ("forms.csv", "Language_ID,Parameter_ID,Form\nx,sky,tæ\nx,sun,tæ\ny,sky,tæ\n"),
        ("a.jsonl", record("a", "/ta/") + record("b", "/ta/") + record("c", "/ta/", lang_code="yy")),
    ],
)
def test_languages_are_never_pooled(save, name, content):
    assert [audit.pairs for audit in renyi.inspect(save(content, name))] == [1, 0]


def test_phones_are_never_lower_cased(read):
    assert read("Word\\PhonDISC\nsit\\sIt\nseat\\sit\n").pairs == 0


@pytest.mark.parametrize(
    ("text", "phones"),
    [
        ("ˈt͡ʃʰɪː.k͡pɔ̃ːn̩", "ˈ t͡ʃʰ ɪː k͡p ɔ̃ː n̩"),
        ("t̠͡ʃa͜ɪ", "t̠͡ʃ a͜ɪ"),
        ("maː˨˩˦ xẽ⁵⁵ma55", "m aː ˨˩˦ x ẽ ⁵⁵ m a 55"),
        ("ⁿdakʷʼəˌɚ˞", "ⁿd a kʷʼ ə ˌ ɚ˞"),
        ("at͡", "a t"),
        ("fɔ(l)k‿ə", "f ɔ l k ə"),
    ],
)
def test_segmenting_ipa(text, phones):
    assert segment_ipa(text) == phones.split()


@pytest.mark.parametrize(("apostrophe", "form"), [("stress", "a k æ"), ("ejective", "a kʼ æ"), ("phone", "a k ' æ")])
def test_an_apostrophe_means_what_the_user_says(read, apostrophe, form):
    assert read("word,pronunciation\na,ak'æ\n", apostrophe=apostrophe).forms == (form,)


def test_an_orthography_profile(read, save):
    profile = save("Grapheme\tIPA\nng\tŋ\nn\tn\ng\tɡ\na\ta\ná\taː\nx\tk s\nh\tNULL\n", "profile.tsv")
    options = {"profile": profile, "pronunciation_column": "word"}
    assert read("word\nngáx\nnah ga\n", **options).forms == ("ŋ aː k s", "n a ɡ a")
    with pytest.raises(RenyiError, match=r"line 3: the profile .* does not cover 'naz'"):
        read("word\nna\nnaz\n", **options)


PHONES = ["t͡ʃ", "é", "ŋ", "ã́", "kʰ", "ɔː"]


@given(
    st.lists(st.lists(st.integers(0, 5), min_size=2, max_size=3), min_size=1, max_size=40),
    st.permutations(PHONES),
    st.randoms(use_true_random=False),
    st.sampled_from(["NFC", "NFD"]),
    st.sampled_from([" ", ""]),
)
def test_order_phone_names_normal_form_and_spacing_change_no_count(read, words, names, rng, normal_form, space):
    expected = sum(first == second for index, first in enumerate(words) for second in words[:index])
    rows = [f"w,{space.join(names[phone] for phone in word)}\n" for word in rng.sample(words, len(words))]
    table = unicodedata.normalize(normal_form, "word,pronunciation\n" + "".join(rows))
    lexicon = read(table, segmentation="spaces" if space else "ipa")
    assert (lexicon.pairs, sum(lexicon.phone_counts.values())) == (expected, sum(map(len, words)))
