"""A small, seeded version of the calibration study."""

import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from jobs.calibration import report, study
from jobs.calibration.truths import find_truth, plant

STUDY = """
[smooth]
truths = ["tones"]
sizes = [1500]
lexicons = 5
seed = 7
paper_models = ["ngram"]

[rough]
truths = ["english/4-gram/short"]
sizes = [1500]
lexicons = 5
seed = 7

[refused]
truths = ["syllables"]
sizes = [1500]
refusal = [0.9]
lexicons = 5
seed = 7

[copied]
truths = ["syllables"]
sizes = [1500]
reuse = [0.1]
lexicons = 4
seed = 7

[whole]
truths = ["syllables"]
sizes = [200]
whole = true
lexicons = 1
seed = 7
"""


def test_it_finds_what_was_planted_and_nothing_else(tmp_path, here, capsys):
    (tmp_path / "study.toml").write_text(STUDY)
    study.main(tmp_path / "study.toml", out=str(tmp_path), execution=here)

    def judged(part):
        return pd.read_parquet(tmp_path / f"{part}.parquet")

    assert (judged("smooth").verdict == "consistent").sum() >= 3
    assert not pd.concat([judged("smooth"), judged("rough")]).verdict.isin(["fewer", "more"]).any()
    assert judged("smooth").paper_ngram.sum() >= 3
    assert (judged("refused").verdict == "fewer").sum() >= 4
    assert set(judged("copied").verdict) == {"more"}
    report.main(tmp_path, figure=tmp_path / "figure.png")
    printed = capsys.readouterr().out
    assert "| rough | 0 of 5 " in printed
    assert "| 10% copied | smooth | 4 of 4 |" in printed
    assert "| `neighbours` |" in printed
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("planted", "repeats"), [({}, 1), ({"refusal": 0.5}, 0.5), ({"reuse": 0.02}, 3)])
def test_planting_changes_the_repeats_as_stated(planted, repeats):
    """Among 100,000 draws from 5 million equal forms, about 1,000 repeat."""

    def uniform(count, rng):
        return rng.integers(5_000_000, size=count).tolist()

    forms = plant(uniform, 100_000, np.random.default_rng(0), **planted)
    assert len(forms) == 100_000
    assert len(forms) - len(set(forms)) == pytest.approx(1000 * repeats, rel=0.12)


def test_stems_take_an_affix_at_its_rate():
    forms = Counter(find_truth("affixes")(5000, np.random.default_rng(0)))
    assert forms.total() == 5000
    assert sum(form.endswith(" n e s") for form in forms.elements()) == pytest.approx(
        5000 * 0.15 / 2.7, abs=4 * math.sqrt(280)
    )
