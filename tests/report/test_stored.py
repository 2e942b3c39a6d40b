"""Results that earlier releases stored. `format-1` was written by 0.1.0."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import renyi

STORED = Path(__file__).parent / "format-1"


@pytest.mark.parametrize("study", ["homophony", "vocab"])
def test_results_of_format_1_open_whole_and_give_a_report(study, tmp_path):
    folder = shutil.copytree(STORED / study, tmp_path / study)
    results, tables = renyi.load(folder), list(folder.glob("*.parquet"))
    assert len(tables) >= 8
    for path in tables:
        stored = pd.read_parquet(path)
        pd.testing.assert_frame_equal(getattr(results, path.stem)[stored.columns], stored)
    assert "<h2>Methods</h2>" in Path(renyi.write_report(folder)).read_text()


def test_their_verdict_is_marked_as_that_of_the_earlier_test():
    results = renyi.load(STORED / "homophony")
    assert "renyi 0.1.0" in repr(results)
    assert "renyi 0.1.0" in results._repr_html_()


def test_their_models_give_the_stored_entropy():
    for row in renyi.load(STORED / "homophony").summary.itertuples():
        entropy = renyi.entropy(STORED / "homophony" / row.model_file)
        assert row.h2_lower - 1e-9 <= entropy.lower <= entropy.upper <= row.h2_upper + 1e-9
