"""The whole study: every lexicon, with every model and seed."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from renyi.errors import RenyiError
from renyi.lexicon.entries import Lexicon
from renyi.lexicon.sources import read_lexicon
from renyi.models.settings import ModelKind
from renyi.models.splits import Splits, split_lexicon
from renyi.runtime.crew import Crew
from renyi.runtime.shard import Plan
from renyi.study.analysis import Analysis, analyse
from renyi.study.fitting import Method, fit
from renyi.study.inspection import Inspection
from renyi.study.results import ladder_table, null_table, to_parquet
from renyi.study.settings import MAX_WORDS, Accuracy, EntropySettings, NullSettings, StudySettings

NO_VERDICT = (
    "No verdict: the test against a fixed model ignores that the model was fitted to this lexicon, "
    "and rejects even lexicons that were drawn at random."
)


@dataclass(frozen=True)
class Case:
    lexicon: Lexicon
    model: ModelKind
    seed: int
    splits: Splits

    @property
    def identity(self) -> dict[str, Any]:
        return {"lexicon": self.lexicon.name, "model": self.model, "seed": self.seed}


def read_lexicons(sources: Sequence[str | Path], encoding: str) -> list[Lexicon]:
    """Files of the same name in different folders go by their whole paths."""
    lexicons = [read_lexicon(source, encoding=encoding) for source in sources]
    uses = Counter(_file_name(lexicon.name) for lexicon in lexicons)
    lexicons = [
        replace(lexicon, name=str(source)) if uses[_file_name(lexicon.name)] > 1 else lexicon
        for lexicon, source in zip(lexicons, sources, strict=True)
    ]
    name, count = Counter(_file_name(lexicon.name) for lexicon in lexicons).most_common(1)[0]
    if count > 1:
        raise RenyiError(f"Two lexicons would both be stored as {name}. Give each once, under its own name.")
    return lexicons


def list_cases(lexicons: Sequence[Lexicon], settings: StudySettings) -> list[Case]:
    cases = []
    for lexicon, seed in itertools.product(lexicons, settings.seed):
        if len(lexicon) > MAX_WORDS:
            raise RenyiError(f"{lexicon.name} has {len(lexicon):,} entries, and the limit is {MAX_WORDS:,}.")
        splits = split_lexicon(lexicon, seed=seed, distinct_forms=settings.protocol == "paper")
        cases += [Case(lexicon, model, seed, splits) for model in settings.model]
    return cases


def run_cases(cases: Sequence[Case], settings: StudySettings, crew: Crew) -> Plan[list[Analysis]]:
    return (yield [_run_case(case, settings, crew) for case in cases])


def _run_case(case: Case, settings: StudySettings, crew: Crew) -> Plan[Analysis]:
    name = f"{case.lexicon.name} {case.model}" + (f" seed {case.seed}" if len(settings.seed) > 1 else "")
    subject = yield from fit(name, case.splits, Method.choose(case.model, settings, case.splits), case.seed)
    entropy = EntropySettings(seed=case.seed, **settings.only(Accuracy).model_dump())
    null = NullSettings(seed=case.seed, size=len(case.lexicon), lexicons=settings.null_lexicons)
    return (yield from analyse(subject, case.splits, entropy, null, crew))


def summarise(cases: Sequence[Case], analyses: Sequence[Analysis], settings: StudySettings) -> pd.DataFrame:
    rows = [
        case.identity
        | {"protocol": settings.protocol, "entry_definition": case.lexicon.entry_definition}
        | Inspection.of(case.lexicon).counts()
        | analysis.figures(case.lexicon.pairs, paper=settings.protocol == "paper")
        | dict.fromkeys(("effect_bits", "effect_se", "p_calibrated", "p_adjusted"), math.nan)
        | {"verdict": None, "verdict_note": NO_VERDICT, "model_file": _model_file(case)}
        for case, analysis in zip(cases, analyses, strict=True)
    ]
    return pd.DataFrame(rows).astype({"verdict": "string", "paper_rejects": "boolean"})


def result_files(cases: Sequence[Case], analyses: Sequence[Analysis], summary: pd.DataFrame) -> dict[str, bytes]:
    files, nulls, ladders = {}, [], []
    for case, analysis in zip(cases, analyses, strict=True):
        files[_model_file(case)] = analysis.subject.asset.data
        nulls.append(null_table(analysis.null).rename(columns={"lexicon": "draw"}).assign(**case.identity))
        ladders.append(ladder_table(analysis.entropy).assign(**case.identity))
    return files | {
        "null.parquet": to_parquet(pd.concat(nulls, ignore_index=True)),
        "ladder.parquet": to_parquet(pd.concat(ladders, ignore_index=True)),
        "summary.parquet": to_parquet(summary),
    }


def _model_file(case: Case) -> str:
    return f"models/{_file_name(case.lexicon.name)}-{case.model}-{case.seed}.safetensors"


def _file_name(name: str) -> str:
    return re.sub(r'[\x00-\x20./\\:*?"<>|]+', "_", name).strip("_").casefold()[-60:]
