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
_SENTENCES = {
    "fewer": "The lexicon “{}” has fewer homophones than its sound patterns predict.",
    "more": "The lexicon “{}” has more homophones than its sound patterns predict.",
    "consistent": "The lexicon “{}” has about as many homophones as its sound patterns predict.",
    "inconclusive": "For the lexicon “{}”, the test is inconclusive.",
}


def sentence(row: Any) -> str:
    return (_SENTENCES[row.verdict] if isinstance(row.verdict, str) else "The lexicon “{}” gets no verdict.").format(
        row.lexicon
    )


def floor_sentence(row: Any) -> str:
    return {
        "True": "So its words are not independent draws: repeats are avoided, or morphology makes each form once.",
        "False": "That is no evidence of avoidance, but this test finds only strong avoidance.",
    }.get(str(row.below_floor), "This source cannot show all homophones, so nothing follows.")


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
    ratios = map(ratio, (row.pairs_ratio, row.pairs_ratio_lower, row.pairs_ratio_upper))
    rows = [
        ("Pairs, observed / expected", "{} (99% interval {} to {})".format(*ratios)),
        ("Effect", f"{row.effect_bits:+.2f} bits ({row.effect_lower:+.2f} to {row.effect_upper:+.2f})"),
        ("Calibrated p", f"{row.p_calibrated:.2g}{adjusted}"),
        ("Smallest detectable effect", f"{row.detectable_fewer_bits:+.2f} or {row.detectable_more_bits:+.2f} bits"),
        ("Relative to a model with", f"{row.test_bits:.2f} test bits per word"),
    ]
    if not row.pairs:  # the ratio would be that of the half pair that is added
        del rows[0]
    if not math.isnan(row.floor_z):
        below = ", which the lexicon is under" if str(row.below_floor) == "True" else ""
        rows.append(("Floor, whatever the model", f"{row.floor_pairs:,.0f} pairs (z = {row.floor_z:+.1f}){below}"))
    details = grid([(f"  {label}", value) for label, value in rows], left=2)
    headline = f"Verdict for {name}: {_HEADLINES[row.verdict]}" if has_verdict else f"Test for {name}"
    return "\n".join(filter(None, [headline, details, paragraphs(row.verdict_note)]))


def ratio(value: float) -> str:
    return f"{value:.2f}" if abs(math.log10(max(value, 1e-300))) < 2 else f"{value:.0e}"
