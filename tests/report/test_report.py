import csv
import io
import os
import re
import shutil
import subprocess
import urllib.error
import zipfile
from dataclasses import FrozenInstanceError
from time import sleep

import pandas as pd
import pytest

import renyi
from renyi import Execution, RenyiError, Sharing, StudySettings
from renyi.cli.main import main
from renyi.report.exports import to_csv
from tests.servers import download
from tests.support import invented_forms

NAMES = ["<b>$x_1$ & 50% {#}~^\\", "=[é]"]
SCRIPT = "<script>console.error('ran')</script>"
QUICK = StudySettings(lexicons=100, refits=3, folds=2, draws=4, tolerance=0.1)


@pytest.fixture(scope="session")
def out(tmp_path_factory):
    """Two lexicons with awkward names. The second has no homophones, and every word and form is easy to spot."""
    forms = [f"{form} ʘ" for form in invented_forms(200)] + ["= @ + ʘ"] * 9
    rows = [(f"=secret{at}", form, NAMES[0], SCRIPT) for at, form in enumerate(forms)]
    rows += [("secret", form, NAMES[1], "") for form in sorted(set(forms))] + [("secret-dropped", "", NAMES[0], "")]
    folder = tmp_path_factory.mktemp("out")
    table = pd.DataFrame(rows, columns=["word", "pronunciation", "language", "gloss"])
    renyi.run(table, out=folder, settings=QUICK, execution=Execution(workers=0))
    return folder


def test_the_page_is_offline_and_users_text_stays_text(out):
    page = (out / "report.html").read_text()
    assert "<script" not in page
    assert "<b>$" not in page
    assert "&lt;b&gt;$x_1$ &amp; 50%" in page
    assert "/= @ + ʘ/" in page
    assert not re.findall(r'(?:src=|href=|url\()(?!"?(?:#|data:))', page)
    assert not re.search(r"\bnan\b|<NA>", re.sub(r"base64,[^)]*", "", page))
    figures = list((out / "figures").iterdir())
    assert page.count("<svg") == len(figures) == 21
    assert all(path.read_bytes().startswith(b"%PDF") for path in figures)


def test_the_report_comes_again_from_a_copy_of_the_stored_results(out, tmp_path, capsys):
    for path in [*out.glob("*.parquet"), *out.glob("*.json")]:
        shutil.copy(path, tmp_path)
    assert main(["report", str(tmp_path)]) == 0
    assert capsys.readouterr().out == f"{tmp_path}/report.html\n"
    assert (tmp_path / "report.html").read_bytes() == (out / "report.html").read_bytes()
    (tmp_path / "null.parquet").write_text("cut short")
    with pytest.raises(RenyiError, match=r"null\.parquet is missing or damaged"):
        renyi.write_report(tmp_path)


def test_results_are_frozen_and_display_as_text(out):
    results = renyi.load(out)
    assert "&lt;b&gt;$x_1$" in results._repr_html_()
    assert re.findall(r"^Verdict for table-(.*), lstm", repr(results), re.M) == NAMES
    with pytest.raises(FrozenInstanceError):
        results.summary = None
    assert "&lt;b&gt;" in renyi.inspect(pd.DataFrame({"word": "a", "pronunciation": ["<b> a"] * 2}))[0]._repr_html_()


def test_only_the_questions_that_keep_their_level_have_a_p(out):
    asked = renyi.load(out).questions.dropna(subset="p_adjusted")
    assert set(asked.statistic) == {"surprisal_slope", "neighbours", "minimal_pairs"}


def test_no_cell_of_a_spreadsheet_is_a_formula(out):
    forms = pd.read_csv(out / "forms.csv", encoding="utf-8-sig")
    assert (forms.pronunciation[0], forms.words[0][:8]) == ("'= @ + ʘ", "'=secret")
    texts = ["=1", "+a", "-a", "@a", "\t=a", "11", "1 2", "1e5", "TRUE", "'a", "a", "e", "1 a"]
    rows = list(csv.reader(io.StringIO(to_csv(pd.DataFrame({"text": texts, "number": -1.5})).decode("utf-8-sig"))))
    assert rows[1:] == [["'" * (at < 10) + text, "-1.5"] for at, text in enumerate(texts)]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(out, tmp_path):
    preamble = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs}"
    (tmp_path / "paper.tex").write_text(rf"{preamble}\begin{{document}}\input{{{out}/table.tex}}\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, stdin=subprocess.DEVNULL)
    assert (tmp_path / "paper.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_browser_opens_it_with_no_console_message(out, tmp_path):
    flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update "
    flags += "--disable-sync --enable-logging=stderr --dump-dom" + " --no-sandbox" * (os.geteuid() == 0)
    command = ["chromium", *flags.split(), "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path}"]
    shown = subprocess.run([*command, (out / "report.html").as_uri()], capture_output=True, text=True, timeout=120)
    assert "<h2>Methods</h2>" in shown.stdout
    assert not [line for line in shown.stderr.splitlines() if "CONSOLE" in line and "source: chrome://" not in line]


def test_a_share_reveals_no_word_unless_asked(out, bucket, s3_server):
    def contents(share):
        with zipfile.ZipFile(io.BytesIO(download(share.links["results.zip"]))) as archive:
            assert archive.namelist() == list(share.links)[1:]
            return {name: archive.read(name) for name in archive.namelist()}

    def text_of(name, data):
        return pd.read_parquet(io.BytesIO(data)).to_csv() if name.endswith("parquet") else data.decode(errors="ignore")

    share = renyi.share(out, settings=Sharing(to=bucket))
    files = contents(share)
    assert download(share.links["summary.parquet"]) == (out / "summary.parquet").read_bytes()
    assert {"report.html", "table.tex", "null.parquet", "manifest.json"} <= files.keys()
    assert not [name for name, data in files.items() if re.search("secret|= @| ʘ", text_of(name, data))]
    assert set(share.left_out) >= {"entries.parquet", "forms.parquet", "audit.json", "models/"}

    share = renyi.share(out, settings=Sharing(to=bucket, with_words=True, hours=6 / 3600))
    assert (share.left_out, b"secret" in contents(share)["report.html"]) == ((), True)
    if s3_server.kind == "minio":  # moto honours an expired link
        sleep(7)
        with pytest.raises(urllib.error.HTTPError, match="403"):
            download(share.links["summary.parquet"])


def test_a_local_folder_cannot_be_linked_to(out):
    with pytest.raises(RenyiError, match="Add --to s3://"):
        renyi.share(out)
