"""A lexicon's audit, as plain text."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from renyi.report.text import bits, grid, with_code_points

if TYPE_CHECKING:
    from renyi.study.inspection import Inspection

_ENTRIES_SHOWN, _EXAMPLES_SHOWN, _GLOSS_LETTERS = 8, 3, 24


def describe_lexicon(found: Inspection) -> str:
    share = f", {found.same_headword_share:.0%} of them with one headword" if found.pairs else ""
    common = [phone for phone in found.phones if phone not in found.rare_phones]
    sections = {
        "Lexicon": [f"{found.lexicon}, read as {found.format}"],
        "An entry is": [found.entry_definition],
        "No verdict, since": [found.blind_spot] if found.blind_spot else [],
        "Rows read": [f"{found.rows:,}"],
        "Rows dropped": [_dropped(found, reason) for reason in found.dropped] or ["none"],
        "Entries": [f"{found.entries:,}"],
        "Distinct forms": [f"{found.forms:,}"],
        "Homophone pairs": [f"{found.pairs:,}{share}"],
        "Sample Rényi entropy R": [f"{found.sample_entropy:.4f} bits" if found.pairs else "∞ (no homophones)"],
        "In the paper": [_counts(found.published)] if found.published else [],
        "With other choices": [f"{flag}: {_counts(counts)}" for flag, counts in found.alternatives.items()],
        f"Phones ({len(found.phones)})": [" ".join(common)],
        "Rare phones": [" ".join(found.rare_phones)] if found.rare_phones else [],
        "Look-alike phones": [" and ".join(map(with_code_points, alike)) for alike in found.look_alike_phones],
        "Largest groups": [_group(form, entries) for form, entries in found.groups.items()],
    }
    rows = [("" if index else label, line) for label, lines in sections.items() for index, line in enumerate(lines)]
    return grid(rows, left=2)


def _dropped(found: Inspection, reason: str) -> str:
    examples = (f"{row['text']} (line {row['line']})" for row in found.dropped_examples[reason][:_EXAMPLES_SHOWN])
    return f"{found.dropped[reason]:,}, {reason}: {'; '.join(examples)}"


def _counts(counts: dict[str, float]) -> str:
    sizes = [f"{counts[name]:,} {name}" for name in ("entries", "forms", "pairs") if name in counts]
    return ", ".join([*sizes, f"R {bits(counts['sample_entropy'])}"])


def _group(form: str, entries: list[dict[str, Any]]) -> str:
    def show(entry: dict[str, Any]) -> str:
        gloss = entry.get("gloss") and f"‘{entry['gloss'][:_GLOSS_LETTERS]}’"
        return " ".join(filter(None, [entry["word"], gloss, f"({entry['line']})"]))

    more = f" and {len(entries) - _ENTRIES_SHOWN:,} more" if len(entries) > _ENTRIES_SHOWN else ""
    return f"/{form}/: {', '.join(map(show, entries[:_ENTRIES_SHOWN]))}{more}"
