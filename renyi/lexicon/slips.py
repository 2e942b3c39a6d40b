"""Slips in a file that would pass for a finding about its language."""

import math
from collections import Counter
from itertools import pairwise

from renyi.lexicon.entries import Lexicon, count_pairs

_TELLING_DETAILS = ("gloss", "etymology", "entry_number")
_LARGE_GROUP = 10
_IMPLAUSIBLE_RATIO, _TOWERING_RATIO = 1000, 5


def told_apart(lexicon: Lexicon) -> Counter[str]:
    """Each form's entries, counting once those that have the same spelling, gloss, etymology and entry number."""
    return Counter(form for form, *_ in set(_rows(lexicon)))


def find_slip(lexicon: Lexicon) -> str | None:
    """The cause and the cure, where the count of pairs cannot be the language's."""
    rows = Counter(_rows(lexicon))
    if sum(count > 1 for count in rows.values()) > 0.9 * len(rows):
        return (
            "nearly every row is there more than once, with nothing to tell the copies apart. If the file was pasted "
            "twice, remove the copy"
        )
    if suspects := _implausible_forms(lexicon):
        form, entries = suspects.most_common(1)[0]
        return (
            f"{count_pairs(suspects):,} of the {lexicon.pairs:,} pairs come from an implausible form: {entries:,} "
            f"entries share the one on line {lexicon.lines[lexicon.forms.index(form)]}. If it stands for a missing "
            "pronunciation, empty those cells"
        )
    return None


def _rows(lexicon: Lexicon) -> list[tuple[str, ...]]:
    details = (map(str.strip, lexicon.details[name]) for name in _TELLING_DETAILS if name in lexicon.details)
    return list(zip(lexicon.forms, lexicon.words, *details, strict=True))


def _implausible_forms(lexicon: Lexicon) -> Counter[str]:
    """Large groups that tower over all others, or that the other words' sounds cannot explain, if they weigh enough."""
    large = [(form, count) for form, count in lexicon.entries_by_form.most_common(20) if count >= _LARGE_GROUP]
    if not large:
        return Counter()
    (top, most), *others = lexicon.entries_by_form.most_common(2)
    if others and most > _TOWERING_RATIO * others[0][1] and math.comb(most, 2) > lexicon.pairs / 2:
        return Counter({top: most})
    steps = Counter(step for form in lexicon.entries_by_form for step in _steps(form))
    starts = Counter(before for before, _ in steps.elements())

    def expected(form: str) -> float:
        """By a bigram of the other distinct forms."""
        width = len(lexicon.phone_counts) + 1
        return len(lexicon) * math.prod(
            (steps[step] - 0.99) / (starts[step[0]] - 1 + 0.01 * width) for step in _steps(form)
        )

    suspects = Counter({form: count for form, count in large if count > _IMPLAUSIBLE_RATIO * expected(form)})
    return suspects if count_pairs(suspects) > lexicon.pairs / 4 else Counter()


def _steps(form: str) -> list[tuple[str, str]]:
    return list(pairwise(["", *form.split(), ""]))
