import itertools
import math
import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import renyi
from renyi import RenyiError
from renyi.lexicon.sources import read_lexicon

CLEAN = "word,pronunciation\nnull,n ʌ l\nnan,n ã\nnã,n ã\nché,t͡ʃ é\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="words.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_lexicon(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n\n,,\n"),
        CLEAN.replace(" ", "\u00a0 "),
        CLEAN.replace("n ã\nnã", "/n ã/\nnã").replace("n ʌ l", "[ n ʌ l ]"),
        CLEAN.replace("word,pronunciation", '" Word","PRONUNCIATION "'),
        CLEAN.replace("ché", "word,pronunciation\nché"),
        CLEAN.strip(),
        "\ufeff" + CLEAN,
        "My word list, 2026\n\n" + CLEAN,
        unicodedata.normalize("NFD", CLEAN),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, saved):
    lexicon = read(saved)
    assert lexicon.words == ("null", "nan", "nã", "ché")
    assert lexicon.forms == ("n ʌ l", "n ã", "n ã", "t͡ʃ é")
    assert (lexicon.pairs, lexicon.dropped) == (1, {})


def test_parquet_and_a_named_encoding(read):
    clean = read(CLEAN)
    table = pd.DataFrame({"Pronunciation": clean.forms, "word": clean.words})
    assert read(table.to_parquet(), "words.parquet") == clean
    assert read(CLEAN.encode("utf-16"), encoding="utf-16") == clean


def test_missing_pronunciations_are_never_homophones(read):
    lexicon = read(CLEAN + "a,\nb,\nc,?\nd,?\ne,//\nf,#N/A\ng\n")
    assert (len(lexicon), lexicon.pairs, lexicon.dropped) == (4, 1, {"no pronunciation": 7})


def test_phones_are_compared_as_sequences_and_keep_their_case(read):
    assert read("word,pronunciation\na,t s a\nb,ts a\nc,T s a\nd,t sʰ a\ne,t sh a\n").pairs == 0


def test_a_stress_mark_in_a_tab_separated_file_is_no_quote(read):
    lexicon = read('word\tpronunciation\na\t"a b\nb\tc d\nc\t"a b\nd\te "\n')
    assert lexicon.forms == ('"a b', "c d", '"a b', 'e "')


def test_a_quoted_cell_may_span_lines_in_another_column(read):
    assert read('word,gloss,pronunciation\na,"one,\ntwo",a b\nb,three,a b\n').pairs == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("word,pronunciation\n", "no entries"),
        ("word,ipa\na,b\n", "no column 'pronunciation'; its header reads 'word', 'ipa'"),
        ("word,pronunciation,Word\na,b,c\n", "two columns named 'word'"),
        ("word,pronunciation\na,b\nc,d,e f\n", "line 3: it has 3 cells"),
        ('word,pronunciation\na,b\nc,"d e\nf,g\n', 'line 3: a " opens a cell'),
        ("word,pronunciation\na,#NAME?\n", "line 2: a spreadsheet"),
        ("word,pronunciation\na,b\x1b c\n", "line 2: .* control character"),
        ("word,pronunciation\ncat,kæt\ndog,dɒɡ\n", "Separate the phones with spaces"),
        ("word,pronunciation,split\na,b,train\nc,d,val\n", "line 3: the split must be"),
        (CLEAN.encode("utf-16"), "--encoding"),
    ],
)
def test_a_bad_table_gets_a_message_that_names_the_cause(read, content, message):
    with pytest.raises(RenyiError, match=message):
        read(content)


@given(st.binary(max_size=60) | st.text('ab ,;\t"\n\r/\0', max_size=40).map(lambda rows: f"word,pronunciation\n{rows}"))
def test_any_bytes_give_a_lexicon_or_our_own_error(read, content):
    try:
        lexicon = read(content)
    except RenyiError:
        return
    assert all(lexicon.forms)


@given(st.lists(st.sampled_from(["a", "a b", "b a", "ab", "c"]), min_size=1, max_size=30))
def test_the_sample_entropy_is_equation_5(tmp_path, forms):
    (tmp_path / "a.csv").write_text("word,pronunciation\n" + "".join(f"w,{form}\n" for form in forms))
    collisions = sum(first == second for first, second in itertools.permutations(forms, 2))
    expected = -math.log2(collisions / (len(forms) * (len(forms) - 1))) if collisions else math.inf
    found = renyi.inspect(tmp_path / "a.csv")
    assert (found.pairs, found.sample_entropy) == (collisions / 2, pytest.approx(expected))
