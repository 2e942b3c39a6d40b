"""What a count rests on: its homophone groups, its odd phones, and what other choices would have given."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, get_args

from renyi.lexicon.counting import EntryCounter
from renyi.lexicon.entries import Lexicon, count_pairs, headword
from renyi.lexicon.settings import CHOICES, Reading

_RARE_SHARE, _RARE_COUNT = 1e-4, 2
# Latin, Greek and Cyrillic letters and punctuation that are typed for the IPA's own.
_LOOK_ALIKES = str.maketrans("g:'’!?ǝәεαγφιυ\u035cаеосрху", "ɡːʼʼǃʔəəɛɑɣɸɪʊ\u0361aeocpxy")


def homophone_groups(lexicon: Lexicon) -> dict[str, list[int]]:
    """The entries of each form that has several, the largest group first."""
    shared = sorted(((form, size) for form, size in lexicon.entries_by_form.items() if size > 1), key=lambda g: -g[1])
    groups: dict[str, list[int]] = {form: [] for form, _ in shared}
    for entry, group in enumerate(map(groups.get, lexicon.forms)):
        if group is not None:
            group.append(entry)
    return groups


def describe_groups(lexicon: Lexicon, groups: dict[str, list[int]]) -> dict[str, list[dict[str, Any]]]:
    words, lines = lexicon.words, lexicon.lines
    described = {form: [{"word": words[at], "line": lines[at]} for at in group] for form, group in groups.items()}
    for name, cells in lexicon.details.items():
        for row, entry in zip(chain(*described.values()), chain(*groups.values()), strict=True):
            row[name] = cells[entry]
    return described


def same_headword_pairs(lexicon: Lexicon, groups: dict[str, list[int]]) -> int:
    """Pairs of entries that are spelled alike, apart from a homonym number as in ba2."""
    pairs = 0
    for group in groups.values():
        headwords = [word for entry in group if (word := headword(lexicon.words[entry]))]
        if len(set(headwords)) < len(headwords):
            pairs += count_pairs(Counter(headwords))
    return pairs


def rare_phones(lexicon: Lexicon) -> list[str]:
    counts = lexicon.phone_counts
    return sorted(phone for phone, count in counts.items() if count <= max(_RARE_SHARE * counts.total(), _RARE_COUNT))


def look_alike_phones(lexicon: Lexicon) -> list[list[str]]:
    by_look = defaultdict(list)
    for phone in lexicon.phones:
        by_look[unicodedata.normalize("NFD", phone).translate(_LOOK_ALIKES)].append(phone)
    return [phones for phones in by_look.values() if len(phones) > 1]


def other_counts(counter: EntryCounter) -> Iterator[tuple[str, Lexicon]]:
    """The lexicon under each single change of choice that could alter it, with the flag that makes the change."""
    for name in CHOICES:
        for value in get_args(Reading.model_fields[name].annotation):
            choices = counter.reading.model_copy(update={name: value})
            if choices != counter.reading and counter.may_depend_on(name, choices):
                yield f"--{name.replace('_', '-')} {value}", counter.count(choices)
