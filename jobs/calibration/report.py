"""Counts the verdicts of a calibration study, as Markdown tables.

python -m jobs.calibration.report DIR --figure docs/roughness.png
"""

from collections.abc import Iterable
from pathlib import Path

import cyclopts
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from renyi.report.page import BLUE, GREY, RED

_LARGE = "entries >= 7000 and pairs >= 300"


def rate(happened: pd.Series) -> str:
    return f"{happened.sum():.0f} of {len(happened)}" if len(happened) else ""


def chance_row(lexicons: pd.DataFrame) -> dict[str, str]:
    found = lexicons.verdict.isin(["fewer", "more"])
    undecided = ~found & (lexicons.verdict != "consistent")
    return {
        "False findings": f"{rate(found)} (up to {stats.binomtest(found.sum(), len(found)).proportion_ci().high:.1%})",
        "Interval holds 1": rate((lexicons.effect_lower <= 0) & (lexicons.effect_upper >= 0)),
        "Inconclusive or withheld": rate(undecided),
        "The same, from 7,000 entries and 300 pairs": rate(undecided[lexicons.eval(_LARGE)]),
    }


def setting_row(lexicons: pd.DataFrame) -> dict[str, str]:
    counts = lexicons.verdict.value_counts().reindex(["fewer", "more", "consistent", "inconclusive"], fill_value=0)
    return {
        "Pairs": f"{lexicons.pairs.mean():,.0f}",
        "Effect": f"{lexicons.effect_bits.mean():+.2f} ± {lexicons.effect_bits.std():.2f}",
        "Allowance": f"{lexicons.allowance_bits.mean():.2f}",
        **{f"`{verdict}`": str(count) for verdict, count in counts.items()},
    }


def planted_row(lexicons: pd.DataFrame) -> dict[str, str]:
    wanted = np.where(lexicons.refusal > 0, "fewer", "more")
    found, noted = lexicons.verdict == wanted, lexicons.verdict_note.str.contains("can go unseen") & (wanted == "more")
    true_ratio = lexicons.pairs / lexicons.chance_pairs
    return {
        "Found": rate(found),
        "Missed, with a note of few improbable entries": str((~found & noted).sum()),
        "Called `consistent`": str((lexicons.verdict == "consistent").sum()),
        "Ratio to the truth's pairs": f"{true_ratio.median():.2f}",
        "Ratio given": f"{lexicons.pairs_ratio.median():.2f}",
    }


def questions_row(lexicons: pd.DataFrame) -> dict[str, str]:
    outside = {
        f"`{name.removeprefix('outside_')}`": rate(column.dropna().astype(bool))
        for name, column in lexicons.filter(like="outside_").items()
    }
    excess = f"{lexicons.forms_excess_share.median():+.0%}"
    return {"The floor test": rate(lexicons.below_floor.astype(bool)), **outside, "The per-form excess": excess}


def markdown(rows: Iterable[dict[str, str]], *, turned: bool = False) -> str:
    table = pd.DataFrame(rows).fillna("")
    header, *body = np.vstack([table.columns, table]).T if turned else [table.columns, *table.to_numpy()]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *body])


def tables(lexicons: pd.DataFrame) -> list[str]:
    chance, planted = lexicons.query("planted == '' and truth != 'affixes'"), lexicons.query("planted != ''")
    groups = [*chance.groupby("kind"), ("of these, through `renyi run`", chance[chance.whole])]
    found = [markdown({"Truths": name} | chance_row(own) for name, own in groups if len(own))]
    if len(planted):
        by_plant = planted.groupby(["planted", "kind"])
        found.append(markdown({"Planted": what, "Truths": kind} | planted_row(own) for (what, kind), own in by_plant))
    if len(whole := chance[chance.whole]):
        found.append(markdown(({"": kind} | questions_row(own) for kind, own in whole.groupby("kind")), turned=True))
        found.append(f"Refits in a whole run: {whole.refits.mean():.1f} on average.")
    found += [
        f"The paper's test with its {name.removeprefix('paper_')} rejects {rate(column.dropna())}."
        for name, column in chance.filter(regex="^paper_(?!rej)").items()
    ]
    settings = lexicons.groupby(["planted", "kind", "truth", "entries"])
    labelled = (
        {"Truth": f"{truth} {what}".strip(), "Entries": f"{entries:,}"} | setting_row(own)
        for (what, _, truth, entries), own in settings
    )
    return [*found, markdown(labelled)]


def plot(lexicons: pd.DataFrame, path: Path) -> None:
    """What the beginnings foretold, against what the whole words did, in the lexicons with enough pairs to show it."""
    chance = lexicons.query("planted == '' and truth != 'affixes' and pairs >= 100")
    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for kind, colour in ("rough", RED), ("smooth", BLUE):
        own = chance[chance.kind == kind]
        axes.plot(own.roughness_bits, -own.effect_bits, "o", color=colour, markersize=3, alpha=0.6, label=kind)
    large = chance.query("entries >= 7000").sort_values("roughness_bits")
    axes.plot(large.roughness_bits, large.allowance_bits, color=GREY, label="the allowance, from 7,000 entries")
    axes.set(xlabel="Roughness, from shared beginnings (bits)", ylabel="Excess of homophones (bits)")
    axes.legend(frameon=False)
    figure.savefig(path, dpi=120)


def read(folder: Path) -> pd.DataFrame:
    """A part that was run again keeps its earlier file as NAME.1.parquet, which is left out."""
    parts = [pd.read_parquet(path) for path in sorted(folder.glob("*.parquet")) if "." not in path.stem]
    if not parts:
        raise SystemExit(f"{folder} holds no finished part of a calibration study.")
    lexicons = pd.concat(parts, ignore_index=True)
    refused, copied = lexicons.refusal.map("{:.0%} refused".format), lexicons.reuse.map("{:.0%} copied".format)
    return lexicons.assign(
        verdict=lexicons.verdict.fillna(""),
        kind=np.where(lexicons.truth.str.contains("/"), "rough", "smooth"),
        planted=np.select([lexicons.refusal > 0, lexicons.reuse > 0], [refused, copied], ""),
    )


def main(folder: Path, *, figure: Path | None = None) -> None:
    """Print the study's counts."""
    lexicons = read(folder)
    print(*tables(lexicons), sep="\n\n")
    if figure:
        plot(lexicons, figure)


if __name__ == "__main__":
    cyclopts.run(main)
