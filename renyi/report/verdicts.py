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
_QUESTIONS = {
    "pairs": ("Homophone pairs", "{:,.0f}"),
    "share_with_homophones": ("Forms with homophones", "{:.1%}"),
    "homophones_per_form": ("Homophones per form", "{:.3f}"),
    "largest_group": ("Entries in the largest group", "{:.0f}"),
    "homophones_of_short_forms": ("Homophones per short form", "{:.3f}"),
    "homophones_of_probable_forms": ("… per form in the likeliest fifth", "{:.3f}"),
    "homophones_of_other_forms": ("… per form in the rest", "{:.3f}"),
    "length_slope": ("Slope on length", "{:+.2f}"),
    "surprisal_slope": ("Slope on surprisal", "{:+.2f}"),
    "neighbours": ("Pairs of neighbours", "{:,.0f}"),
    "minimal_pairs": ("Minimal pairs", "{:,.0f}"),
}
_ASKED_IN_WORDS = {
    "homophones_of_short_forms": "homophones among its short forms",
    "homophones_of_probable_forms": "homophones among its likeliest forms",
    "homophones_of_other_forms": "homophones among its less likely forms",
    "neighbours": "neighbours",
}
QUESTIONS_NOTE = (
    "These comparisons allow for the fit, and p is adjusted over the rows. Unlike the verdict they have no margin for "
    "patterns that the model missed, so read a small difference with care. Reused forms make a model expect more "
    "neighbours, so an excess of homophones brings a shortfall of those."
)


def sentence(row: Any) -> str:
    return (_SENTENCES[row.verdict] if isinstance(row.verdict, str) else "The lexicon “{}” gets no verdict.").format(
        row.lexicon
    )


def floor_sentence(row: Any) -> str:
    return {
        "True": "So its words are not independent draws: repeats are avoided, or morphology makes each form once.",
        "False": "That is no evidence of avoidance, but this test finds only strong avoidance.",
    }.get(str(row.below_floor), "This source cannot show all homophones, so nothing follows.")


def answers(questions: pd.DataFrame) -> str:
    """For comparisons that allow for the fit."""
    from renyi.measure.calibrated import LEVEL  # it loads scipy, which `renyi --help` should not wait for

    clear = questions[questions.statistic.isin(_ASKED_IN_WORDS) & (questions.p_adjusted < LEVEL)]
    found = [
        f"{'more' if row.observed > row.expected else 'fewer'} {_ASKED_IN_WORDS[row.statistic]}"
        for row in clear.itertuples()
    ]
    if not found:
        return "Neither the homophones of short or likely forms nor the neighbours differ clearly from chance."
    return f"Against chance, this lexicon has {'; '.join(found)}."


def question_rows(questions: pd.DataFrame) -> list[list[str]]:
    rows = [["", "Real", "Chance", "99% range", "p"]]
    # Unless it is matched on length, the count of pairs is the verdict's own question.
    repeated = (questions.statistic == "pairs") & (questions.matched_on == "nothing")
    for row in questions[questions.statistic.isin(_QUESTIONS) & ~repeated].itertuples():
        label, number = _QUESTIONS[row.statistic]
        values = (row.observed, row.expected, row.lower, row.upper)
        observed, expected, lower, upper = (number.format(each if "+" in number else max(each, 0)) for each in values)
        p = "" if math.isnan(row.p_adjusted) else f"{row.p_adjusted:.2g}"
        rows.append([label, observed, expected, f"{lower} to {upper}", p])
    return rows if questions.allows_for_fit.iloc[0] else [row[:-1] for row in rows]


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
