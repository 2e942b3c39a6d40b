"""Counts the verdicts of a calibration study, and plots its power curve.

python -m jobs.calibration.report DIR --figure docs/power.png
"""

from pathlib import Path

import cyclopts
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from renyi.measure.chance.calibrated import LEVEL, POWER
from renyi.measure.profile.statistics import SCALARS

SETTING = ["part", "truth", "entries", "refusal", "reuse"]


def rate_interval(count: int, total: int) -> tuple[float, float]:
    """Clopper and Pearson's, at 95%."""
    return tuple(stats.binomtest(count, total).proportion_ci())


def describe(group: pd.DataFrame) -> list[str]:
    counts = group.verdict.value_counts().reindex(["fewer", "more", "inconclusive"], fill_value=0)
    lower, upper = rate_interval(int(counts.fewer + counts.more), len(group))
    paper = group.reindex(columns=["paper_lstm", "paper_ngram"])
    return [
        str(len(group)),
        f"{group.effect_bits.mean():+.2f} ± {group.effect_bits.std():.2f}",
        *map(str, counts),
        f"{lower:.1%} to {upper:.1%}",
        *(f"{paper[name].sum():.0f}/{paper[name].count()}" if paper[name].count() else "" for name in paper),
    ]


def markdown(judged: pd.DataFrame) -> str:
    header = (
        "Part|Truth|Entries|Lexicons|Effect, bits|`fewer`|`more`|`inconclusive`|Rate, 95%|Paper, LSTM|Paper, 5-gram"
    )
    rows = [header.split("|"), ["---"] * len(header.split("|"))]
    for (part, truth, entries, refusal, reuse), group in judged.groupby(SETTING, sort=False):
        planted = f", refusal {refusal:g}" * bool(refusal) + f", reuse {reuse:.1%}" * bool(reuse)
        rows.append([part, truth + planted, f"{entries:,}", *describe(group)])
    independent = judged.query("refusal == 0 and reuse == 0 and truth != 'affixes'")
    rows += [[part, "all i.i.d.", "", *describe(group)] for part, group in independent.groupby("part")]
    rows += [["all", "all i.i.d.", "", *describe(independent)]] if len(independent) else []
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def questions_markdown(judged: pd.DataFrame) -> str:
    """How many lexicons differ from chance on each of the other questions."""
    rows = [["Part", "Truth", "Lexicons", "Any", *SCALARS], ["---"] * (4 + len(SCALARS))]
    for (part, truth), group in judged.dropna(subset="p_neighbours").groupby(["part", "truth"], sort=False):
        found = group.reindex(columns=[f"p_{name}" for name in SCALARS]) < LEVEL
        rows.append([part, truth, *map(str, [len(group), found.any(axis=1).sum(), *found.sum(axis=0)])])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def plot_power(judged: pd.DataFrame, path: Path) -> None:
    planted = judged.query("refusal > 0 or reuse > 0")
    comparable = judged.merge(planted[["truth", "entries"]].drop_duplicates())
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    panels = [
        ("refusal", "reuse", "fewer", "Probability that a repeat is refused"),
        ("reuse", "refusal", "more", "Share of entries copied"),
    ]
    for axes, (varied, other, verdict, label) in zip(figure.subplots(1, 2, sharey=True), panels, strict=True):
        chosen = comparable[comparable[other] == 0]
        found = (chosen.verdict == verdict).groupby(chosen[varied]).agg(["sum", "count", "mean"])
        bounds = np.array([rate_interval(*counts) for counts in zip(found["sum"], found["count"], strict=True)])
        axes.errorbar(found.index, found["mean"], np.abs(bounds.T - found["mean"].to_numpy()), marker="o", capsize=3)
        axes.axhline(POWER, color="grey", linestyle=":")
        axes.set(xlabel=label, ylabel=f'Share found "{verdict}"')
    figure.savefig(path, dpi=120)


def main(folder: Path, *, figure: Path | None = None) -> None:
    """Print the study's counts as a Markdown table."""
    parts = [pd.read_parquet(path).assign(part=path.stem) for path in sorted(folder.glob("*.parquet"))]
    if not parts:
        raise SystemExit(f"{folder} holds no finished part of a calibration study.")
    judged = pd.concat(parts, ignore_index=True)
    print(markdown(judged))
    if "p_neighbours" in judged:
        print(f"\n{questions_markdown(judged)}")
    if figure:
        plot_power(judged, figure)


if __name__ == "__main__":
    cyclopts.run(main)
