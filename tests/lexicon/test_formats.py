"""Each format and its traps, on invented files."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import renyi
from renyi import RenyiError
from renyi.lexicon.formats import READERS
from renyi.lexicon.reading import read_languages
from renyi.lexicon.settings import Reading


def record(word, *ipa, **keys):
    sounds = [{"audio": "a.ogg"}, *({"ipa": text} for text in ipa)]
    return json.dumps({"word": word, "lang_code": "xx", "pos": "noun", "sounds": sounds, "senses": [{}]} | keys) + "\n"


# The file's name, its content, its format, and its entries.
FILES = {
    "cmudict": (
        "cmudict.dict",
        "null N AH1 L\nnull(2) N AH0 L\nnan N AE1 N # a name\nnann N AE0 N\n",
        "cmudict",
        ["null N AH L", "nan N AE N", "nann N AE N"],
    ),
    "old cmudict": (
        "cmudict-0.7b",
        ";;; notice\r\n#BLICK  B L IH1 K\r\n;WUG  W AH1 G\r\n;WUG(1)  W UH1 G\r\nWUGÉ  W AH0 G\r\n".encode("latin-1"),
        "cmudict",
        ["#BLICK B L IH K", ";WUG W AH G", "WUGÉ W AH G"],
    ),
    "wikipron": (
        "xx_latn_broad.tsv",
        "word\tw ɔ d\nword\tw ɜ d\nward\tw ɔ d\n-ing\tɪ ŋ\nbá\tb á\n",
        "wikipron",
        ["word w ɔ d", "ward w ɔ d", "bá b á"],
    ),
    "mfa": (
        "xx.dict",
        "blick\t0.2\t0.1\t1.0\t1.0\tb l i k\nblick 0.9\tb l I k\nbleu\t2 9 b\nnew wug\tn u\n"
        "<unk>\tspn\n[noise]\t1.0\tspn\n",
        "kaldi",
        ["blick b l I k", "bleu 2 9 b", "new wug n u"],
    ),
    "kaldi": (
        "lexiconp_disambig.txt",
        "!SIL 1 SIL\nblick 1 b l ih1 k #1\nblique 0.5 b l ih0 k #2\n",
        "kaldi",
        ["blick b l ih k", "blique b l ih k"],
    ),
    "ipa-dict": (
        "xx.txt",
        "blicka\t/²bl'ɪkːa/, /bl'iːka/\ntom\t//\nny vugg\t/nyː vɵgː/\n",
        "ipa-dict",
        ["blicka ² b l ɪ kː a", "ny vugg n yː v ɵ gː"],
    ),
    "numbered lexique": (
        "Lexique.txt",
        "1_ortho\t2_phon\t4_cgram\t14_islem\nnan\tn@\tADV\t1\nblond\tbl§\tNOM\t1\nblonds\tbl§\tNOM\t0\n".encode(
            "latin-1"
        ),
        "lexique",
        ["nan n @", "blond b l §"],
    ),
    "plain lexique": ("Lexique.tsv", "ortho\tphon\tislem\nhuile\t8il°\t1\n", "lexique", ["huile 8 i l °"]),
    "webcelex": (
        "export.csv",
        "Word\\CobLog\\PhonStrsDISC\\Class\nnull\\0\\'11\\N\nnull\\0\\'11\\N\nNone\\0\\\"b#-'I\\N\nbroken\\1\nnix\\0\\\\N\n",
        "webcelex",
        ["null 1 1", "null 1 1", "None b # I"],
    ),
    "extracted": (
        "extracted.tsv",
        "\tid\tphones\tfreq\tword\tpos\tsyllables\thomo\n0\t4\tbl#I\t9\tbly\tN\tbl#I\t3\n1\t5\tNA\t0\tnga\tN\tNA\t1\n",
        "extracted",
        ["bly b l # I", " b l # I", " b l # I", "nga N A"],
    ),
    "uci": (
        "train.csv",
        "B L IH K,12\nK IH L,3\nB L IH K\nL IH B,1.5\n",
        "uci",
        [" B L IH K", " K IH L", " B L IH K", " L IH B"],
    ),
    "uci without frequencies": ("train.txt", "t a k\nk a t\nt a k\n", "uci", [" t a k", " k a t", " t a k"]),
    "cldf": (
        "forms.csv",
        "ID,Language_ID,Parameter_ID,Form,Segments\n1,xx,sky,taua,t a + u/w a ⁵⁵\n2,xx,sun,tawa,t a w a ⁵⁵\n",
        "cldf",
        [" t a w a ⁵⁵", " t a w a ⁵⁵"],
    ),
    "wiktextract": (
        "dump.jsonl",
        record("blick", "[bl̥ɪk]", "/ˈblɪ(k)/", etymology_number=1)
        + record("blick", "/blɪk/", etymology_number="1", pos="verb")
        + record("blick", "/blɪk/", etymology_number="2")
        + record("blicks", "/blɪks/", senses=[{"form_of": []}])
        + record("wug", "[wʌɡ]")
        + record("mute")
        + '{"title": "a redirect"}\n{"word": "cut sho',
        "wiktextract",
        ["blick b l ɪ k", "blick b l ɪ k", "wug w ʌ ɡ"],
    ),
}


@pytest.mark.parametrize("case", FILES)
def test_a_format_is_told_from_the_file_and_read(save, case):
    name, content, format_name, expected = FILES[case]
    [counted] = read_languages(save(content, name), Reading())
    lexicon = counted.lexicon
    assert counted.format == format_name
    assert [f"{word} {form}" for word, form in zip(lexicon.words, lexicon.forms, strict=True)] == expected
    assert lexicon.rows_read == len(lexicon) + lexicon.drops.counts.total()
    assert bool(lexicon.blind_spot) == (format_name in ("cmudict", "wikipron", "kaldi", "ipa-dict"))


@pytest.mark.parametrize("case", [case for case, file in FILES.items() if isinstance(file[1], str)])
def test_windows_line_endings_and_a_byte_order_mark_change_nothing(read, case):
    name, content, *_ = FILES[case]
    assert read("\ufeff" + content.replace("\n", "\r\n"), name).sha256 == read(content, name).sha256


@pytest.mark.parametrize("format_name", [None, *READERS])
@given(
    st.sampled_from(list(FILES)),
    st.floats(0, 1),
    st.integers(0, 30),
    st.binary(max_size=8) | st.text('\t\n\r "\\/,{}[]0.', max_size=4),
)
def test_any_bytes_give_a_lexicon_or_our_own_error(save, format_name, case, where, removed, inserted):
    name, content, *_ = FILES[case]
    content, inserted = (part if isinstance(part, bytes) else part.encode() for part in (content, inserted))
    at = int(where * len(content))
    try:
        found = renyi.inspect(
            save(content[:at] + inserted + content[at + removed :], name), settings=Reading(format=format_name)
        )
    except RenyiError:
        return
    assert any(each.entries for each in found)


@pytest.mark.parametrize("case", ["wikipron", "ipa-dict", "plain lexique", "extracted", "uci without frequencies"])
def test_a_spreadsheets_quotes_and_empty_column_change_nothing(read, case):
    name, content, *_ = FILES[case]
    saved = "".join('"' + line.replace("\t", '"\t"') + '"\t\n' for line in content.splitlines())
    assert read(saved, name).sha256 == read(content, name).sha256


def test_a_title_or_a_total_is_no_word(read):
    lexicon = read("Training data,\nt a k,1\nk a t,2\nt a k,3\nTotal,6\n")
    assert (len(lexicon), lexicon.drops.counts) == (3, {"title or total": 2})


def test_a_list_with_no_repeats_is_suspected_of_deduplication(read):
    assert "homophones removed" in read("t a k\nk a t\n", "train.txt").blind_spot


def test_lexique_saved_again_as_utf8_names_the_encoding(read):
    content = FILES["numbered lexique"][1].decode("latin-1")
    with pytest.raises(RenyiError, match="--encoding utf-8"):
        read(content)
    assert read(content, encoding="utf-8").forms == ("n @", "b l §")


def test_cldf_metadata_names_the_table_and_its_columns(save):
    terms = {
        "key": "id",
        "Doculect": "languageReference",
        "Concept": "parameterReference",
        "Spelt": "form",
        "Tokens": "segments",
    }
    columns = [
        {"name": name, "propertyUrl": f"http://cldf.clld.org/v1.0/terms.rdf#{term}"} for name, term in terms.items()
    ]
    table = {
        "url": "words.csv",
        "dc:conformsTo": "http://cldf.clld.org/v1.0/terms.rdf#FormTable",
        "tableSchema": {"columns": columns},
    }
    metadata = {
        "@context": "http://www.w3.org/ns/csvw",
        "dc:conformsTo": "http://cldf.clld.org/v1.0/terms.rdf#Wordlist",
        "tables": [table],
    }
    save(json.dumps(metadata), "set/cldf/Wordlist-metadata.json")
    path = save(
        "key,Doculect,Concept,Spelt,Tokens\n1,a,sky,x,t a\n2,a,sun,y,t a\n3,b,sky,z,t a\n", "set/cldf/words.csv"
    )
    first, second = renyi.inspect(path.parents[1])
    assert (first.lexicon, first.pairs, second.pairs) == ("set-a", 1, 0)
    assert [entry["gloss"] for entry in first.groups["t a"]] == ["sky", "sun"]


# The headword, its DISC and its morphological status.
LEMMAS = [
    ("bly", "'bl2", "M"),
    ("bligh", '"bl#-I', "M"),
    ("bly", "'bl2", "Z"),
    ("blyer", "'bl2-@", "C"),
    ("Wug", "'wV_", "M"),
    ("wudge", "'wV_", "M"),
    ("wug up", "'wVg", "M"),
    ("blon", "'bl~", "M"),
    ("mute", "", "M"),
]


@pytest.fixture(params=["folder", "gztar", "zip"])
def celex(request, save, tmp_path):
    def write(letter, folder, case, phonology):
        rows = {"p": phonology, "m": "{0}\\{1}\\0\\{3}\\Y", "f": "{0}\\{1}\\{0}0", "s": "{0}\\{1}\\0\\4"}
        for kind, row in rows.items():
            text = "".join(row.format(number, *lemma) + "\r\n" for number, lemma in enumerate(LEMMAS, 1))
            save(text, "LDC96L14/" + case(f"celex2/{folder}/{letter}{kind}l/{letter}{kind}l.cd"))

    write("e", "english", str.upper, "{0}\\{1}\\0\\2\\P\\{2}\\[CV]\\[x]\\S\\'xxx\\[CV]\\[x]")
    write("g", "german", str.lower, "{0}\\{1}\\0\\{2}\\[CV]")
    write("d", "dutch", str.lower, "{0}\\{1}\\0\\{2}\\[CV]")
    folder = tmp_path / "LDC96L14"
    return folder if request.param == "folder" else shutil.make_archive(tmp_path / "disc", request.param, folder)


def test_celex_is_prepared_as_in_the_paper(celex):
    english, german, dutch = (counted.lexicon for counted in read_languages(celex, Reading()))
    assert english.forms == ("b l # I", "b l # I", "w V _")
    assert english.details == {
        "frequency": ["10", "20", "60"],
        "part_of_speech": ["V", "V", "V"],
        "entry_number": ["1", "2", "6"],
    }
    assert german.words == dutch.words == ("bly", "bligh")
    assert german.drops.counts["name, phrase or abbreviation"] == 1
    assert dutch.drops.counts["name, phrase or abbreviation"] == 2

    [audit] = renyi.inspect(celex, settings=Reading(language=["english"]))
    assert audit.published == {"entries": 7212, "forms": 6537, "sample_entropy": 15.02}
    assert {flag: (counts["entries"], counts["pairs"]) for flag, counts in audit.alternatives.items()} == {
        "--stress keep": (3, 0),
        "--parts-of-speech separate": (4, 3),
        "--morphology multi": (4, 1),
    }
