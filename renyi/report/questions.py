"""The answers to the debate's other questions, in words and as a table."""

import math

import pandas as pd

from renyi.measure.chance.calibrated import LEVEL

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
NOTE = (
    "These comparisons allow for the fit, and p is adjusted over the rows. Unlike the verdict they have no margin for "
    "patterns that the model missed, so read a small difference with care. Reused forms make a model expect more "
    "neighbours, so an excess of homophones brings a shortfall of those."
)


def sentence(questions: pd.DataFrame) -> str:
    """For comparisons that allow for the fit."""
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
