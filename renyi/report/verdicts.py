"""The verdicts of a study, in words."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from renyi.report.text import grid, paragraphs, printable

if TYPE_CHECKING:
    import pandas as pd

_HEADLINES = {
    "fewer": "fewer homophones than chance",
    "more": "more homophones than chance",
    "consistent": "consistent with chance",
    "inconclusive": "inconclusive",
}


def describe_verdicts(summary: pd.DataFrame) -> str:
    tested = summary.p_calibrated.notna()
    many_lexicons, many_seeds = summary.lexicon.nunique() > 1, summary.seed.nunique() > 1
    blocks = [_describe(row, many_lexicons, many_seeds) for row in summary[tested].itertuples()]
    for note, rows in summary[~tested].groupby("verdict_note", sort=False):
        blocks.append(paragraphs(f"{', '.join(rows.model.unique())}. {note}"))
    return "\n\n".join(blocks)


def _describe(row: Any, many_lexicons: bool, many_seeds: bool) -> str:
    name = f"{printable(row.lexicon)}, {row.model}" + (f", seed {row.seed}" if many_seeds else "")
    has_verdict = isinstance(row.verdict, str)
    adjusted = f", or {row.p_adjusted:.2g} adjusted for the study's lexicons" if many_lexicons else ""
    ratios = map(_ratio, (row.pairs_ratio, row.pairs_ratio_lower, row.pairs_ratio_upper))
    rows = [
        ("Pairs, observed / expected", "{} (99% interval {} to {})".format(*ratios)),
        ("Effect", f"{row.effect_bits:+.2f} bits ({row.effect_lower:+.2f} to {row.effect_upper:+.2f})"),
        ("Calibrated p", f"{row.p_calibrated:.2g}{adjusted}"),
        ("Smallest detectable effect", f"{row.detectable_fewer_bits:+.2f} or {row.detectable_more_bits:+.2f} bits"),
        ("Relative to a model with", f"{row.test_bits:.2f} test bits per word"),
    ]
    details = grid([(f"  {label}", value) for label, value in rows], left=2)
    headline = f"Verdict for {name}: {_HEADLINES[row.verdict]}" if has_verdict else f"Test for {name}"
    return "\n".join(filter(None, [headline, details, paragraphs(row.verdict_note)]))


def _ratio(value: float) -> str:
    return f"{value:.2f}" if abs(math.log10(max(value, 1e-300))) < 2 else f"{value:.0e}"
