"""The answers to the debate's other questions, in words and as a table."""

import math

import pandas as pd

from renyi.measure.profile.statistics import TESTED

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
NOTE = (
    "The range is that of the model's own lexicons. A row with no p is descriptive: patterns that the model missed "
    "take many a chance lexicon outside its range. p is adjusted over the rows that have one. Reused forms make a "
    "model expect more neighbours, so an excess of homophones brings a shortfall of those, and the reverse."
)


def question_rows(questions: pd.DataFrame) -> list[list[str]]:
    rows = [["", "Real", "The model", "99% range", "p"]]
    # Results of format 1 hold the count of pairs even where it is not matched on length. That is the verdict's own.
    repeated = (questions.statistic == "pairs") & (questions.matched_on == "nothing")
    for row in questions[questions.statistic.isin(_QUESTIONS) & ~repeated].itertuples():
        label, number = _QUESTIONS[row.statistic]
        values = (row.observed, row.expected, row.lower, row.upper)
        observed, expected, lower, upper = (number.format(each if "+" in number else max(each, 0)) for each in values)
        p = f"{row.p_adjusted:.2g}" if row.statistic in TESTED and not math.isnan(row.p_adjusted) else ""
        rows.append([label, observed, expected, f"{lower} to {upper}", p])
    return rows if any(row[-1] for row in rows[1:]) else [row[:-1] for row in rows]
