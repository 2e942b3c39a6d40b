"""The figures of the rare-words study."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from renyi.report.page import BLUE, GREEN, GREY, INK, ORANGE, PINK, RED, log_axis

_COLOURS = {"mean": BLUE, "cnn": ORANGE, "pairs": GREEN, "improved": PINK}


def accuracy(summary: pd.DataFrame, axes: Axes) -> None:
    for name, rows in summary.groupby("architecture", sort=False):
        errors = rows.accuracy_sd.fillna(0)
        axes.errorbar(rows.vocabulary_size, rows.accuracy, errors, marker="o", color=_COLOURS[name], label=name)
    log_axis(axes.xaxis)
    axes.set_xticks(summary.vocabulary_size.unique())
    axes.set(xlabel="Words in the vocabulary", ylabel="Test accuracy")
    axes.yaxis.set_major_formatter("{x:.1%}")


def frequencies(counts: pd.DataFrame, sizes: list[int], axes: Axes) -> None:
    ranks = np.unique(np.geomspace(1, len(counts), 200).round().astype(int))
    axes.plot(ranks, counts["count"].iloc[ranks - 1], color=BLUE)
    for size in sizes[1:]:
        axes.axvline(size, color=GREY, linewidth=0.8, linestyle=":")
    log_axis(axes.xaxis)
    log_axis(axes.yaxis)
    axes.set(xlabel="Rank of the word", ylabel="Count", xlim=(0.7, 2.5 * len(counts)))


def learning(epochs: pd.DataFrame, axes: Axes) -> None:
    for name, rows in epochs.groupby("architecture", sort=False):
        axes.plot(rows.groupby("epoch").validation_accuracy.mean(), color=_COLOURS[name], label=name)
    axes.set(xlabel="Epoch", ylabel="Validation accuracy")
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_formatter("{x:.1%}")


def neighbour_counts(rows: pd.DataFrame, axes: Axes) -> None:
    for (size, own), colour in zip(rows.groupby("vocabulary_size", sort=False), cycle([RED, BLUE, GREEN, ORANGE, INK])):
        by_epoch = own.groupby("epoch")[["mean_count", "median_count"]].mean()
        axes.plot(by_epoch.mean_count, color=colour, label=f"{size:,}")
        axes.plot(by_epoch.median_count, color=colour, linestyle=":")
    log_axis(axes.yaxis)
    axes.set(xlabel="Epoch", ylabel="Count of the neighbours", ylim=(0.7, max(10, 1.5 * rows.mean_count.max())))
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
