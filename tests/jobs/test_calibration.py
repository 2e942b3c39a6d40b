"""A small, seeded version of the calibration study."""

import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from jobs.calibration import report, study
from jobs.calibration.truths import find_truth, plant

STUDY = """
[independent]
truths = ["syllables", "tones"]
sizes = [1500]
lexicons = 6
seed = 7
paper_models = ["ngram"]

[avoidance]
truths = ["syllables"]
sizes = [1500]
refusal = [0.8]
lexicons = 5
seed = 7

[reuse]
truths = ["syllables"]
sizes = [1500]
reuse = [0.3]
lexicons = 5
seed = 7

[questions]
truths = ["syllables"]
sizes = [300]
questions = true
refits = 3
lexicons = 1
seed = 7
"""


def test_it_finds_what_was_planted_and_nothing_else(tmp_path, here, capsys):
    (tmp_path / "study.toml").write_text(STUDY)
    study.main(tmp_path / "study.toml", out=str(tmp_path), execution=here)

    def judged(part):
        return pd.read_parquet(tmp_path / f"{part}.parquet")

    assert set(judged("independent").verdict) <= {"consistent", "inconclusive"}
    assert set(judged("independent").query("truth == 'tones'").verdict) == {"consistent"}
    assert judged("independent").paper_ngram.sum() >= 3
    assert (judged("avoidance").verdict == "fewer").sum() >= 4
    assert (judged("reuse").verdict == "more").sum() >= 4
    report.main(tmp_path, figure=tmp_path / "power.png")
    printed = capsys.readouterr().out
    assert "| all | all i.i.d. |  | 13 |" in printed
    assert "| Part | Truth | Lexicons | Any | pairs |" in printed
    assert (tmp_path / "power.png").read_bytes().startswith(b"\x89PNG")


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
