"""The figures of a homophony study. Each draws some stored rows on one pair of axes."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from renyi.report.page import BLUE, GREEN, GREY, INK, ORANGE, PINK, RED, log_axis
from renyi.report.text import printable
from renyi.report.verdicts import band_name

_MODEL_COLOURS = {"lstm": BLUE, "ngram": ORANGE, "kneser-ney": GREEN}
_RATIO = "Homophone pairs, observed ÷ expected"
_NAME_LETTERS = 22


def refits(row: Any, refitted: pd.DataFrame, axes: Axes) -> None:
    """On the scale of the verdict, where chance is 1."""
    ratios = np.sort(np.exp2(refitted.gap.mean() - refitted.gap))
    # The effect's interval, moved to chance: the lexicons that would get no finding.
    band = np.exp2([row.effect_lower - row.effect_bits, row.effect_upper - row.effect_bits])
    axes.axvspan(*band, color=BLUE, alpha=0.12, linewidth=0, label="chance (99%)")
    axes.plot(ratios, np.arange(len(ratios)), "o", color=BLUE, label="refits")
    real = 2**-row.effect_bits  # with the half pair that the refits have too
    axes.axvline(real, color=RED, linewidth=2, label="real")
    axes.set(yticks=[], ylabel="Refits, in order")
    _ratio_axis(axes, [*band, *ratios, real])


def bands(table: pd.DataFrame, axes: Axes) -> None:
    """On a scale that is logarithmic above one pair, since the improbable forms have few and matter most."""
    table = table[table.entries > 0]
    places = np.arange(len(table))
    axes.bar(places - 0.2, table.expected, 0.4, color=BLUE, label="chance")
    axes.bar(places + 0.2, table.observed, 0.4, color=RED, label="real lexicon")
    axes.set_yscale("symlog", linthresh=1, linscale=0.5)
    axes.yaxis.set(major_formatter="{x:,.0f}", minor_locator=NullLocator())
    axes.set_xticks(places, map(band_name, table.itertuples()), fontsize=6.5)
    axes.set(xlabel="Times that a form is expected in the lexicon", ylabel="Homophone pairs")


def forest(rows: pd.DataFrame, axes: Axes) -> None:
    # A lexicon with no pair has a ratio of 0, which a logarithmic axis lacks.
    rows = rows.assign(pairs_ratio=np.exp2(-rows.effect_bits), pairs_ratio_lower=np.exp2(-rows.effect_upper))
    places = -np.arange(len(rows))
    found = rows.verdict.isin(["fewer", "more"]).to_numpy(bool)
    axes.axvline(1, color=GREY, linewidth=0.8)
    axes.hlines(places, rows.pairs_ratio_lower, rows.pairs_ratio_upper, np.where(found, RED, BLUE).tolist())
    for chosen, colour, label in ((found, RED, "differs from chance"), (~found, BLUE, "no finding")):
        if chosen.any():
            axes.plot(rows.pairs_ratio[chosen], places[chosen], "s", color=colour, label=label)
    _name_rows(axes, rows)
    _ratio_axis(axes, [1, *rows.pairs_ratio_lower, *rows.pairs_ratio_upper])


def descriptive_forest(rows: pd.DataFrame, axes: Axes) -> None:
    """For a study with no verdict. Half a pair is added, so that none is at zero."""
    ratios = (rows.pairs + 0.5) / (rows.null_pairs_mean + 0.5)
    axes.axvline(1, color=GREY, linewidth=0.8)
    axes.plot(ratios, -np.arange(len(rows)), "s", color=INK)
    _name_rows(axes, rows)
    _ratio_axis(axes, [1, *ratios])


def null(pairs: int, draws: pd.DataFrame, axes: Axes) -> None:
    for model, own in draws.groupby("model", sort=False):
        least, most = own.pairs.min(), own.pairs.max()
        width = -(-(most - least + 1) // 25)
        shares, edges = np.histogram(own.pairs, np.arange(least, most + width + 1, width) - 0.5, density=True)
        axes.stairs(shares, edges, fill=True, color=_colour(model), alpha=0.7, label=_short(model))
    axes.axvline(pairs, color=RED, linewidth=2, label="real lexicon")
    axes.set(xlabel="Homophone pairs", ylabel="Lexicons drawn", yticks=[])
    axes.xaxis.set(major_locator=MaxNLocator(5, integer=True, min_n_ticks=1), major_formatter="{x:,.0f}")


def interval(ladder: pd.DataFrame, axes: Axes) -> None:
    ladder = ladder[np.isfinite(ladder.upper) & (ladder.upper > ladder.lower)]
    axes.plot(ladder.delta, ladder.upper - ladder.lower, "o-", color=BLUE, label="this interval")
    axes.plot(ladder.delta, ladder.theorem_bound, "o--", color=GREY, label="the paper's bound")
    log_axis(axes.xaxis, "{x:.0e}")
    log_axis(axes.yaxis, "{x:g}")
    axes.invert_xaxis()
    axes.set(xlabel="δ, the least probability explored", ylabel="Width, bits")


def learning(curve: pd.DataFrame, row: Any, axes: Axes) -> None:
    axes.plot(curve.step, curve.train_bits, "o-", color=GREY, label="training words")
    axes.plot(curve.step, curve.dev_bits, "o-", color=BLUE, label="dev words")
    axes.plot(curve.step.iloc[-1:], [row.test_bits], "D", color=RED, label="test words")
    axes.set(xlabel="Training steps", ylabel="Bits per word")


def gap(rows: pd.DataFrame, axes: Axes) -> None:
    places = np.arange(len(rows))
    axes.vlines(places, rows.train_bits, rows.test_bits, GREY)
    axes.plot(places, rows.train_bits, "o", color=GREY, markersize=6, label="training words")
    axes.plot(places, rows.test_bits, "D", color=RED, markersize=5, label="test words")
    axes.set_xticks(places, map(_short, rows.model))
    axes.set(xlim=(-0.7, len(rows) - 0.3), ylabel="Bits per word")


def spectrum(entropies: pd.DataFrame, rows: pd.DataFrame, axes: Axes) -> None:
    for row in rows.itertuples():
        own = entropies[entropies.model == row.model]
        axes.plot([1, *own.order], [row.shannon, *own.entropy], "o-", color=_colour(row.model), label=_short(row.model))
    if row.pairs:
        axes.plot([2], [row.sample_entropy], "D", color=RED, label="real lexicon")
    # An overfit n-gram's Shannon entropy would flatten all the rest.
    axes.set_ylim(top=min(axes.get_ylim()[1], 2 * entropies.query("order == 2").entropy.max() + 1))
    axes.set(xlabel="Order α", ylabel="Rényi entropy, bits")


def homophones_by(curve: pd.DataFrame, label: str, axes: Axes) -> None:
    places = curve["at"]
    axes.fill_between(places, curve.lower.clip(0), curve.upper.clip(0), color=BLUE, alpha=0.15, lw=0, label="99% range")
    axes.plot(places, curve.expected.clip(0), color=BLUE, label="the model")
    axes.plot(places, curve.observed, "o", color=RED, label="real lexicon")
    axes.set(xlabel=label, ylabel="Homophones per form")
    if curve.statistic.iloc[0] == "by_rank":
        log_axis(axes.xaxis)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))


def _colour(model: str) -> str:
    return _MODEL_COLOURS.get(model, PINK)


def _short(model: str) -> str:
    """A user's own goes by the name of its class."""
    return model.replace(":", ".").rpartition(".")[2].lstrip("_")


def _name_rows(axes: Axes, rows: pd.DataFrame) -> None:
    names = [name if len(name) <= _NAME_LETTERS else f"…{name[1 - _NAME_LETTERS :]}" for name in rows.lexicon]
    if rows.seed.nunique() > 1:
        names = [f"{name} ({seed})" for name, seed in zip(names, rows.seed, strict=True)]
    axes.set_yticks(-np.arange(len(rows)), map(printable, names))
    axes.set_ylim(0.4 - len(rows), 0.6)


def _ratio_axis(axes: Axes, ratios: list[float]) -> None:
    """Logarithmic, so that half and double lie equally far from chance."""
    least, most = np.clip([min(ratios), max(ratios)], 1e-9, 1e9)
    margin = 1.02 * (most / least) ** 0.08
    least, most = least / margin, most * margin
    log_axis(axes.xaxis, "{x:.3g}")
    if most / least < 3:
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    else:
        axes.set_xticks(np.exp2(MaxNLocator(6, integer=True).tick_values(np.log2(least), np.log2(most))))
    axes.set(xlim=(least, most), xlabel=_RATIO)
