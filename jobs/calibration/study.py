"""The calibration study: draws lexicons from known truths, and puts them through the test blind.

    python -m jobs.calibration jobs/calibration/check.toml --paper PATH --out DIR
    python -m jobs.calibration.report DIR

Every verdict is the shipped step's. Its fits are stored, so a change to the margins is judged without fitting again.
"""

import itertools
import tomllib
import zlib
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

import cyclopts
import numpy as np
import pandas as pd

from jobs.calibration import truths
from renyi.api.running import execute_in
from renyi.lexicon.entries import Lexicon
from renyi.runtime.plans import Plan, compute, each
from renyi.runtime.runs import to_parquet
from renyi.runtime.settings import Execution
from renyi.runtime.shard import Arrays, Context, Shard
from renyi.runtime.store import write_keeping_old
from renyi.settings import Settings
from renyi.streams import Stream
from renyi.study.cases import Case, list_cases
from renyi.study.lexicons import AuditedLexicon
from renyi.study.settings import StudySettings
from renyi.study.steps import fit, null, questions, verdict
from renyi.study.steps.result import Columns


class Part(Settings):
    """`lexicons` lexicons for each truth, size and planted effect."""

    truths: tuple[str, ...]
    sizes: tuple[int, ...]
    lexicons: int
    seed: int
    refits: int = 1
    """With one, the refits of a setting are pooled. With more, each lexicon gets the whole test."""
    refusal: tuple[float, ...] = (0,)
    reuse: tuple[float, ...] = (0,)
    reused: float = 1
    """The share of the entries, the likeliest, from which copies are made."""
    questions: bool = False
    """Whether to ask the other questions too. They need several refits."""
    paper_models: tuple[str, ...] = ()
    """The models with which to run the paper's test as well."""


@dataclass(frozen=True)
class Setting:
    truth: str
    entries: int
    refusal: float
    reuse: float


@dataclass(frozen=True)
class _Tested:
    verdict: verdict.Verdict
    others: Columns


def run_part(part: Part, paper: Path | None) -> Plan[pd.DataFrame]:
    grid = itertools.starmap(Setting, itertools.product(part.truths, part.sizes, part.refusal, part.reuse))
    return pd.concat((yield from each(_run_setting(part, paper, setting) for setting in grid)), ignore_index=True)


def _run_setting(part: Part, paper: Path | None, setting: Setting) -> Plan[pd.DataFrame]:
    tested = yield from each(_test_lexicon(part, paper, setting, index) for index in range(part.lexicons))
    pooled = [refit for one in tested for refit in one.verdict.refits]
    rows = []
    for one in tested:
        judged = replace(one.verdict, refits=pooled) if part.refits == 1 else one.verdict
        rows.append(vars(setting) | {"pairs": judged.case.lexicon.pairs} | judged.columns() | one.others)
    return pd.DataFrame(rows)


def _test_lexicon(part: Part, paper: Path | None, setting: Setting, index: int) -> Plan[_Tested]:
    name = (
        f"{setting.truth} {setting.entries} refusal={setting.refusal:g} reuse={setting.reuse:g} "
        f"seed={part.seed} #{index}"
    )
    seed = zlib.crc32(name.encode())
    work = partial(_draw, setting=setting, paper=str(paper.resolve()) if paper else None, reused=part.reused, seed=seed)
    [drawn] = yield from compute(f"{name}: drawing", [Shard(work)])
    forms = tuple(drawn["text"].tobytes().decode().split("\n"))
    lexicons = [AuditedLexicon(Lexicon(name, forms, forms, "a draw"))]

    settings = StudySettings(model=("lstm",), seed=(seed,), draws=8 if part.questions else 0)
    [case] = list_cases(lexicons, settings.model_copy(update={"refits": part.refits}))
    model = (yield from fit.train(name, case.splits, case.method, seed)).model
    judged = yield from verdict.run(case, model)
    others: Columns = {}
    if part.paper_models:
        papers = list_cases(lexicons, StudySettings(model=part.paper_models, seed=(seed,), protocol="paper"))
        rejections = yield from each(map(_papers_test, papers))
        others |= {f"paper_{case.model}": rejects for case, rejects in zip(papers, rejections, strict=True)}
    if (answers := (yield from questions.run(case, model, judged.refits)).table) is not None:
        others |= {f"p_{row.statistic}": row.p_adjusted for row in answers[answers["at"].isna()].itertuples()}
    return _Tested(judged, others)


def _papers_test(case: Case) -> Plan[float]:
    model = (yield from fit.train(case.name, case.splits, case.method, case.seed)).model
    return float(bool((yield from null.run(case, model)).columns()["paper_rejects"]))


def _draw(_: Context[None], setting: Setting, paper: str | None, reused: float, seed: int) -> Arrays:
    source, rng = (
        truths.find_truth(setting.truth, Path(paper) if paper else None),
        Stream.CALIBRATION.rng(seed),
    )
    forms = truths.plant(source, setting.entries, rng, refusal=setting.refusal, reuse=setting.reuse, reused=reused)
    return {"text": np.frombuffer("\n".join(forms).encode(), np.uint8)}


def main(
    study: Path,
    *,
    out: str,
    paper: Path | None = None,
    only: tuple[str, ...] = (),
    execution: Annotated[Execution, cyclopts.Parameter(name="*")] = Execution(),
) -> None:
    """Run the parts of a calibration study, and write each as a Parquet file.

    Parameters
    ----------
    paper
        A folder that holds the authors' checkpoints.
    only
        The parts to run, if not all.
    """
    parts = {name: Part(**keys) for name, keys in tomllib.loads(study.read_text(encoding="utf-8")).items()}
    for name in only or parts:
        done = execute_in(out, lambda _, name=name: run_part(parts[name], paper), execution, ray_by_default=True)  # type: ignore[misc]
        write_keeping_old(done.store, f"{name}.parquet", to_parquet(done.result))
