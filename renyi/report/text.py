"""Results as plain text, with each figure saying whether it is exact, bounded or sampled."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import TYPE_CHECKING, Any

from rich.cells import cell_len

from renyi.display import spoken

if TYPE_CHECKING:
    import pandas as pd

    from renyi.runtime.sharing import Share
    from renyi.study.steps.entropy import Entropy


def printable(text: str) -> str:
    """Users' text, with any character that a terminal would act on shown as an escape."""
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if char < " " or "\x7f" <= char < "\xa0" else char for char in text)


def grid(rows: Iterable[Sequence[str]], *, left: int) -> str:
    """Aligned columns, the first `left` of them flush left. No cell is ever cut to fit the terminal."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def pad(cell: str, column: int) -> str:
        space = " " * (widths[column] - cell_len(cell))
        return cell + space if column < left else space + cell

    return "\n".join("  ".join(pad(cell, column) for column, cell in enumerate(row)).rstrip() for row in cells)


def paragraphs(*notes: str) -> str:
    return "\n".join(textwrap.fill(printable(note), 100, subsequent_indent="  ") for note in notes)


def with_code_points(phone: str) -> str:
    return f"{phone} ({' '.join(f'U+{ord(char):04X}' for char in phone)})"


def bits(value: float, digits: int = 2) -> str:
    return "∞" if value == math.inf else f"{value:.{digits}f}"


def interval(lower: float, upper: float, digits: int) -> str:
    """Rounded outwards, so that the printed interval still holds the true value."""
    step = Decimal(10) ** -digits
    high = "∞" if upper == math.inf else f"{Decimal(upper).quantize(step, ROUND_CEILING):f}"
    return f"[{Decimal(lower).quantize(step, ROUND_FLOOR):f}, {high}]"


def describe_entropy(entropy: Entropy) -> str:
    name = f"Rényi entropy, order {entropy.order:g}"
    if entropy.exact:
        rows = [
            (name, f"{entropy.lower:.10f} bits, exact"),
            ("Shannon entropy", f"{entropy.shannon:.6f} bits, exact"),
            ("Mean length", f"{entropy.mean_length:.2f} phones, exact"),
        ]
    else:
        width = entropy.upper - entropy.lower
        digits = min(2 - math.floor(math.log10(width)), 13) if 0 < width < 1 else 2
        rows = [
            (name, f"within {interval(entropy.lower, entropy.upper, digits)} bits, {width:.2g} wide"),
            ("Shannon entropy", f"{entropy.shannon:.3f} ± {entropy.shannon_se:.3f} bits, sampled"),
        ]
    for last in entropy.ladder[-1:]:
        rows += [
            ("Enumerated", f"δ = {last.delta:g}: {last.prefixes:,} prefixes, and {last.words:,} words in Wδ"),
            ("The paper's estimate (eq. 6)", f"{bits(last.truncated, 9)} bits"),
            ("Its bound (Theorem 3.1)", f"too high by at most {last.theorem_bound:.3g} bits"),
            ("ξ, η", f"{last.mass:.9f}, {last.power_sum:.9g}"),
        ]
    return grid(rows, left=2)


def describe_null(figures: dict[Any, Any]) -> str:
    mean = figures["null_mean"]
    rows = [
        ("Lexicons", f"{figures['lexicons']:,} of {figures['size']:,} entries"),
        ("Pairs, mean ± sd", f"{figures['null_pairs_mean']:,.1f} ± {figures['null_pairs_sd']:,.1f}"),
        ("Mean R", f"{mean:.4f} bits" if math.isfinite(mean) else "∞ (some lexicons have no homophones)"),
    ]
    return grid(rows, left=2)


def describe_estimates(estimates: Sequence[dict[Any, Any]]) -> str:
    """Of one enumeration, or of each of a study's cases."""
    rows = [["", "δ", "Prefixes", "Shards", "Enumeration", "Further fits", "Their time"]]
    for each in estimates:
        name = f"{each['lexicon']} {each['model']} seed {each['seed']}" if "lexicon" in each else ""
        enumeration = ["exact", "", "", ""]
        if each["shards"]:
            enumeration = [
                f"{each['delta']:g}",
                f"{each['prefixes']:.1e}",
                f"{each['shards']:,}",
                spoken(each["seconds"]),
            ]
        rows.append([name, *enumeration, str(each.get("further_fits", 0)), spoken(each.get("fit_seconds", 0))])
    total = sum(each["seconds"] + each.get("fit_seconds", 0) for each in estimates)
    table = grid((row if name else row[1:5] for row in rows), left=1)
    return f"{table}\n\nAbout {spoken(total)} on {each['workers']} worker(s), apart from sampling."


def describe_share(share: Share) -> str:
    links = "\n\n".join(f"{printable(name)}\n{link}" for name, link in share.links.items())
    notes = [f"Anyone with a link can use it until {share.expires:%Y-%m-%d %H:%M:%S} UTC. {share.expiry_caveat}"]
    if share.left_out:
        notes.append(f"Left out, since they reveal words: {', '.join(share.left_out)}. --with-words includes them.")
    return f"{links}\n\n{paragraphs(*notes)}"


def list_words(table: pd.DataFrame) -> str:
    """Tab-separated, with a header."""
    texts = [map(printable, table[name].tolist()) for name in ("word", "pronunciation") if name in table]
    numbers = map("{:.6f}\t{:.6e}".format, table.surprisal_bits.tolist(), table.probability.tolist())
    return "\n".join(["\t".join(table.columns), *map("\t".join, zip(*texts, numbers, strict=True))])


def list_neighbours(neighbours: Sequence[dict[Any, Any]]) -> str:
    rows = [
        [each["word"], f"{each['cosine']:.3f}", f"{each['count']:,}", f"{each['learned']:.2f}".replace("nan", "")]
        for each in neighbours
    ]
    return grid([["Word", "Cosine", "Count", "Learned"], *rows], left=1)
