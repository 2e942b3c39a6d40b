"""The public functions, one for each command.

Each imports what it needs, because torch and pandas take seconds to load and `inspect` needs neither.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from renyi.errors import RenyiError
from renyi.lexicon.built_in import DEFAULT_LEXICON
from renyi.lexicon.files import File
from renyi.lexicon.reading import Origin, read_languages, read_lexicon, read_queries
from renyi.lexicon.settings import Decoding, Reading
from renyi.study.settings import (
    EntropySettings,
    Execution,
    NullSettings,
    ReplicateSettings,
    SampleSettings,
    StudySettings,
    TrainSettings,
    WordsSettings,
    read_study,
)

if TYPE_CHECKING:
    import pandas as pd

    from renyi.study.entropy import Entropy
    from renyi.study.fitting import CrossEntropies
    from renyi.study.inspection import Inspection
    from renyi.study.subject import Subject

Location = str | Path


def run(
    *sources: Origin, out: Location, settings: StudySettings = StudySettings(), execution: Execution = Execution()
) -> pd.DataFrame:
    """The whole study of some lexicons, or of a TOML study file. Stores it in `out`, and returns its summary."""
    from renyi.runtime.crew import hire
    from renyi.runtime.scheduler import execute
    from renyi.runtime.store import open_store
    from renyi.study import homophony
    from renyi.study.lexicons import gather_lexicons
    from renyi.study.results import publish

    if studies := [
        Path(each) for each in sources if isinstance(each, Location) and str(each).lower().endswith(".toml")
    ]:
        if len(sources) > 1:
            raise RenyiError("Give a study file alone, and list the lexicons in it.")
        sources, settings = read_study(studies[0], settings)
    settings = settings.resolved()
    lexicons, audits = gather_lexicons(sources or [DEFAULT_LEXICON], settings)
    cases = homophony.list_cases(lexicons, settings)
    store = open_store(out)
    with hire(execution.workers, execution.device, ray_by_default=True) as crew:
        outcomes = execute(homophony.run_cases(cases, settings, crew), crew, store)
        summary = homophony.summarise(outcomes, settings)
        inputs = {lexicon.name: {"sha256": lexicon.sha256} for lexicon in lexicons}
        description = {"settings": settings.model_dump(), "inputs": inputs}
        files = homophony.audit_files(lexicons, audits) | homophony.result_files(outcomes, summary)
        publish(store, files, "manifest.json", description, crew)
    return summary


def inspect(
    source: Origin = DEFAULT_LEXICON, *, groups: int | None = None, settings: Reading = Reading()
) -> list[Inspection]:
    """The audit of each language in a source: what was read and counted. `groups` lists only that many groups."""
    from renyi.study.inspection import Inspection

    return [Inspection.of(counted, groups) for counted in read_languages(source, settings)]


def train(
    source: Origin = DEFAULT_LEXICON,
    *,
    out: Location,
    settings: TrainSettings = TrainSettings(),
    execution: Execution = Execution(),
) -> CrossEntropies:
    """Fits a model to a lexicon, and saves it as `out`."""
    from renyi.models.splits import split_lexicon
    from renyi.runtime.crew import hire
    from renyi.runtime.scheduler import execute
    from renyi.runtime.store import open_file, write_keeping_old
    from renyi.study.fitting import Method, cross_entropies, fit

    lexicon = read_lexicon(source, settings.only(Reading))
    splits = split_lexicon(lexicon, seed=settings.seed, distinct_forms=settings.protocol == "paper")
    method, (store, name) = Method.choose(settings.model, settings, splits), open_file(out)
    with hire(execution.workers, execution.device) as crew:
        subject = execute(fit(f"{lexicon.name} {settings.model}", splits, method, settings.seed), crew)
        write_keeping_old(store, name, subject.asset.data)
        return execute(cross_entropies(subject, splits), crew)


def entropy(
    model: Location,
    *,
    out: Location | None = None,
    settings: EntropySettings = EntropySettings(),
    execution: Execution = Execution(),
) -> Entropy:
    """A model's Rényi and Shannon entropies. With `out`, the work is stored there and can be resumed."""
    from renyi.runtime.crew import hire
    from renyi.runtime.scheduler import execute
    from renyi.runtime.store import open_store
    from renyi.study.entropy import measure_entropy
    from renyi.study.results import publish_entropy

    subject, store = _read_subject(model), None if out is None else open_store(out)
    with hire(execution.workers, execution.device) as crew:
        result = execute(measure_entropy(subject, settings, crew), crew, store)
        if store:
            inputs = {str(model): {"sha256": subject.asset.sha256}}
            publish_entropy(store, result, {"settings": settings.model_dump(), "inputs": inputs}, crew)
    return result


def null(
    model: Location, *, settings: NullSettings, out: Location | None = None, execution: Execution = Execution()
) -> pd.DataFrame:
    """The `pairs` and `sample_entropy` of each `lexicon` drawn from a model. `attrs` holds their means."""
    from renyi.runtime.crew import hire
    from renyi.runtime.scheduler import execute
    from renyi.study.null import draw_null
    from renyi.study.results import null_table

    subject, save = _read_subject(model), _saver(out)
    with hire(execution.workers, execution.device) as crew:
        distribution = execute(draw_null(subject, settings), crew)
    table = null_table(distribution)
    table.attrs = settings.model_dump() | distribution.figures()
    return save(table)


def score(
    model: Location,
    pronunciations: Sequence[str] = (),
    *,
    file: Location | None = None,
    out: Location | None = None,
    settings: Decoding = Decoding(),
    execution: Execution = Execution(),
) -> pd.DataFrame:
    """The surprisal of some pronunciations, or of those in a table."""
    from renyi.models.forms import Forms
    from renyi.runtime.crew import hire
    from renyi.runtime.scheduler import execute
    from renyi.study.results import words_table
    from renyi.study.words import score

    queries = read_queries(pronunciations, None if file is None else File(Path(file), settings.encoding))
    subject, save = _read_subject(model), _saver(out)
    forms = Forms.encode(queries["pronunciation"], subject.file.phones)
    with hire(execution.workers, execution.device) as crew:
        return save(words_table(queries, execute(score(subject, forms), crew)))


def sample(
    model: Location,
    *,
    out: Location | None = None,
    settings: SampleSettings = SampleSettings(),
    execution: Execution = Execution(),
) -> pd.DataFrame:
    """Pseudowords, drawn independently from a model."""
    from renyi.runtime.crew import hire
    from renyi.runtime.scheduler import execute
    from renyi.study.results import words_table
    from renyi.study.words import sample

    subject, save = _read_subject(model), _saver(out)
    with hire(execution.workers, execution.device) as crew:
        forms, bits = execute(sample(subject, settings.count, settings.seed), crew)
    return save(words_table({"pronunciation": forms.decode(subject.file.phones)}, bits))


def words(
    model: Location,
    *,
    out: Location | None = None,
    settings: WordsSettings = WordsSettings(),
    execution: Execution = Execution(),
) -> pd.DataFrame:
    """Wδ: every word of probability at least δ, the likeliest first."""
    from renyi.runtime.crew import hire
    from renyi.runtime.scheduler import execute
    from renyi.study.enumerating import likeliest_words
    from renyi.study.results import words_table

    subject, save = _read_subject(model), _saver(out)
    with hire(execution.workers, execution.device) as crew:
        forms, bits = execute(likeliest_words(subject, settings.delta, crew), crew)
    return save(words_table({"pronunciation": forms.decode(subject.file.phones)}, bits))


def replicate(
    folder: Location, *, settings: ReplicateSettings = ReplicateSettings(), execution: Execution = Execution()
) -> pd.DataFrame:
    """The paper's Table 1, recomputed from the authors' checkpoints, with the published figures beside ours."""
    from renyi.runtime.crew import hire
    from renyi.runtime.scheduler import execute
    from renyi.study.replication import find_checkpoints, replicate

    checkpoints = find_checkpoints(Path(folder))
    with hire(execution.workers, execution.device) as crew:
        return execute(replicate(checkpoints, settings, crew), crew)


def _read_subject(path: Location) -> Subject:
    from renyi.models.loading import read_model
    from renyi.study.subject import Subject

    file = read_model(Path(path))
    return Subject(file.kind, file)


def _saver(out: Location | None) -> Callable[[pd.DataFrame], pd.DataFrame]:
    """Checks `out` before the work, and returns what saves the table there afterwards."""
    from renyi.runtime.store import open_file, write_keeping_old
    from renyi.study.results import to_parquet

    if out is None:
        return lambda table: table
    if Path(out).suffix.lower() in {".csv", ".tsv", ".txt", ".xlsx", ".json"}:
        raise RenyiError(f"--out writes Parquet, so name it {Path(out).with_suffix('.parquet')}.")
    store, name = open_file(out)

    def save(table: pd.DataFrame) -> pd.DataFrame:
        write_keeping_old(store, name, to_parquet(table))
        return table

    return save
