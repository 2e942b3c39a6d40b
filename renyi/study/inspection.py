"""The audit of a lexicon, which needs no model."""

from dataclasses import dataclass
from itertools import islice
from typing import Any, Self

from renyi.display import Displayed
from renyi.lexicon import audit
from renyi.lexicon.entries import Lexicon
from renyi.lexicon.formats.celex import LANGUAGES
from renyi.lexicon.memory import without_collection
from renyi.lexicon.reading import Counted
from renyi.measure.chance.sample_entropy import sample_entropy


@dataclass(frozen=True)
class Inspection(Displayed):
    lexicon: str
    format: str
    entry_definition: str
    blind_spot: str | None
    """Why the source cannot show all of the language's homophones."""
    rows: int
    entries: int
    forms: int
    pairs: int
    sample_entropy: float
    """R in bits, which is infinite where there is no pair."""
    same_headword_share: float | None
    """The share of the pairs whose entries are spelled alike."""
    dropped: dict[str, int]
    dropped_examples: dict[str, list[dict[str, Any]]]
    phones: dict[str, int]
    rare_phones: list[str]
    look_alike_phones: list[list[str]]
    alternatives: dict[str, dict[str, float]]
    """The counts under each other choice that changes them, by its flag."""
    published: dict[str, float] | None
    """For CELEX, the paper's figures."""
    groups: dict[str, list[dict[str, Any]]]
    """The entries of each form that has several, the largest group first."""

    @classmethod
    @without_collection()
    def of(cls, counted: Counted, largest_groups: int | None = None) -> Self:
        lexicon = counted.lexicon
        own, groups = counts(lexicon), audit.homophone_groups(lexicon)
        alternatives = {flag: counts(other) for flag, other in audit.other_counts(counted.counter)}
        return cls(
            lexicon=lexicon.name,
            format=counted.format,
            entry_definition=lexicon.entry_definition,
            blind_spot=lexicon.blind_spot,
            rows=lexicon.rows_read,
            **own,
            same_headword_share=audit.same_headword_pairs(lexicon, groups) / lexicon.pairs if lexicon.pairs else None,
            dropped=dict(lexicon.drops.counts),
            dropped_examples={
                reason: [row._asdict() for row in rows] for reason, rows in lexicon.drops.examples.items()
            },
            phones=dict(lexicon.phone_counts.most_common()),
            rare_phones=audit.rare_phones(lexicon),
            look_alike_phones=audit.look_alike_phones(lexicon),
            alternatives={flag: other for flag, other in alternatives.items() if other != own},
            published=_published(counted),
            groups=audit.describe_groups(lexicon, dict(islice(groups.items(), largest_groups))),
        )


def counts(lexicon: Lexicon) -> dict[str, Any]:
    return {
        "entries": len(lexicon),
        "forms": len(lexicon.entries_by_form),
        "pairs": lexicon.pairs,
        "sample_entropy": float(sample_entropy(lexicon.pairs, len(lexicon))),
    }


def _published(counted: Counted) -> dict[str, float] | None:
    if counted.format != "celex":
        return None
    language = next(each for each in LANGUAGES.values() if each.name == counted.counter.source.language)
    if counted.counter.reading.morphology == "multi":
        return {"sample_entropy": language.multi_sample_entropy}
    return {
        "entries": language.mono_entries,
        "forms": language.mono_forms,
        "sample_entropy": language.mono_sample_entropy,
    }
