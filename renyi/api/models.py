"""Fitting one model, and asking things of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from renyi.errors import RenyiError
from renyi.lexicon.built_in import DEFAULT_LEXICON
from renyi.lexicon.files import File
from renyi.lexicon.reading import Origin, read_lexicon, read_queries
from renyi.lexicon.settings import Decoding
from renyi.runtime.inputs import local
from renyi.runtime.settings import Execution
from renyi.runtime.store import Address, Store, open_file, open_store, write_keeping_old
from renyi.study.inputs import at_hand
from renyi.study.settings import EntropySettings, NullSettings, SampleSettings, TrainSettings, WordsSettings

if TYPE_CHECKING:
    import pandas as pd

    from renyi.runtime.crew import Crew
    from renyi.runtime.shard import Plan
    from renyi.study.entropy import Entropy
    from renyi.study.enumerating import Estimate
    from renyi.study.fitting import CrossEntropies
    from renyi.study.subject import Subject


def train(
    source: Origin = DEFAULT_LEXICON,
    *,
    out: Address,
    settings: TrainSettings = TrainSettings(),
    execution: Execution = Execution(),
) -> CrossEntropies:
    """Fits a model to a lexicon, and saves it as `out`."""
    from renyi.models.splits import split_lexicon
    from renyi.study.fitting import Method, cross_entropies, fit

    with at_hand(source, settings) as found:
        lexicon = read_lexicon(*found)
    splits = split_lexicon(lexicon, seed=settings.seed, distinct_forms=settings.protocol == "paper")
    method, (store, name) = Method.choose(settings.model, settings, splits), open_file(out)

    def plan(_: Crew) -> Plan[CrossEntropies]:
        fitted = yield from fit(f"{lexicon.name} {settings.model}", splits, method, settings.seed)
        write_keeping_old(store, name, fitted.subject.asset.data)
        return (yield from cross_entropies(fitted.subject, splits))

    return _compute(plan, execution)


def entropy(
    model: Address,
    *,
    out: Address | None = None,
    settings: EntropySettings = EntropySettings(),
    execution: Execution = Execution(),
) -> Entropy:
    """A model's Rényi and Shannon entropies. With `out`, the work is stored there and can be resumed."""
    from renyi.study.entropy import measure_entropy

    subject, store = _read_subject(model), None if out is None else open_store(out)

    def plan(crew: Crew) -> Plan[Entropy]:
        result = yield from measure_entropy(subject, settings, crew)
        if store:
            from renyi.runtime.runs import publish
            from renyi.study.results import entropy_files

            description = {"settings": settings.model_dump(), "inputs": {str(model): {"sha256": subject.asset.sha256}}}
            publish(store, entropy_files(result), description, crew.hardware, "entropy-manifest.json")
        return result

    return _compute(plan, execution, store)


def estimate_entropy(
    model: Address,
    *,
    out: Address | None = None,
    settings: EntropySettings = EntropySettings(),
    execution: Execution = Execution(),
) -> Estimate:
    """What the enumeration behind `entropy` would cost, from a short pilot."""
    from renyi.study.entropy import estimate_enumeration

    subject, store = _read_subject(model), None if out is None else open_store(out)
    return _compute(lambda crew: estimate_enumeration(subject, settings, crew), execution, store)


def null(
    model: Address, *, settings: NullSettings, out: Address | None = None, execution: Execution = Execution()
) -> pd.DataFrame:
    """The `pairs` and `sample_entropy` of each `lexicon` drawn from a model. `attrs` holds their means."""
    from renyi.study.null import draw_null
    from renyi.study.results import null_table

    subject, save = _read_subject(model), _saver(out)
    distribution = _compute(lambda _: draw_null(subject, settings), execution)
    table = null_table(distribution)
    table.attrs = settings.model_dump() | distribution.figures()
    return save(table)


def score(
    model: Address,
    pronunciations: Sequence[str] = (),
    *,
    file: Address | None = None,
    out: Address | None = None,
    settings: Decoding = Decoding(),
    execution: Execution = Execution(),
) -> pd.DataFrame:
    """The surprisal of some pronunciations (a list, or a DataFrame's column), or of those in a table."""
    from renyi.models.forms import Forms
    from renyi.study.results import words_table
    from renyi.study.words import score

    listed = [pronunciations] if isinstance(pronunciations, str) else list(pronunciations)
    with nullcontext() if file is None else local(file) as path:
        queries = read_queries(listed, File(path, settings.encoding) if path else None)
    subject, save = _read_subject(model), _saver(out)
    forms = Forms.encode(queries["pronunciation"], subject.file.phones)
    return save(words_table(queries, _compute(lambda _: score(subject, forms), execution)))


def sample(
    model: Address,
    *,
    not_in: Origin | None = None,
    out: Address | None = None,
    settings: SampleSettings = SampleSettings(),
    execution: Execution = Execution(),
) -> pd.DataFrame:
    """Pseudowords, drawn independently from a model. With `not_in`, they are distinct, and none is in that lexicon."""
    from renyi.study.results import words_table
    from renyi.study.words import pseudowords

    subject, save, taken = _read_subject(model), _saver(out), None
    if not_in is not None:
        with at_hand(not_in, settings) as found:
            taken = set(read_lexicon(*found).forms)
    drawn, bits = _compute(lambda _: pseudowords(subject, settings, taken), execution)
    return save(words_table({"pronunciation": drawn}, bits))


def words(
    model: Address,
    *,
    out: Address | None = None,
    settings: WordsSettings = WordsSettings(),
    execution: Execution = Execution(),
) -> pd.DataFrame:
    """Wδ: every word of probability at least δ, the likeliest first."""
    from renyi.study.enumerating import likeliest_words
    from renyi.study.results import words_table

    subject, save = _read_subject(model), _saver(out)
    forms, bits = _compute(lambda crew: likeliest_words(subject, settings.delta, crew), execution)
    return save(words_table({"pronunciation": forms.decode(subject.file.phones)}, bits))


def _compute[T](plan: Callable[[Crew], Plan[T]], execution: Execution, store: Store | None = None) -> T:
    from renyi.runtime.crew import hire
    from renyi.runtime.scheduler import execute

    with hire(execution) as crew:
        return execute(plan(crew), crew, store)


def _read_subject(address: Address) -> Subject:
    from renyi.models.loading import read_model
    from renyi.study.subject import Subject

    with local(address) as path:
        file = read_model(path)
    return Subject(file.kind, file)


def _saver(out: Address | None) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """Checks `out` before the work, and returns what saves the table there afterwards."""
    from renyi.runtime.runs import to_parquet

    if out is None:
        return lambda table: table
    if (suffix := Path(out).suffix).lower() in {".csv", ".tsv", ".txt", ".xlsx", ".json"}:
        raise RenyiError(f"--out writes Parquet, so name it {str(out).removesuffix(suffix)}.parquet.")
    store, name = open_file(out)

    def save(table: pd.DataFrame) -> pd.DataFrame:
        write_keeping_old(store, name, to_parquet(table))
        return table

    return save
