"""The commands. Each parses its flags, calls the API and prints the result."""

import sys
from typing import Annotated, Any

from cyclopts import App, Parameter

from renyi import api
from renyi.cli.help import show_default, show_panel
from renyi.lexicon.built_in import DEFAULT_LEXICON
from renyi.lexicon.settings import Decoding, Reading
from renyi.report import audit, table_one, text
from renyi.runtime.settings import Execution, Sharing
from renyi.serialising import to_json
from renyi.study.settings import (
    EntropySettings,
    NullSettings,
    ReplicateSettings,
    SampleSettings,
    StudySettings,
    TrainSettings,
    WordsSettings,
)
from renyi.version import VERSION
from renyi.vocab.settings import NeighbourSettings, VocabSettings

app = App(
    name="renyi",
    help="Does a language have more or fewer homophones than its sound patterns predict?",
    version=VERSION,
    default_parameter=Parameter(negative=(), show_default=show_default),
    help_formatter=show_panel,
)

FLAT = Parameter(name="*")
Where = Annotated[Execution, FLAT]
AsJson = Annotated[bool, Parameter(name="--json", help="Print JSON, with null for an infinite or missing number.")]
LexiconName = Annotated[
    str, Parameter(help="A lexicon's file or folder, or a built-in lexicon such as `english-full`.")
]
ModelPath = Annotated[str, Parameter(help="A file from `train` or `run`, or one of the authors' `model.tch`.")]
OwnFamily = Annotated[
    str | None,
    Parameter(name="--model", help="The class that fitted MODEL, as `package.module:Class`, if it is your own."),
]
DryRun = Annotated[bool, Parameter(help="Estimate the prefixes and the time from a pilot, and stop.")]
Stored = Annotated[str, Parameter(help="The `--out` of a finished `run` or `vocab`: a folder, or an s3:// address.")]
TablePath = Annotated[str | None, Parameter(help="A Parquet file to write, in place of printing the table.")]


@app.command(sort_key=0)
def run(
    *lexicon: str,
    out: str = "results",
    settings: Annotated[StudySettings, FLAT] = StudySettings(),
    execution: Where = Execution(),
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Run the whole study: fit models, bound their entropies, and set the lexicon against sampled ones.

    Parameters
    ----------
    lexicon
        Lexicons' files or folders, built-in lexicons (by default `english`), and at most one TOML study file.
    out
        The folder or s3:// address for the results. Earlier runs in it are kept, and unfinished work is resumed.
    """
    if dry_run:
        estimates = api.estimate(*lexicon, out=out, settings=settings, execution=execution).to_dict("records")
        print(to_json(estimates) if as_json else text.describe_estimates(estimates))
        return
    _show_study(api.run(*lexicon, out=out, settings=settings, execution=execution), out, as_json)


@app.command(sort_key=1)
def inspect(
    lexicon: LexiconName = DEFAULT_LEXICON,
    /,
    *,
    groups: Annotated[int, Parameter(help="How many of the largest groups to show. JSON has them all.")] = 5,
    settings: Annotated[Reading, FLAT] = Reading(),
    as_json: AsJson = False,
) -> None:
    """Show what was read from a lexicon, and count its homophones."""
    found = api.inspect(lexicon, groups=None if as_json else max(groups, 0), settings=settings)
    if as_json:
        print(to_json(vars(found[0]) if len(found) == 1 else [vars(each) for each in found]))
    else:
        print(*map(audit.describe_lexicon, found), sep="\n\n")


@app.command(sort_key=2)
def train(
    lexicon: LexiconName = DEFAULT_LEXICON,
    /,
    *,
    out: Annotated[str, Parameter(help="The model file to write.")],
    settings: Annotated[TrainSettings, FLAT] = TrainSettings(),
    execution: Where = Execution(),
    as_json: AsJson = False,
) -> None:
    """Fit a model to a lexicon, and save it."""
    fit = api.train(lexicon, out=out, settings=settings, execution=execution)
    sentence = f"Bits per word: {fit.train_bits:.4f} train, {fit.dev_bits:.4f} dev, {fit.test_bits:.4f} test"
    print(to_json(vars(fit)) if as_json else sentence)


@app.command(sort_key=3)
def entropy(
    model: ModelPath,
    /,
    *,
    family: OwnFamily = None,
    out: Annotated[
        str | None, Parameter(help="A folder or s3:// address in which to store and resume the work.")
    ] = None,
    settings: Annotated[EntropySettings, FLAT] = EntropySettings(),
    execution: Where = Execution(),
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Give a model's Rényi and Shannon entropies."""
    if dry_run:
        estimate = vars(api.estimate_entropy(model, family=family, out=out, settings=settings, execution=execution))
        print(to_json(estimate) if as_json else text.describe_estimates([estimate]))
        return
    result = api.entropy(model, family=family, out=out, settings=settings, execution=execution)
    print(to_json(result.figures()) if as_json else text.describe_entropy(result))


@app.command(sort_key=4)
def null(
    model: ModelPath,
    /,
    *,
    family: OwnFamily = None,
    settings: Annotated[NullSettings, FLAT],
    out: Annotated[str | None, Parameter(help="A Parquet file to write, with a row for each lexicon.")] = None,
    execution: Where = Execution(),
    as_json: AsJson = False,
) -> None:
    """Draw lexicons from a model, and count the homophones in each."""
    figures = api.null(model, family=family, settings=settings, out=out, execution=execution).attrs
    print(to_json(figures) if as_json else text.describe_null(figures))


@app.command(sort_key=5)
def score(
    model: ModelPath,
    /,
    *pronunciation: Annotated[str, Parameter(help='Phones separated by spaces, in quotes: "K AE T".')],
    family: OwnFamily = None,
    file: Annotated[str | None, Parameter(help="A table with a `pronunciation` column, to score instead.")] = None,
    out: TablePath = None,
    settings: Annotated[Decoding, FLAT] = Decoding(),
    execution: Where = Execution(),
    as_json: AsJson = False,
) -> None:
    """Give the surprisal of some words."""
    _show_words(
        api.score(model, pronunciation, family=family, file=file, out=out, settings=settings, execution=execution),
        out,
        as_json,
    )


@app.command(sort_key=6)
def sample(
    model: ModelPath,
    /,
    *,
    family: OwnFamily = None,
    not_in: Annotated[str | None, Parameter(help="A lexicon. Give only words that it lacks, each once.")] = None,
    settings: Annotated[SampleSettings, FLAT] = SampleSettings(),
    out: TablePath = None,
    execution: Where = Execution(),
    as_json: AsJson = False,
) -> None:
    """Draw pseudowords from a model."""
    _show_words(
        api.sample(model, family=family, not_in=not_in, out=out, settings=settings, execution=execution), out, as_json
    )


@app.command(sort_key=7)
def words(
    model: ModelPath,
    /,
    *,
    family: OwnFamily = None,
    settings: Annotated[WordsSettings, FLAT] = WordsSettings(),
    out: TablePath = None,
    execution: Where = Execution(),
    as_json: AsJson = False,
) -> None:
    """List every word of probability at least δ, the likeliest first."""
    _show_words(api.words(model, family=family, out=out, settings=settings, execution=execution), out, as_json)


@app.command(sort_key=8)
def replicate(
    folder: Annotated[str, Parameter(help="A folder that holds the authors' `checkpoint/`.")],
    /,
    *,
    settings: Annotated[ReplicateSettings, FLAT] = ReplicateSettings(),
    execution: Where = Execution(),
    as_json: AsJson = False,
) -> None:
    """Recompute the paper's Table 1 from the authors' checkpoints."""
    table = api.replicate(folder, settings=settings, execution=execution)
    print(to_json(table.to_dict("records")) if as_json else table_one.replication_table(table))


@app.command(sort_key=9)
def report(folder: Stored, /, *, as_json: AsJson = False) -> None:
    """Write the report, its figures and its tables again from stored results."""
    address = api.write_report(folder)
    print(to_json({"report": address}) if as_json else text.printable(address))


@app.command(sort_key=10)
def share(folder: Stored, /, *, settings: Annotated[Sharing, FLAT] = Sharing(), as_json: AsJson = False) -> None:
    """Print expiring links to a study's results on S3, singly and as one zip."""
    shared = api.share(folder, settings=settings)
    print(to_json(vars(shared)) if as_json else text.describe_share(shared))


@app.command(sort_key=11)
def vocab(
    corpus: Annotated[str, Parameter(help="A table of `text` and `label`, or a folder of .txt files for each class.")],
    /,
    *,
    test: Annotated[str | None, Parameter(help="The test texts. By default, a fifth of the corpus.")] = None,
    out: Annotated[str, Parameter(help="The folder or s3:// address for the results.")] = "results",
    settings: Annotated[VocabSettings, FLAT] = VocabSettings(),
    execution: Where = Execution(),
    as_json: AsJson = False,
) -> None:
    """Find what cutting rare words does to a text classifier and its word vectors."""
    _show_study(api.study_vocabulary(corpus, test=test, out=out, settings=settings, execution=execution), out, as_json)


@app.command(sort_key=12)
def neighbours(
    folder: Annotated[str, Parameter(help="The `--out` of `vocab`.")],
    word: Annotated[str, Parameter(help="A word of its vocabulary.")],
    /,
    *,
    settings: Annotated[NeighbourSettings, FLAT] = NeighbourSettings(),
    as_json: AsJson = False,
) -> None:
    """Give a word's nearest words, from a stored vocabulary study."""
    near = api.neighbours(folder, word, settings=settings).to_dict("records")
    print(to_json(near) if as_json else text.list_neighbours(near))


@app.command(sort_key=13)
def check_model(
    family: Annotated[str, Parameter(help="A class of your own, as `package.module:Class`.")],
    lexicon: LexiconName = DEFAULT_LEXICON,
    /,
    *,
    settings: Annotated[Reading, FLAT] = Reading(),
    as_json: AsJson = False,
) -> None:
    """Check that a class of your own obeys the laws of a model."""
    laws = api.check_model(family, lexicon, settings=settings)
    print(to_json({"laws": laws}) if as_json else "\n".join(f"It holds that {law}." for law in laws))


def _show_study(results: Any, out: str, as_json: bool) -> None:
    print(to_json(results.summary.to_dict("records")) if as_json else results)
    print(f"The report is {text.printable(out.rstrip('/'))}/report.html", file=sys.stderr)


def _show_words(table: Any, out: str | None, as_json: bool) -> None:
    if out:
        print(to_json({"words": len(table), "out": out}) if as_json else f"Wrote {len(table):,} words to {out}.")
    else:
        print(to_json(table.to_dict("records")) if as_json else text.list_words(table))
