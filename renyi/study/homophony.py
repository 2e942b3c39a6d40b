"""The whole study: every lexicon, with every model and seed."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from renyi.lexicon.entries import Lexicon
from renyi.measure.calibrated import Effect
from renyi.models.splits import Splits, split_lexicon
from renyi.runtime.crew import Crew
from renyi.runtime.shard import Plan
from renyi.serialising import to_json
from renyi.study.analysis import Analysis, analyse
from renyi.study.fitting import Method, fit
from renyi.study.inspection import Inspection, counts
from renyi.study.lexicons import file_name
from renyi.study.refitting import Refits, refit
from renyi.study.results import FORMAT_VERSION, entries_table, ladder_table, null_table, refits_table, to_parquet
from renyi.study.settings import Accuracy, EntropySettings, NullSettings, StudySettings
from renyi.study.verdicts import Evidence, judge, needs_refits, objection


@dataclass(frozen=True)
class Case:
    lexicon: Lexicon
    method: Method
    seed: int
    splits: Splits

    @property
    def identity(self) -> dict[str, Any]:
        return {"lexicon": self.lexicon.name, "model": self.method.kind, "seed": self.seed}


class Outcome(NamedTuple):
    case: Case
    analysis: Analysis
    refits: Refits | None


def list_cases(lexicons: Sequence[Lexicon], settings: StudySettings) -> list[Case]:
    cases = []
    for lexicon, seed in itertools.product(lexicons, settings.seed):
        splits = split_lexicon(lexicon, seed=seed, distinct_forms=settings.protocol == "paper")
        cases += [Case(lexicon, Method.choose(kind, settings, splits), seed, splits) for kind in settings.model]
    return cases


def run_cases(cases: Sequence[Case], settings: StudySettings, crew: Crew) -> Plan[list[Outcome]]:
    return (yield [_run_case(case, settings, crew) for case in cases])


def _run_case(case: Case, settings: StudySettings, crew: Crew) -> Plan[Outcome]:
    name = f"{case.lexicon.name} {case.method.kind}" + (f" seed {case.seed}" if len(settings.seed) > 1 else "")
    subject = yield from fit(name, case.splits, case.method, case.seed)
    entropy = EntropySettings(seed=case.seed, **settings.only(Accuracy).model_dump())
    null = NullSettings(seed=case.seed, size=len(case.lexicon), lexicons=settings.null_lexicons)
    # The analysis goes first, so that a δ which would take days is refused before the refits are spent.
    analysis = yield from analyse(subject, case.splits, entropy, null, crew)
    if not needs_refits(case.method, settings):
        return Outcome(case, analysis, None)
    return Outcome(case, analysis, (yield from refit(subject, case.splits, case.method, case.seed, settings.refits)))


def summarise(outcomes: Sequence[Outcome], settings: StudySettings) -> pd.DataFrame:
    evidence = [
        Evidence(
            case.lexicon,
            (case.method.kind, case.seed),
            refits and Effect.against(*refits, len(case.lexicon)),
            objection(case.lexicon, case.method, case.splits, settings),
        )
        for case, _, refits in outcomes
    ]
    rows = [
        case.identity
        | {"protocol": settings.protocol, "entry_definition": case.lexicon.entry_definition}
        | counts(case.lexicon)
        | {"rows_dropped": case.lexicon.drops.counts.total()}
        | analysis.figures(case.lexicon.pairs, paper=settings.protocol == "paper")
        | verdict
        | {"model_file": _model_file(case)}
        for (case, analysis, _), verdict in zip(outcomes, judge(evidence), strict=True)
    ]
    return pd.DataFrame(rows).astype({"verdict": "string", "paper_rejects": "boolean"})


def result_files(outcomes: Sequence[Outcome], summary: pd.DataFrame) -> dict[str, bytes]:
    files, tables = {}, defaultdict(list)
    for case, analysis, refits in outcomes:
        files[_model_file(case)] = analysis.subject.asset.data
        draws = null_table(analysis.null).rename(columns={"lexicon": "draw"})
        for name, table in (
            ("null", draws),
            ("ladder", ladder_table(analysis.entropy)),
            ("refits", refits_table(refits)),
        ):
            tables[name].append(table.assign(**case.identity))
    files |= {f"{name}.parquet": to_parquet(pd.concat(parts, ignore_index=True)) for name, parts in tables.items()}
    return files | {"summary.parquet": to_parquet(summary)}


def audit_files(lexicons: Sequence[Lexicon], audits: Sequence[Inspection]) -> dict[str, bytes]:
    entries = pd.concat([entries_table(lexicon) for lexicon in lexicons], ignore_index=True)
    audit = {"format_version": FORMAT_VERSION, "lexicons": [vars(found) for found in audits]}
    return {"entries.parquet": to_parquet(entries), "audit.json": to_json(audit).encode()}


def _model_file(case: Case) -> str:
    return f"models/{file_name(case.lexicon.name)}-{case.method.kind}-{case.seed}.safetensors"
