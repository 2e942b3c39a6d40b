"""A study, or a replication, laid out like the paper's Table 1."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from renyi.report.text import bits, grid, interval, paragraphs
from renyi.report.verdicts import describe_verdicts

if TYPE_CHECKING:
    import pandas as pd

_UNITS = "Entropies are in bits per word. Train and Test are cross-entropies, and H₁ is the Shannon entropy."
_READING_R = (
    "R is the sample Rényi entropy: the higher it is, the fewer the homophones. For a model, R and Pairs are "
    "means over lexicons drawn from it. They do not allow for the model's having been fitted, so they are not what a "
    "verdict calls expected."
)
_STAR = "* The paper's test rejects: one tail is under 0.005."
_REACHED = (
    "The paper's H₁ column is not an entropy. It is the unweighted mean surprisal of the words that its search "
    "reached, and it grows by about 3 bits with each decade of δ. That figure is under Reached."
)
_OURS_FOR_PUBLISHED = {
    "train_bits": "train_bits",
    "test_bits": "test_bits",
    "h1": "mean_reached_surprisal",
    "h2": "truncated",
    "null_mean": "null_mean",
}


def study_rows(summary: pd.DataFrame) -> list[list[str]]:
    paper, many_seeds = summary.protocol.iloc[0] == "paper", summary.seed.nunique() > 1
    header = ["", "", "Train", "Test", "H₁", "H₂", "R", "Pairs", *(["Reached", "p_fixed"] if paper else [])]
    rows = [header]
    for name, group in summary.groupby("lexicon", sort=False):
        for index, row in enumerate(group.itertuples()):
            rows.append([
                "" if index else name,
                f"{row.model}, seed {row.seed}" if many_seeds else row.model,
                bits(row.train_bits),
                bits(row.test_bits),
                bits(row.shannon) if row.exact else f"{row.shannon:.2f} ± {row.shannon_se:.2f}",
                bits(row.h2_lower, 4) if row.exact else interval(row.h2_lower, row.h2_upper, 4),
                bits(row.null_mean) + ("*" if paper and row.paper_rejects else " "),
                f"{row.null_pairs_mean:,.0f} ± {row.null_pairs_sd:,.0f}",
                *([bits(row.mean_reached_surprisal), f"{row.p_fixed:.3g}"] if paper else []),
            ])  # fmt: skip
        lexicon = ["", "lexicon", "", "", "", "", f"{bits(row.sample_entropy)} ", f"{row.pairs:,}", "", ""]
        rows.append(lexicon[: len(header)])
    return rows


def notes(summary: pd.DataFrame) -> list[str]:
    return [_UNITS, _READING_R, *([_STAR, _REACHED] if summary.protocol.iloc[0] == "paper" else [])]


def published_rows(table: pd.DataFrame) -> list[list[str]]:
    """Each published figure above the range of ours over the seeds. It is empty where nothing was published."""
    if "published_h2" not in table:
        return []
    rows = [["", "", "", "Train", "Test", "Reached", "H₂", "R", "Shannon H₁", "p_fixed", "Rejects"]]
    for name, lexicon in table.dropna(subset="published_h2").groupby("lexicon", sort=False):
        for index, (model, seeds) in enumerate(lexicon.groupby("model", sort=False)):
            published = [_range(seeds[f"published_{column}"]) for column in _OURS_FOR_PUBLISHED]
            ours = [_range(seeds[column]) for column in (*_OURS_FOR_PUBLISHED.values(), "shannon")]
            test = [_range(seeds.p_fixed, "{:.3g}".format), f"{seeds.paper_rejects.sum()} of {len(seeds)}"]
            rows += [["" if index else name, model, "paper", *published, "", "", ""], ["", "", "ours", *ours, *test]]
        for source, column in (("paper", "published_sample_entropy"), ("ours", "sample_entropy")):
            if column in lexicon:
                rows.append(
                    ["", "lexicon" * (source == "paper"), source, *[""] * 4, _range(lexicon[column]), *[""] * 3]
                )
    return rows


def study_table(summary: pd.DataFrame) -> str:
    definitions = [
        f"{row.lexicon} has {row.entries:,} entries. An entry is {row.entry_definition}."
        + f" {row.rows_dropped:,} rows were dropped: see `renyi inspect`." * bool(row.rows_dropped)
        for row in summary.drop_duplicates("lexicon").itertuples()
    ]
    parts = [grid(study_rows(summary), left=2), paragraphs(*definitions, *notes(summary))]
    if published := published_rows(summary):
        parts += ["The published figures, and the range of ours over the seeds:", grid(published, left=3)]
    return "\n\n".join([*parts, describe_verdicts(summary)])


def replication_table(table: pd.DataFrame) -> str:
    explained = paragraphs(
        f"Entropies are in bits per word. H₂ is the paper's estimate (eq. 6), at δ = {table.delta.iloc[0]:g}.",
        f"{_REACHED} The true entropy is under Shannon H₁.",
        "Our cross-entropies are a little lower, because the paper's leave some probability on padding, the start "
        "symbol and the empty word. Ours use the distribution that both of us enumerate and sample.",
        "CELEX was not released, so each lexicon's R is the published one. A model's R is a mean over sampled "
        "lexicons, so its last digit varies with the seed.",
        "The paper's test rejects when one tail is under 0.005. It ignores that the model was fitted to the "
        "lexicon, so it also rejects lexicons drawn at random.",
    )
    return f"{grid(published_rows(table), left=3)}\n\n{explained}"


def _range(values: Iterable[float], show: Any = bits) -> str:
    return "–".join(dict.fromkeys(map(show, (min(values), max(values)))))
