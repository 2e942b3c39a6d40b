"""What a lexicon holds, which needs no model."""

from dataclasses import dataclass
from typing import Self

from renyi.lexicon.entries import Lexicon
from renyi.measure.sample_entropy import sample_entropy

_GROUPS_SHOWN = 5


@dataclass(frozen=True)
class Inspection:
    lexicon: str
    entry_definition: str
    entries: int
    forms: int
    pairs: int
    sample_entropy: float
    """R in bits, which is infinite where there is no pair."""
    dropped: dict[str, int]
    phones: tuple[str, ...]
    largest_groups: dict[str, list[str]]
    """The forms with the most entries, and those entries' words."""

    @classmethod
    def of(cls, lexicon: Lexicon) -> Self:
        largest = lexicon.entries_by_form.most_common(_GROUPS_SHOWN)
        groups: dict[str, list[str]] = {form: [] for form, count in largest if count > 1}
        for word, form in zip(lexicon.words, lexicon.forms, strict=True):
            if form in groups:
                groups[form].append(word)
        return cls(
            lexicon=lexicon.name,
            entry_definition=lexicon.entry_definition,
            entries=len(lexicon),
            forms=len(lexicon.entries_by_form),
            pairs=lexicon.pairs,
            sample_entropy=float(sample_entropy(lexicon.pairs, len(lexicon))),
            dropped=dict(lexicon.dropped),
            phones=lexicon.phones,
            largest_groups=groups,
        )

    def counts(self) -> dict[str, float]:
        counts = {name: getattr(self, name) for name in ("entries", "forms", "pairs", "sample_entropy")}
        return counts | {"rows_dropped": sum(self.dropped.values())}
