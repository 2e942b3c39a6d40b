"""The calibration study: draws lexicons from known truths, and puts them through the shipped verdict step, blind.

    python -m jobs.calibration jobs/calibration/check.toml --data FOLDER --out DIR
    python -m jobs.calibration.report DIR

Its fits are stored, so it resumes, and a change to the margins is judged without fitting again.
"""

import itertools
import json
import math
import tempfile
import tomllib
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import cyclopts
import numpy as np
import pandas as pd

from jobs.calibration.lexicons import Setting, Source, seed_of
from renyi.api.running import execute_in
from renyi.api.studies import run
from renyi.lexicon.entries import Lexicon
from renyi.runtime.crew import Crew
from renyi.runtime.plans import Plan, Task, compute, each, together
from renyi.runtime.runs import to_parquet
from renyi.runtime.settings import Execution
from renyi.runtime.shard import Arrays, Context, Shard
from renyi.runtime.store import write_keeping_old
from renyi.settings import Settings
from renyi.study.cases import Case, list_cases
from renyi.study.lexicons import AuditedLexicon
from renyi.study.settings import StudySettings
from renyi.study.steps import fit, null, verdict
from renyi.study.steps.result import Columns


class Part(Settings):
    """`lexicons` lexicons for each truth, size and planted effect."""

    truths: tuple[str, ...]
    sizes: tuple[int, ...]
    lexicons: int
    seed: int
    refusal: tuple[float, ...] = (0,)
    reuse: tuple[float, ...] = (0,)
    whole: bool = False
    """Whether each lexicon goes through `renyi run`. If not, each has one refit, and a setting's are pooled."""
    paper_models: tuple[str, ...] = ()
    """The models with which to run the paper's test as well."""


def run_part(part: Part, data: tuple[Path, ...], _: Crew) -> Plan[pd.DataFrame]:
    def find_in_turn(truths: Iterable[str]) -> Plan[list[Source]]:
        """So that the truths of one language share its stored fit."""
        sources = []
        for truth in truths:
            sources.append((yield from Source.find(truth, data)))
        return sources

    by_language = itertools.groupby(sorted(part.truths), lambda truth: truth.partition("/")[0])
    sources = itertools.chain(*(yield from each(find_in_turn(list(truths)) for _, truths in by_language)))
    by_truth = yield from each(_run_truth(part, source) for source in sources)
    return pd.DataFrame(itertools.chain(*by_truth))


def _run_truth(part: Part, source: Source) -> Plan[list[Columns]]:
    settings = [Setting(source.name, *cell) for cell in itertools.product(part.sizes, part.refusal, part.reuse)]
    rows = list(itertools.chain(*(yield from each(_run_setting(part, source, setting) for setting in settings))))
    if not any(part.refusal + part.reuse):
        return rows
    power_sum = yield from source.power_sum()
    return [row | {"chance_pairs": power_sum * math.comb(int(row["entries"] or 0), 2)} for row in rows]


def _run_setting(part: Part, source: Source, setting: Setting) -> Plan[list[Columns]]:
    lexicons = yield from each(source.draw(setting, part.seed, index) for index in range(part.lexicons))
    judged = Task(each(map(_run_whole, lexicons)) if part.whole else _judge_with_pooled_refits(lexicons))
    papers = Task(each(_papers_tests(lexicon, part.paper_models) for lexicon in lexicons))
    yield from together(judged, papers)
    return [
        vars(setting) | {"pairs": lexicon.pairs, "whole": part.whole} | own | paper
        for lexicon, own, paper in zip(lexicons, judged.result, papers.result, strict=True)
    ]


def _judge_with_pooled_refits(lexicons: list[Lexicon]) -> Plan[list[Columns]]:
    def refit_once(lexicon: Lexicon) -> Plan[verdict.Verdict]:
        [case] = _cases(lexicon, StudySettings(model=("lstm",)).model_copy(update={"refits": 1}))
        return (
            yield from verdict.run(case, (yield from fit.train(case.name, case.splits, case.method, case.seed)).model)
        )

    verdicts = yield from each(map(refit_once, lexicons))
    pooled = [refit for one in verdicts for refit in one.refits]
    return [replace(one, refits=pooled).columns() | {"refits": len(pooled)} for one in verdicts]


def _papers_tests(lexicon: Lexicon, models: tuple[str, ...]) -> Plan[Columns]:
    rejections: Columns = {}
    for case in _cases(lexicon, StudySettings(model=models, protocol="paper")) if models else ():
        model = (yield from fit.train(case.name, case.splits, case.method, case.seed)).model
        rejections[f"paper_{case.model}"] = float(bool((yield from null.run(case, model)).columns()["paper_rejects"]))
    return rejections


def _cases(lexicon: Lexicon, settings: StudySettings) -> list[Case]:
    return list_cases([AuditedLexicon(lexicon)], settings.model_copy(update={"seed": (seed_of(lexicon.name),)}))


def _run_whole(lexicon: Lexicon) -> Plan[Columns]:
    work = partial(_renyi_run, words=lexicon.words, forms=lexicon.forms, seed=seed_of(lexicon.name))
    [result] = yield from compute(f"{lexicon.name}: renyi run", [Shard(work)])
    return json.loads(result["json"].tobytes())


def _renyi_run(context: Context[None], words: tuple[str, ...], forms: tuple[str, ...], seed: int) -> Arrays:
    """With default settings. It also records which of the other questions fall outside their 99% range."""
    table, execution = pd.DataFrame({"word": words, "pronunciation": forms}), Execution(workers=0)
    with tempfile.TemporaryDirectory() as out:
        results = run(table, out=out, settings=StudySettings(seed=(seed,)), execution=execution)
    asked = results.questions[results.questions["at"].isna()]
    outside = (asked.observed < asked.lower) | (asked.observed > asked.upper)
    row = json.loads(results.summary.iloc[0].to_json()) | {"refits": len(results.refits)}
    row |= {f"outside_{name}": bool(is_outside) for name, is_outside in zip(asked.statistic, outside, strict=True)}
    forms_table = results.forms
    row["forms_excess_share"] = forms_table.excess_homophones.sum() / max((forms_table.entries - 1).sum(), 1)
    return {"json": np.frombuffer(json.dumps(row).encode(), np.uint8)}


def main(
    study: Path,
    *,
    out: str,
    data: tuple[Path, ...] = (),
    only: tuple[str, ...] = (),
    execution: Annotated[Execution, cyclopts.Parameter(name="*")] = Execution(),
) -> None:
    """Run the parts of a calibration study, and write each as a Parquet file.

    Parameters
    ----------
    data
        A folder that holds the authors' checkpoints or the languages' lexicons, at any depth. Repeat it for several.
    only
        The parts to run, if not all.
    """
    parts = {name: Part(**keys) for name, keys in tomllib.loads(study.read_text(encoding="utf-8")).items()}
    for name in only or parts:
        done = execute_in(out, partial(run_part, parts[name], data), execution, ray_by_default=True)
        write_keeping_old(done.store, f"{name}.parquet", to_parquet(done.result))
