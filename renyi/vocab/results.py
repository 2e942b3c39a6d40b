"""A finished rare-words study, as DataFrames and as a report."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import pandas as pd

from renyi.errors import RenyiError
from renyi.report.exports import to_csv, to_latex
from renyi.report.page import Page, render_template, rows_of
from renyi.report.text import grid, paragraphs
from renyi.runtime.runs import Files, Run
from renyi.vocab import figures
from renyi.vocab.settings import NeighbourSettings
from renyi.vocab.study import find_word
from renyi.vocab.tables import default_model, recommended_model
from renyi.vocab.vectors import Vectors, vectors_name

_WORDLESS_TABLES = ("summary", "corpus", "seeds", "epochs", "spread")
_TABLES = (*_WORDLESS_TABLES, "counts", "neighbours", "neighbour_counts")
_NOTE = (
    "Accuracy is on the test texts: the mean over the seeds ± its standard deviation. Coverage is the share of test "
    "tokens in the vocabulary, and the floor is its lowest count. Rare neighbours are those of frequent words that "
    "occur at most five times. A * marks each classifier's smallest vocabulary within noise of its best."
)


@dataclass(frozen=True, eq=False, repr=False)
class VocabResults:
    """docs/vocab.md gives each table's columns."""

    STUDY: ClassVar[str] = "vocab"
    WITHOUT_WORDS: ClassVar = tuple(f"{name}.parquet" for name in _WORDLESS_TABLES)

    manifest: dict[str, Any]
    summary: pd.DataFrame
    corpus: pd.DataFrame
    seeds: pd.DataFrame
    epochs: pd.DataFrame
    spread: pd.DataFrame
    counts: pd.DataFrame
    neighbours: pd.DataFrame = field(default_factory=pd.DataFrame)
    neighbour_counts: pd.DataFrame = field(default_factory=pd.DataFrame)

    @classmethod
    def read(cls, run: Run) -> Self:
        return cls(run.manifest, **run.tables(_TABLES))

    def report(self, *, words: bool) -> Files:
        page = Page(__package__).render("vocab.html", **self._context(), words=words)
        return page | {
            "table.tex": to_latex(self.rows(), left=1, caption=_NOTE).encode(),
            "table.csv": to_csv(self.summary),
        }

    def recommendation(self) -> str:
        architecture, size = recommended_model(self.summary)
        [row] = rows_of(self.summary, architecture=architecture, vocabulary_size=size).itertuples()
        return (
            f"Keep {size:,} of the {self.corpus.words[0]:,} words, with the classifier “{architecture}”. That is the "
            f"smallest vocabulary within noise of the best on the validation texts. It covers {row.test_coverage:.1%} "
            f"of the test tokens, and gets {row.accuracy:.1%} of the test texts right."
        )

    def rows(self) -> list[list[str]]:
        rows = [["Classifier", "Words", "Accuracy", "Epoch", "Coverage", "Floor", "Vectors, MB", "Rare neighbours"]]
        for name, group in self.summary.groupby("architecture", sort=False):
            rows += [
                [
                    "" if index else name,
                    "* " * row.recommended + f"{row.vocabulary_size:,}",
                    f"{row.accuracy:.1%}" + f" ± {100 * row.accuracy_sd:.1f}" * pd.notna(row.accuracy_sd),
                    f"{row.epoch:.0f}",
                    f"{row.test_coverage:.1%}",
                    f"{row.frequency_floor:,}",
                    f"{row.embedding_bytes / 1e6:.1f}",
                    f"{row.rare_neighbour_share:.1%}",
                ]
                for index, row in enumerate(group.itertuples())
            ]
        return rows

    def __repr__(self) -> str:
        return f"{grid(self.rows(), left=1)}\n\n{paragraphs(_NOTE)}\n\n{paragraphs(self.recommendation())}"

    def _repr_html_(self) -> str:
        return render_template(__package__, "vocab-notebook.html", **self._context())

    def _context(self) -> dict[str, Any]:
        return vars(self) | {"results": self, "note": _NOTE, "draw": figures, "settings": self.manifest["settings"]}


def find_neighbours(run: Run, word: str, settings: NeighbourSettings) -> pd.DataFrame:
    if run.manifest["study"] != VocabResults.STUDY:
        raise RenyiError(f"{run.store.address} holds no word vectors. Give the --out of `renyi vocab`.")
    summary = run.table("summary")
    architecture, size = default_model(summary)
    if settings.size and not settings.architecture and settings.size != size:
        architecture = summary.architecture.iloc[0]
    wanted = settings.architecture or architecture, settings.size or size
    if wanted not in (models := list(zip(summary.architecture, summary.vocabulary_size, strict=True))):
        listed = ", ".join(f"{name} {words}" for name, words in models)
        raise RenyiError(f"This study has no such vectors. Its --architecture and --size are: {listed}.")
    vectors = Vectors.from_table(run.table(vectors_name(*wanted)))
    number_of = {each: number for number, each in enumerate(vectors.words.word.tolist())}
    number = find_word(word, number_of, tokenised=run.manifest["settings"]["tokenised"])
    return vectors.neighbours(number, settings.count, learned=settings.learned)
