"""Tables for a paper and for a spreadsheet, in which users' text stays text."""

import re
from collections.abc import Sequence

import pandas as pd

from renyi.report.text import printable

_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", '"': r"\textquotedbl{}"}
    | {"±": r"$\pm$", "∞": r"$\infty$", "₁": "$_1$", "₂": "$_2$", "δ": r"$\delta$"}
)
# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(r"\s*[=+\-@'#]|[\d\s.,/:%eE$()-]*\d[\d\s.,/:%$()-]*$|(?i:true|false)$")


def to_latex(rows: Sequence[Sequence[str]], *, left: int, caption: str) -> str:
    """A `table` for \\input. A row with a first cell starts a new block."""
    columns = "l" * left + "r" * (len(rows[0]) - left)
    lines = [" & ".join(map(_latex, row)) + r" \\" for row in rows]
    body = [f"\\midrule\n{line}" if row[0] else line for row, line in zip(rows[1:], lines[1:], strict=True)]
    return "\n".join([
        r"% Needs \usepackage{booktabs}. For names outside the Latin alphabet, use XeLaTeX or LuaLaTeX.",
        r"\begin{table*}", r"\centering\small", rf"\begin{{tabular}}{{{columns}}}", r"\toprule", lines[0], *body,
        r"\bottomrule", r"\end{tabular}", rf"\caption{{{_latex(caption)}}}", r"\end{table*}", "",
    ])  # fmt: skip


def to_csv(table: pd.DataFrame) -> bytes:
    """With the byte-order mark that Excel needs, and an apostrophe before any text that it would evaluate."""
    texts = table.select_dtypes(["object", "string"])
    guarded = {name: column.map(_guard, na_action="ignore") for name, column in texts.items()}
    return table.assign(**guarded).to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _latex(text: str) -> str:
    return printable(text).strip().translate(_LATEX)


def _guard(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _NOT_TEXT.match(cell) else cell
