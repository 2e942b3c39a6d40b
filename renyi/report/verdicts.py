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
_MEANINGS = {
    "fewer": "would hardly ever give so few. Something keeps words apart, or the source leaves homophones out.",
    "more": "would hardly ever give so many. Forms are being reused, by the language or by its dictionary.",
    "consistent": "could well give this many.",
    "inconclusive": "could give this many, but so could a strong pressure.",
}
UNSEEN = (
    "No test on forms alone can see reuse that favours forms which are probable anyway: it looks just like a sound "
    "pattern. Nor can it say why words are kept apart or together."
)
OLD_TEST = (
    "These results are from renyi 0.1.0, whose test finds too many homophones in realistic languages. "
    "Run the study again before you rely on its verdict."
)


def sentence(row: Any) -> str:
    return _SENTENCES.get(str(row.verdict), "The lexicon “{}” gets no verdict.").format(row.lexicon)


def meaning(row: Any) -> str:
    return f"Words that each took a form at random, by these sound patterns, {_MEANINGS[row.verdict]}"


def floor_sentence(row: Any) -> str:
    return {
        "True": "So its words are not independent draws: repeats are avoided, or morphology makes each form once.",
        "False": "That is no evidence of avoidance, but this test finds only strong avoidance.",
    }.get(str(row.below_floor), "This source cannot show all homophones, so nothing follows.")


def describe_verdicts(summary: pd.DataFrame) -> str:
    given = summary.verdict.notna()
    many_lexicons, many_seeds = summary.lexicon.nunique() > 1, summary.seed.nunique() > 1
    blocks = [_describe(row, many_lexicons, many_seeds) for row in summary[given].itertuples()]
    if blocks:
        blocks.append(paragraphs(UNSEEN))
    for note, rows in summary[~given].groupby("verdict_note", sort=False):
        names = ", ".join(rows.model.unique())
        if rows.lexicon.nunique() < summary.lexicon.nunique():
            names = f"{', '.join(rows.lexicon.unique())}: {names}"
        blocks.append(paragraphs(f"{names}. {note}"))
    return "\n\n".join(blocks)


def _describe(row: Any, many_lexicons: bool, many_seeds: bool) -> str:
    name = f"{printable(row.lexicon)}, {row.model}" + (f", seed {row.seed}" if many_seeds else "")
    adjusted = f", or {row.p_adjusted:.2g} adjusted for the study's lexicons" if many_lexicons else ""
    interval = f"99% interval {ratio(row.pairs_ratio_lower)} to {ratio(row.pairs_ratio_upper)}"
    rows = [("Pairs, observed / expected", f"{division(row.pairs, row.expected_pairs)} ({interval})")]
    if not math.isnan(row.improbable_pairs):
        rows.append(("Among improbable forms", f"{row.improbable_pairs:,.0f} / {expected(row.improbable_expected)}"))
    rows += [
        ("Effect", f"{row.effect_bits:+.2f} bits ({row.effect_lower:+.2f} to {row.effect_upper:+.2f})"),
        ("Calibrated p", f"{row.p_calibrated:.2g}{adjusted}"),
        ("Smallest detectable effect", f"{row.detectable_fewer_bits:+.2f} or {row.detectable_more_bits:+.2f} bits"),
        ("Relative to a model with", f"{row.test_bits:.2f} test bits per word"),
    ]
    if not math.isnan(row.floor_z):
        below = ", which the lexicon is under" if str(row.below_floor) == "True" else ""
        rows.append(("Floor, whatever the model", f"{row.floor_pairs:,.0f} pairs (z = {row.floor_z:+.1f}){below}"))
    details = grid([(f"  {label}", value) for label, value in rows], left=2)
    explained = paragraphs(f"{meaning(row)} {row.verdict_note}")
    return "\n".join([f"Verdict for {name}: {_HEADLINES[row.verdict]}", details, explained])


def band_rows(bands: pd.DataFrame) -> list[list[str]]:
    rows = [["Times that a form is expected", "Entries", "Pairs", "Expected pairs"]]
    for band in bands[bands.entries > 0].itertuples():
        rows.append([band_name(band), f"{band.entries:,}", f"{band.observed:,}", expected(band.expected)])
    return [*rows, ["All", f"{bands.entries.sum():,}", f"{bands.observed.sum():,}", expected(bands.expected.sum())]]


def band_name(band: Any) -> str:
    if not band.at_least:
        return f"under {band.below:g}"
    return f"{band.at_least:g} or more" if band.below == math.inf else f"{band.at_least:g} to {band.below:g}"


def division(observed: int, expected_pairs: float) -> str:
    """The ratio is that of the numbers as they are printed, so that a reader's own division agrees."""
    shown = expected(expected_pairs)
    return f"{observed:,} / {shown} = {ratio(observed / float(shown.replace(',', '')))}"


def expected(pairs: float) -> str:
    return f"{pairs:,.0f}" if pairs >= 100 or not pairs else f"{pairs:.3g}"


def ratio(value: float) -> str:
    return f"{value:.2f}" if not value or abs(math.log10(value)) < 2 else f"{value:.0e}"
