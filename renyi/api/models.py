"""Fitting one model, and asking things of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from renyi.errors import RenyiError
from renyi.lexicon.built_in import DEFAULT_LEXICON
from renyi.lexicon.files import File
from renyi.lexicon.reading import Origin, read_lexicon, read_queries
from renyi.lexicon.settings import Decoding, Reading
from renyi.runtime.inputs import local
from renyi.runtime.settings import Execution
from renyi.runtime.store import Address, open_file, write_keeping_old
from renyi.study.inputs import at_hand
from renyi.study.settings import EntropySettings, NullSettings, SampleSettings, TrainSettings, WordsSettings

if TYPE_CHECKING:
    import pandas as pd

    from renyi.runtime.crew import Crew
    from renyi.runtime.plans import Plan
    from renyi.study.enumerating import Estimate
    from renyi.study.steps.entropy import Entropy
    from renyi.study.steps.fit import CrossEntropies
    from renyi.study.trained import TrainedModel

type OwnFamily = str | type | None
"""The class that fitted a model file, or its address as `package.module:Class`, if it is not built in."""


def train(
    source: Origin = DEFAULT_LEXICON,
    *,
    out: Address,
    settings: TrainSettings = TrainSettings(),
    execution: Execution = Execution(),
) -> CrossEntropies:
    """Fits a model to a lexicon, and saves it as `out`."""
    from renyi.models.family import Method
    from renyi.models.splits import split_lexicon
    from renyi.study.steps import fit

    with at_hand(source, settings) as found:
        lexicon = read_lexicon(*found)
    splits = split_lexicon(lexicon, seed=settings.seed, distinct_forms=settings.protocol == "paper")
    method, (store, name) = Method.choose(settings.model, settings, splits), open_file(out)

    def plan(_: Crew) -> Plan[CrossEntropies]:
        trained = yield from fit.train(f"{lexicon.name} {method.family.name}", splits, method, settings.seed)
        write_keeping_old(store, name, trained.model.asset.data)
        return (yield from fit.cross_entropies(trained.model, splits))

    return _compute(plan, execution)


def check_model(family: str | type, source: Origin = DEFAULT_LEXICON, *, settings: Reading = Reading()) -> list[str]:
    """Fits a class of models to a part of a lexicon, and returns the laws that it obeys. One that fails is raised."""
    from renyi.study.checking import check_family

    with at_hand(source, settings) as found:
        return check_family(family, read_lexicon(*found))


def entropy(
    model: Address,
    *,
    family: OwnFamily = None,
    out: Address | None = None,
    settings: EntropySettings = EntropySettings(),
    execution: Execution = Execution(),
) -> Entropy:
    """A model's Rényi and Shannon entropies. With `out`, the work is stored there and can be resumed."""
    from renyi.api.running import execute_in
    from renyi.study.steps.entropy import measure_entropy

    trained = _read_model(model, family)
    plan = partial(measure_entropy, trained, settings)
    if out is None:
        return _compute(plan, execution)
    done = execute_in(out, plan, execution)
    done.publish(done.result.files(), settings, {str(model): trained.asset.sha256}, "entropy-manifest.json")
    return done.result


def estimate_entropy(
    model: Address,
    *,
    family: OwnFamily = None,
    out: Address | None = None,
    settings: EntropySettings = EntropySettings(),
    execution: Execution = Execution(),
) -> Estimate:
    """What the enumeration behind `entropy` would cost, from a short pilot."""
    from renyi.api.running import execute_in
    from renyi.study.steps.entropy import estimate_enumeration

    plan = partial(estimate_enumeration, _read_model(model, family), settings)
    return _compute(plan, execution) if out is None else execute_in(out, plan, execution).result


def null(
    model: Address,
    *,
    settings: NullSettings,
    family: OwnFamily = None,
    out: Address | None = None,
    execution: Execution = Execution(),
) -> pd.DataFrame:
    """The `pairs` and `sample_entropy` of each `lexicon` drawn from a model. `attrs` holds their means."""
    from renyi.study.steps.null import draw_null, null_table

    trained, save = _read_model(model, family), _saver(out)
    distribution = _compute(lambda _: draw_null(trained, settings), execution)
    table = null_table(distribution, numbered_by="lexicon")
    table.attrs = settings.model_dump() | distribution.figures()
    return save(table)


def score(
    model: Address,
    pronunciations: Sequence[str] = (),
    *,
    family: OwnFamily = None,
    file: Address | None = None,
    out: Address | None = None,
    settings: Decoding = Decoding(),
    execution: Execution = Execution(),
) -> pd.DataFrame:
    """The surprisal of some pronunciations (a list, or a DataFrame's column), or of those in a table."""
    from renyi.models.forms import Forms
    from renyi.study.words import score, words_table

    listed = [pronunciations] if isinstance(pronunciations, str) else list(pronunciations)
    with nullcontext() if file is None else local(file) as path:
        queries = read_queries(listed, File(path, settings.encoding) if path else None)
    trained, save = _read_model(model, family), _saver(out)
    forms = Forms.encode(queries["pronunciation"], trained.file.phones)
    return save(words_table(queries, _compute(lambda _: score(trained, forms), execution)))


def sample(
    model: Address,
    *,
    family: OwnFamily = None,
    not_in: Origin | None = None,
    out: Address | None = None,
    settings: SampleSettings = SampleSettings(),
    execution: Execution = Execution(),
) -> pd.DataFrame:
    """Pseudowords, drawn independently from a model. With `not_in`, they are distinct, and none is in that lexicon."""
    from renyi.study.words import pseudowords, words_table

    trained, save, taken = _read_model(model, family), _saver(out), None
    if not_in is not None:
        with at_hand(not_in, settings) as found:
            taken = set(read_lexicon(*found).forms)
    drawn, bits = _compute(lambda _: pseudowords(trained, settings, taken), execution)
    return save(words_table({"pronunciation": drawn}, bits))


def words(
    model: Address,
    *,
    family: OwnFamily = None,
    out: Address | None = None,
    settings: WordsSettings = WordsSettings(),
    execution: Execution = Execution(),
) -> pd.DataFrame:
    """Wδ: every word of probability at least δ, the likeliest first."""
    from renyi.study.enumerating import likeliest_words
    from renyi.study.words import words_table

    trained, save = _read_model(model, family), _saver(out)
    forms, bits = _compute(lambda crew: likeliest_words(trained, settings.delta, crew), execution)
    return save(words_table({"pronunciation": forms.decode(trained.file.phones)}, bits))


def _compute[T](plan: Callable[[Crew], Plan[T]], execution: Execution) -> T:
    from renyi.api.running import execute_unstored

    return execute_unstored(plan, execution)


def _read_model(address: Address, family: OwnFamily) -> TrainedModel:
    from renyi.study.trained import TrainedModel

    with local(address) as path:
        return TrainedModel.read(path, family)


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
