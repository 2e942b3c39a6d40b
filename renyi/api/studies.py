"""From lexicons to findings."""

from __future__ import annotations

from typing import TYPE_CHECKING

from renyi.lexicon.built_in import DEFAULT_LEXICON
from renyi.lexicon.reading import Origin, read_languages
from renyi.lexicon.settings import Reading
from renyi.runtime.inputs import local
from renyi.runtime.settings import Execution
from renyi.runtime.store import Address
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
    from renyi.api.running import execute_in
    from renyi.report.results import Results
    from renyi.study.cases import list_cases
    from renyi.study.homophony import run_cases
    from renyi.study.lexicons import gather_lexicons
    from renyi.study.results import study_files

    requests, settings = understand(sources, settings)
    lexicons = gather_lexicons(requests, settings)
    cases = list_cases(lexicons, settings)
    done = execute_in(out, lambda crew: run_cases(cases, crew), execution, ray_by_default=True)
    inputs = {each.lexicon.name: each.lexicon.sha256 for each in lexicons}
    return done.publish_study(Results, study_files(lexicons, cases, done.result), settings, inputs)


def estimate(
    *sources: Origin, out: Address, settings: StudySettings = StudySettings(), execution: Execution = Execution()
) -> pd.DataFrame:
    """What `run` would cost. The models are fitted and piloted, and `run` with the same `out` reuses that work."""
    from renyi.api.running import execute_in
    from renyi.study.cases import list_cases
    from renyi.study.homophony import estimate_cases
    from renyi.study.lexicons import gather_lexicons

    requests, settings = understand(sources, settings)
    cases = list_cases(gather_lexicons(requests, settings), settings)
    return execute_in(out, lambda crew: estimate_cases(cases, crew), execution, ray_by_default=True).result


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
    from renyi.api.running import execute_unstored
    from renyi.study.replication import find_checkpoints, replicate

    with local(folder) as path:
        checkpoints = find_checkpoints(path)
    return execute_unstored(lambda crew: replicate(checkpoints, settings, crew), execution)
