"""Real files of each format, against counts made in a few lines that share no code with the readers."""

import csv
import gzip
import json
import math
import re
from collections import Counter

import pytest

import renyi
from tests.support import LEXICONS

pytestmark = pytest.mark.skipif(not LEXICONS.is_dir(), reason="set RENYI_LEXICONS to the folder of sample lexicons")


def lines(name, encoding="utf-8"):
    with (gzip.open if name.endswith(".gz") else open)(LEXICONS / name, "rt", encoding=encoding) as file:
        return file.read().splitlines()


def count(forms):
    return len(forms), sum(math.comb(size, 2) for size in Counter(forms).values())


def by_spelling(rows):
    first = dict(reversed([(word, form) for word, form in rows if form]))
    return count([form for _, form in {(word.casefold(), form) for word, form in first.items()}])


def ours(name):
    return [(audit.entries, audit.pairs) for audit in renyi.inspect(LEXICONS / name)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("cmudict/cmudict.dict.gz", (126_052, 28_358)), ("cmudict/cmudict-0.7b.gz", (125_770, 28_293))],
)
def test_cmudict(name, expected):
    rows = [line.split(" #")[0].split() for line in lines(name, "latin-1") if not line.startswith(";;;")]
    forms = [re.sub(r"\d", "", " ".join(phones)) for word, *phones in rows if not re.search(r"\(\d\)$", word)]
    assert ours(name) == [count(forms)]
    assert count(forms) == expected


@pytest.mark.parametrize("language", ["deu_latn", "eng_latn_us", "haw_latn", "nld_latn", "tha_thai", "tur_latn"])
def test_wikipron(language):
    name = f"wikipron/{language}_broad.tsv"
    assert ours(name) == [by_spelling(line.split("\t") for line in lines(name))]


@pytest.mark.parametrize(
    ("language", "flag", "pairs"),
    [("deu_latn", "--letter-case separate", (495, 1765)), ("tha_thai", "--tone drop", (777, 2535))],
)
def test_alternatives_against_known_values(language, flag, pairs):
    [audit] = renyi.inspect(LEXICONS / f"wikipron/{language}_broad.tsv")
    assert (audit.pairs, audit.alternatives[flag]["pairs"]) == pairs


@pytest.mark.parametrize("name", ["mfa/english_us_mfa_reduced.dict", "mfa/test_mixed_format_dictionary.txt"])
def test_mfa(name):
    rows = [re.fullmatch(r"(\S+)\s+(\d\.\d+)?[\d.\s]*(.*)", line).groups("1") for line in lines(name)]
    rows.sort(key=lambda row: -float(row[1]))
    assert ours(name) == [by_spelling((word, tuple(phones.split())) for word, _, phones in rows if phones != "spn")]


def test_ipa_dict():
    rows = [line.split("\t") for line in lines("ipa-dict/sv.txt")]
    variants = [(word, re.sub("[/'ˈ ]", "", ipa)) for word, cell in rows for ipa in cell.split(",")]
    assert ours("ipa-dict/sv.txt") == [by_spelling(variants)]


def test_lexique():
    rows = [line.split("\t") for line in lines("lexique/Lexique383_n_v.txt", "latin-1")]
    assert ours("lexique/Lexique383_n_v.txt") == [count([row[1] for row in rows if row[13] == "1"])]


@pytest.mark.parametrize("name", ["cldf-allenbai", "cldf-allenbai/forms.csv", "cldf-allenbai/cldf-metadata.json"])
def test_cldf(name):
    varieties = {}
    for row in csv.DictReader(lines("cldf-allenbai/forms.csv")):
        varieties.setdefault(row["Language_ID"], []).append(re.sub(r"\S+/| \+", "", row["Segments"]))
    assert ours(name) == [count(forms) for forms in varieties.values()]
    assert sum(pairs for _, pairs in ours(name)) == 647


@pytest.mark.parametrize("name", ["kaikki/de-en-extract.jsonl", "kaikki/en-en-extract.jsonl"])
def test_wiktextract(name):
    entries = {}
    for word in map(json.loads, lines(name)):
        ipa = [sound["ipa"] for sound in word.get("sounds", []) if "ipa" in sound]
        if ipa and not all("form_of" in sense or "alt_of" in sense for sense in word["senses"]):
            entries.setdefault((word["word"], word.get("etymology_number")), ipa[0])
    assert ours(name) == [count(list(entries.values()))]
