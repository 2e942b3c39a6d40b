"""A study, or a replication, laid out like the paper's Table 1."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from renyi.report.text import bits, grid, interval, paragraphs
from renyi.report.verdicts import describe_verdicts

if TYPE_CHECKING:
    import pandas as pd

_UNITS = "Entropies are in bits per word. Train and Test are cross-entropies, and H₁ is the Shannon entropy."
_READING_R = (
    "R is the sample Rényi entropy: the higher it is, the fewer the homophones. For a model, R and Pairs are "
    "means over lexicons drawn from it. Unlike a verdict, they do not allow for the model's having been fitted."
)
_STAR = "* The paper's test rejects: one tail is under 0.005."
_REACHED = (
    "The paper's H₁ column is not an entropy. It is the unweighted mean surprisal of the words that its search "
    "reached, and it grows by about 3 bits with each decade of δ. That figure is under Reached."
)


def study_table(summary: pd.DataFrame) -> str:
    paper, many_seeds = summary.protocol.iloc[0] == "paper", summary.seed.nunique() > 1
    header = ["", "", "Train", "Test", "H₁", "H₂", "R", "Pairs", *(["Reached", "p_fixed"] if paper else [])]
    rows, definitions = [header], []
    for name, group in summary.groupby("lexicon", sort=False):
        for index, row in enumerate(group.itertuples()):
            rows.append([
                "" if index else name,
                f"{row.model}, seed {row.seed}" if many_seeds else row.model,
                bits(row.train_bits),
                bits(row.test_bits),
                _shannon(row),
                bits(row.h2_lower, 4) if row.exact else interval(row.h2_lower, row.h2_upper, 4),
                _null_mean(row, starred=paper),
                f"{row.null_pairs_mean:,.0f} ± {row.null_pairs_sd:,.0f}",
                *([bits(row.mean_reached_surprisal), f"{row.p_fixed:.3g}"] if paper else []),
            ])  # fmt: skip
        lexicon = ["", "lexicon", "", "", "", "", f"{bits(row.sample_entropy)} ", f"{row.pairs:,}", "", ""]
        rows.append(lexicon[: len(header)])
        dropped = f" {row.rows_dropped:,} rows were dropped: see `renyi inspect`." if row.rows_dropped else ""
        definitions.append(f"{name} has {row.entries:,} entries. An entry is {row.entry_definition}.{dropped}")
    notes = paragraphs(*definitions, _UNITS, _READING_R, *([_STAR, _REACHED] if paper else []))
    return f"{grid(rows, left=2)}\n\n{notes}\n\n{describe_verdicts(summary)}"


def replication_table(table: pd.DataFrame) -> str:
    rows = [["", "", "", "Train", "Test", "Reached", "H₂", "R", "Shannon H₁", "p_fixed"]]
    for name, group in table.groupby("lexicon", sort=False):
        for index, row in enumerate(group.itertuples()):
            published = (row.published_train_bits, row.published_test_bits, row.published_h1, row.published_h2)
            ours = (row.train_bits, row.test_bits, row.mean_reached_surprisal, row.truncated)
            label = ["" if index else name, row.model, "paper"]
            rows.append([*label, *map(bits, published), f"{bits(row.published_null_mean)} ", "", ""])
            tested = [_null_mean(row, starred=True), _shannon(row), f"{row.p_fixed:.3g}"]
            rows.append(["", "", "ours", *map(bits, ours), *tested])
        rows.append(["", "lexicon", "paper", "", "", "", "", f"{bits(row.sample_entropy)} ", "", ""])
    notes = paragraphs(
        f"Entropies are in bits per word. H₂ is the paper's estimate (eq. 6), at δ = {row.delta:g}.",
        f"{_REACHED} The true entropy is under Shannon H₁.",
        "Our cross-entropies are a little lower, because the paper's leave some probability on padding, the start "
        "symbol and the empty word. Ours use the distribution that both of us enumerate and sample.",
        "CELEX was not released, so each lexicon's R is the published one. A model's R is a mean over sampled "
        "lexicons, so its last digit varies with the seed.",
        f"{_STAR} Only our rows are marked. That test ignores that the model was fitted to the lexicon, "
        "so it also rejects lexicons drawn at random.",
    )
    return f"{grid(rows, left=3)}\n\n{notes}"


def _shannon(row: Any) -> str:
    return bits(row.shannon) if row.exact else f"{row.shannon:.2f} ± {row.shannon_se:.2f}"


def _null_mean(row: Any, *, starred: bool) -> str:
    return bits(row.null_mean) + ("*" if starred and row.paper_rejects else " ")
