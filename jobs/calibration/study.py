"""The calibration study: draws lexicons from known truths, and puts them through the test blind.

    python -m jobs.calibration.study jobs/calibration/check.toml --paper PATH --out DIR
    python -m jobs.calibration.report DIR

It stores gaps rather than verdicts, so that a change to the margins can be judged without fitting again.
"""

import hashlib
import inspect
import itertools
import tomllib
import zlib
from pathlib import Path
from typing import Annotated, Any

import cyclopts
import numpy as np
import pandas as pd

from jobs.calibration import truths
from renyi.lexicon.entries import Lexicon
from renyi.measure.profile.statistics import SCALARS
from renyi.models.settings import ModelKind
from renyi.models.splits import split_lexicon
from renyi.runtime.crew import hire
from renyi.runtime.runs import to_parquet
from renyi.runtime.scheduler import execute
from renyi.runtime.settings import Execution
from renyi.runtime.shard import Arrays, Context, Plan, Shard, Stage
from renyi.runtime.store import open_store, write_keeping_old
from renyi.settings import Settings
from renyi.study.fitting import Method, fit
from renyi.study.null import draw_null
from renyi.study.questions import Questions
from renyi.study.refitting import refit
from renyi.study.settings import PAPER_LEXICONS, FitSettings, NullSettings, QuestionSettings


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
    """Whether to record the other questions' statistics too."""
    model: ModelKind = "lstm"
    paper_models: tuple[ModelKind, ...] = ()
    """The models with which to run the paper's test as well."""


def run_part(part: Part, paper: Path | None) -> Plan[pd.DataFrame]:
    grid = itertools.product(part.truths, part.sizes, part.refusal, part.reuse, range(part.lexicons))
    return pd.DataFrame((yield [_try_lexicon(part, paper, *cell) for cell in grid]))


def _try_lexicon(
    part: Part, paper: Path | None, truth: str, size: int, refusal: float, reuse: float, index: int
) -> Plan[dict[str, Any]]:
    name = f"{truth} {size} refusal={refusal:g} reuse={reuse:g} seed={part.seed} #{index}"
    seed = zlib.crc32(name.encode())
    version = hashlib.sha256(inspect.getsource(truths).encode()).hexdigest()
    arguments = (truth, paper and str(paper.resolve()), size, refusal, reuse, part.reused, seed, version)
    [drawn] = yield Stage(f"{name}: drawing", [Shard(_draw, None, arguments)])
    forms = tuple(drawn["text"].tobytes().decode().split("\n"))
    lexicon = Lexicon(name, forms, forms, "a draw")

    splits = split_lexicon(lexicon, seed=seed, distinct_forms=False)
    method = Method.choose(part.model, FitSettings(), splits)
    subject = (yield from fit(name, splits, method, seed)).subject
    (refits, refitted), *rejections = yield [
        refit(subject, splits, method, seed, part.refits),
        *(_papers_test(lexicon, kind, seed) for kind in part.paper_models),
    ]
    asked = {}
    if part.questions:
        questions = Questions.about(lexicon, QuestionSettings(draws=8))
        (observed, null), errors = yield [
            questions.measure(subject, seed),
            questions.fitting_errors(name, refitted, seed),
        ]
        asked = {"observed": observed, "null_mean": null.mean(axis=0), "refit_errors": errors[0]}
    return {name: values[: len(SCALARS)] for name, values in asked.items()} | {
        "model": part.model,
        "truth": truth,
        "entries": size,
        "refusal": refusal,
        "reuse": reuse,
        "pairs": lexicon.pairs,
        "gap": refits.observed_gap,
        "refit_gaps": refits.gaps,
        "refit_pairs": refits.pairs,
        **{f"paper_{kind}": float(rejects) for kind, rejects in zip(part.paper_models, rejections, strict=True)},
    }


def _papers_test(lexicon: Lexicon, kind: ModelKind, seed: int) -> Plan[bool]:
    splits = split_lexicon(lexicon, seed=seed, distinct_forms=True)
    method = Method.choose(kind, FitSettings(protocol="paper"), splits)
    subject = (yield from fit(f"{lexicon.name}, the paper's {kind}", splits, method, seed)).subject
    null = yield from draw_null(subject, NullSettings(size=len(lexicon), lexicons=PAPER_LEXICONS, seed=seed))
    return null.tails(lexicon.pairs).paper_rejects


def _draw(
    _: Context,
    truth: str,
    paper: str | None,
    size: int,
    refusal: float,
    reuse: float,
    reused: float,
    seed: int,
    _version: str,
) -> Arrays:
    """The truths' version is there to key the shard."""
    source = truths.find_truth(truth, Path(paper) if paper else None)
    forms = truths.plant(source, size, np.random.default_rng([seed, size]), refusal=refusal, reuse=reuse, reused=reused)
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
    store = open_store(out)
    with hire(execution, ray_by_default=True) as crew:
        for name in only or parts:
            table = execute(run_part(parts[name], paper), crew, store)
            write_keeping_old(store, f"{name}.parquet", to_parquet(table))


if __name__ == "__main__":
    cyclopts.run(main)
