import bz2
import gzip
import io
import itertools
import lzma
import math
import unicodedata
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import renyi
from renyi import RenyiError
from renyi.lexicon import limits
from renyi.lexicon.reading import read_lexicon
from renyi.lexicon.settings import Reading

CLEAN = "word,pronunciation\nnull,n ʌ l\nnan,n ã\nnã,n ã\nché,t͡ʃ é\n"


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
    assert (lexicon.pairs, lexicon.drops.counts) == (1, {})


def test_parquet_a_dataframe_and_a_named_encoding(read):
    clean = read(CLEAN)
    table = pd.DataFrame({"Pronunciation": clean.forms, "word": clean.words})
    assert read(table.to_parquet(), "words.parquet").sha256 == read_lexicon(table).sha256 == clean.sha256
    assert read(CLEAN.encode("utf-16"), encoding="utf-16") == clean


def test_missing_pronunciations_are_never_homophones(read):
    lexicon = read(CLEAN + "a,\nb,\nc,?\nd,?\ne,//\nf,#N/A\ng\n")
    assert (len(lexicon), lexicon.pairs, lexicon.drops.counts) == (4, 1, {"no pronunciation": 7})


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
        (
            "word,pronunciation\nship,ship\nthing,thing\n",
            "--segmentation ipa, --segmentation characters, or an orthography --profile",
        ),
        ("word,pronunciation,split\na,b,train\nc,d,val\n", "line 3: the split must be"),
        ("word,pronunciation\na,k'æt\n", "line 2: the ' .* --apostrophe"),
        ("word,pronunciation,language\na,b,x\nc,d,\n", "line 3: its language is empty"),
        ("word,pronunciation\na," + "b " * 1001, "line 2: it has 1,001 phones"),
        ("word,pronunciation\n" + "".join(f"w,a p{n}\n" for n in range(5000)), "5,001 different phones"),
        (CLEAN.encode("utf-16"), "--encoding"),
    ],
)
def test_a_bad_table_gets_a_message_that_names_the_cause(read, content, message):
    with pytest.raises(RenyiError, match=message):
        read(content)


@given(st.lists(st.sampled_from(["a", "a b", "b a", "ab", "c"]), min_size=1, max_size=30))
def test_the_sample_entropy_is_equation_5(tmp_path, forms):
    (tmp_path / "a.csv").write_text("word,pronunciation\n" + "".join(f"w,{form}\n" for form in forms))
    collisions = sum(first == second for first, second in itertools.permutations(forms, 2))
    expected = -math.log2(collisions / (len(forms) * (len(forms) - 1))) if collisions else math.inf
    [found] = renyi.inspect(tmp_path / "a.csv", settings=Reading(segmentation="spaces"))
    assert (found.pairs, found.sample_entropy) == (collisions / 2, pytest.approx(expected))


def zipped(data, name="words.csv"):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return buffer.getvalue()


COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zip": zipped}


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_files_read_the_same_unless_cut_short_or_too_large(read, monkeypatch, suffix):
    data = COMPRESSORS[suffix](CLEAN.encode())
    assert read(data, f"words.csv.{suffix}") == read(CLEAN)
    with pytest.raises(RenyiError, match="Cannot read"):
        read(data[:-30], f"words.csv.{suffix}")
    monkeypatch.setattr(limits, "MAX_BYTES", 50)
    with pytest.raises(RenyiError, match="over the limit"):
        read(data, f"words.csv.{suffix}")


def test_too_many_rows_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    with pytest.raises(RenyiError, match="limit of 3 rows"):
        read(CLEAN)


def test_a_workbook_with_a_title_notes_and_numbers_for_tones(tmp_path):
    table = pd.DataFrame({"Word": ["ba1", "ba2", "ba3", "null"], "Pronunciation": "b a", "Tone": [55, 55, 21, 5]})
    with pd.ExcelWriter(path := tmp_path / "words.xlsx") as workbook:
        pd.DataFrame({"Notes": ["From the field"]}).to_excel(workbook, sheet_name="About")
        table.to_excel(workbook, sheet_name="Words", startrow=2, startcol=1, index=False)
    lexicon = read_lexicon(path)
    assert (lexicon.forms, lexicon.lines) == (("b a <55>", "b a <55>", "b a <21>", "b a <5>"), [4, 5, 6, 7])
    assert read_lexicon(path, Reading(tone="drop")).pairs == 6
    assert renyi.inspect(path)[0].same_headword_share == 1
    with pd.ExcelWriter(path, mode="a") as workbook:
        table[:2].to_excel(workbook, sheet_name="More", index=False)
    with pytest.raises(RenyiError, match="--sheet one of: Words, More"):
        read_lexicon(path)
    assert len(read_lexicon(path, Reading(sheet="More"))) == 2


@pytest.mark.parametrize("cell", ["k a, k o", "k a;k o", "/k a/, /k o/", "/k a/ /k o/", "[k a] ~ [k o]", "k a / k o"])
def test_variants_in_one_cell(read, cell):
    table = f"word\tpronunciation\nka\t{cell}\nko\t/ k ɔ /\n"
    assert read(table).forms == ("k a", "k ɔ")
    assert read(table, variants="all").forms == ("k a", "k o", "k ɔ")


def test_every_disc_character_is_a_phone(read):
    forms = ("b / n", "/ l", "r | t", "# _ +", "= { $ @", ") ( * <", "1 1")
    assert read("word\tpronunciation\n" + "".join(f"w\t{form}\n" for form in forms)).forms == forms


def test_a_form_whose_lemma_is_not_listed_stays(read):
    assert read("word,pronunciation,lemma\nblicks,b l i,blick\nwugs,w u z,wug\nwug,w u,wug\n").words == (
        "blicks",
        "wug",
    )


def test_named_columns_senses_filters_and_exclusions(read, save):
    table = (
        "Head Word,No,Sound,English,Register\n"
        "ba,1,b a,river,plain\nba,1,b a,stream,plain\nba,2,b a,father,plain\npa,1,b a,dad,slang\nbah,1,b a,bah,plain\n"
    )
    named = {"word_column": "head word", "pronunciation_column": "SOUND", "gloss_column": "English"}
    assert read(table, **named).pairs == 10
    lexicon = read(
        table, **named, entry_columns=["Head Word", "No"], where=["register!=slang|rude"], exclude=save("bah\n", "x")
    )
    assert lexicon.details["gloss"] == ["river", "father"]
    assert lexicon.drops.counts == {
        "fails --where register!=slang|rude": 1,
        "excluded": 1,
        "further pronunciation or sense": 1,
    }
    assert "--where register!=slang|rude" in lexicon.entry_definition
    with pytest.raises(RenyiError, match="line 7: its --entry-columns are all empty"):
        read(table + ",,b a,a second sense,plain\n", **named, entry_columns=["Head Word", "No"])
    with pytest.raises(RenyiError, match="one of the columns"):
        read(table, **named, where=["style=plain"])
