"""A finished homophony study, as DataFrames and as a report."""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import pandas as pd

from renyi.models.registry import best_model
from renyi.report import figures, questions, table_one, verdicts
from renyi.report.exports import to_csv, to_latex
from renyi.report.page import Page, render_template
from renyi.report.text import paragraphs
from renyi.runtime.runs import Files, Run
from renyi.study.lexicons import file_name

_WORDLESS_TABLES = ("summary", "null", "ladder", "refits", "curves", "spectrum", "questions", "bands")
_OPTIONAL_TABLES = ("questions", "forms", "bands")


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """Each stored table is an attribute, such as `summary`. docs/outputs.md gives their columns.

    `questions` and `forms` are empty if they were not asked for, and `bands` if there is no verdict.
    """

    STUDY: ClassVar[str] = "homophony"
    WITHOUT_WORDS: ClassVar = tuple(f"{name}.parquet" for name in _WORDLESS_TABLES)

    manifest: dict[str, Any]
    audits: list[dict[str, Any]]
    tables: dict[str, pd.DataFrame]

    @classmethod
    def read(cls, run: Run) -> Self:
        stored = run.tables(name.removesuffix(".parquet") for name in run.manifest["files"])
        if run.manifest["format_version"] == 1:
            stored["summary"] = _from_format_1(stored["summary"])
        absent = {name: pd.DataFrame() for name in _OPTIONAL_TABLES}
        return cls(run.manifest, run.json("audit.json")["lexicons"], absent | stored)

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name not in vars(self).get("tables", ()):
            raise AttributeError(f"These results have no table {name!r}.")
        return self.tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def report(self, *, words: bool) -> Files:
        """The page, its figures and its table. Without `words`, none of them holds a word or a form."""
        rows = table_one.study_rows(self.summary)
        tables = {
            "table.tex": to_latex(rows, left=2, caption=" ".join(table_one.notes(self.summary))).encode(),
            "table.csv": to_csv(self.summary),
        }
        if words and len(self.forms):
            tables["forms.csv"] = to_csv(self.forms)
        return Page("renyi.report").render("homophony.html", **self._context(), words=words) | tables

    def __repr__(self) -> str:
        table = table_one.study_table(self.summary)
        return f"{table}\n\n{paragraphs(verdicts.OLD_TEST)}" if self._has_old_test else table

    @property
    def _has_old_test(self) -> bool:
        return self.manifest["format_version"] == 1 and bool(self.summary.verdict.notna().any())

    def _repr_html_(self) -> str:
        return render_template("renyi.report", "notebook.html", **self._context())

    def _context(self) -> dict[str, Any]:
        helpers = {"draw": figures, "table_one": table_one, "verdicts": verdicts, "answers": questions}
        main = self.summary[self.summary.model == best_model(self.summary.model)]
        stored = self.tables | {"manifest": self.manifest, "audits": self.audits, "settings": self.manifest["settings"]}
        return helpers | stored | {"file_name": file_name, "main": main, "has_old_test": self._has_old_test}


def _from_format_1(summary: pd.DataFrame) -> pd.DataFrame:
    """It only adds columns. That test did not look at improbable forms."""
    expected = (summary.pairs + 0.5) / summary.pairs_ratio
    return summary.assign(expected_pairs=expected, improbable_pairs=math.nan, improbable_expected=math.nan)
