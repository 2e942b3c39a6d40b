"""From lexicons to findings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from renyi.lexicon.built_in import DEFAULT_LEXICON
from renyi.lexicon.reading import Origin, read_languages
from renyi.lexicon.settings import Reading
from renyi.runtime.inputs import local
from renyi.runtime.settings import Execution
from renyi.runtime.store import Address, open_store
from renyi.study.inputs import at_hand
from renyi.study.settings import ReplicateSettings, StudySettings
from renyi.study.study_file import understand

if TYPE_CHECKING:
    import pandas as pd

    from renyi.report.results import Results
    from renyi.study.inspection import Inspection


def run(
    *sources: Origin, out: Address, settings: StudySettings = StudySettings(), execution: Execution = Execution()
) -> Results:
    """The whole study of some lexicons, or of a TOML study file. It is stored in `out`, with its report."""
    from renyi.report.results import Results
    from renyi.runtime.crew import hire
    from renyi.runtime.runs import publish
    from renyi.runtime.scheduler import execute
    from renyi.study.homophony import list_cases, run_cases
    from renyi.study.lexicons import gather_lexicons
    from renyi.study.results import study_files

    requests, settings = understand(sources, settings)
    studied = gather_lexicons(requests, settings)
    cases, store = list_cases(studied, settings), open_store(out)
    with hire(execution, ray_by_default=True) as crew:
        outcomes = execute(run_cases(cases, crew), crew, store)
    inputs = {each.lexicon.name: {"sha256": each.lexicon.sha256} for each in studied}
    description = {"study": Results.STUDY, "settings": settings.model_dump(), "inputs": inputs}
    stored = publish(store, study_files(studied, outcomes), description, crew.hardware)
    results = Results.read(stored)
    stored.add(results.report(words=True))
    return results


def estimate(
    *sources: Origin, out: Address, settings: StudySettings = StudySettings(), execution: Execution = Execution()
) -> pd.DataFrame:
    """What `run` would cost. The models are fitted and piloted, and `run` with the same `out` reuses that work."""
    from renyi.runtime.crew import hire
    from renyi.runtime.scheduler import execute
    from renyi.study.homophony import estimate_cases, list_cases
    from renyi.study.lexicons import gather_lexicons

    requests, settings = understand(sources, settings)
    cases, store = list_cases(gather_lexicons(requests, settings), settings), open_store(out)
    with hire(execution, ray_by_default=True) as crew:
        return execute(estimate_cases(cases, crew), crew, store)


def inspect(
    source: Origin = DEFAULT_LEXICON, *, groups: int | None = None, settings: Reading = Reading()
) -> list[Inspection]:
    """The audit of each language in a source: what was read and counted. `groups` lists only that many groups."""
    from renyi.study.inspection import Inspection

    with at_hand(source, settings) as found:
        return [Inspection.of(counted, groups) for counted in read_languages(*found)]


def replicate(
    folder: Address, *, settings: ReplicateSettings = ReplicateSettings(), execution: Execution = Execution()
) -> pd.DataFrame:
    """The paper's Table 1, recomputed from the authors' checkpoints, with the published figures beside ours."""
    from renyi.runtime.crew import hire
    from renyi.runtime.scheduler import execute
    from renyi.study.replication import find_checkpoints, replicate

    with local(folder) as path:
        checkpoints = find_checkpoints(path)
    with hire(execution) as crew:
        return execute(replicate(checkpoints, settings, crew), crew)
