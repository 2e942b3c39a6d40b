"""What a step returns."""

from collections.abc import Sequence
from typing import ClassVar, Self

import pandas as pd

from renyi.runtime.runs import Files

type Columns = dict[str, str | float | None]
type Tables = dict[str, pd.DataFrame]


class StepResult:
    NULLABLE_TYPES: ClassVar[dict[str, str]] = {}
    """pandas's type for each of its columns that holds text or truth values, and can be None."""

    def columns(self) -> Columns:
        """Its part of the case's row in `summary.parquet`. A figure that was not computed is NaN."""
        return {}

    def tables(self) -> Tables:
        """Its rows of other tables, by the table's name. The case's lexicon, model and seed are added to each."""
        return {}

    def files(self) -> Files:
        """Anything else to store, by its path in the results."""
        return {}

    @classmethod
    def across_lexicons(cls, results: Sequence[Self]) -> Sequence[Self]:
        """The same results, after any decision that needs all the lexicons of one model and seed."""
        return results
