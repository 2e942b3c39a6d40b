"""The whole study: every lexicon, with every model and seed."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from renyi.lexicon.entries import Lexicon
from renyi.models.settings import best_model
from renyi.models.splits import Splits, split_lexicon
from renyi.runtime.crew import Crew
from renyi.runtime.shard import Plan, nothing
from renyi.study.analysis import Analysis, analyse
from renyi.study.entropy import estimate_enumeration, measure_spectrum
from renyi.study.fitting import Fit, Method, fit
from renyi.study.folds import CrossFit, cross_fit
from renyi.study.lexicons import Studied
from renyi.study.questions import Questions
from renyi.study.refitting import Refits, refit
from renyi.study.settings import Accuracy, EntropySettings, NullSettings, QuestionSettings, StudySettings
from renyi.study.subject import Subject
from renyi.study.verdicts import why_no_refits


@dataclass(frozen=True)
class Case:
    lexicon: Lexicon
    method: Method
    seed: int
    splits: Splits
    settings: StudySettings
    questions: Questions | None
    published: dict[str, float]

    @property
    def identity(self) -> dict[str, Any]:
        return {"lexicon": self.lexicon.name, "model": self.method.kind, "seed": self.seed}

    @property
    def name(self) -> str:
        return f"{self.lexicon.name} {self.method.kind}" + f" seed {self.seed}" * (len(self.settings.seed) > 1)

    @property
    def entropy(self) -> EntropySettings:
        return EntropySettings(seed=self.seed, **self.settings.only(Accuracy).model_dump())

    @property
    def refits(self) -> int:
        return 0 if why_no_refits(self.method, self.settings) else self.settings.refits

    @property
    def folds(self) -> int:
        return (self.settings.folds or 0) if self.method.kind == best_model(self.settings.model) else 0


class Outcome(NamedTuple):
    case: Case
    fit: Fit
    analysis: Analysis
    spectrum: dict[str, Any]
    refits: Refits | None
    answers: pd.DataFrame | None
    cross_fit: CrossFit | None


def list_cases(studied: Sequence[Studied], settings: StudySettings) -> list[Case]:
    """Only the best model is cross-fitted, and asked the other questions."""
    cases, paper = [], settings.protocol == "paper"
    for each in studied:
        lexicon = each.lexicon
        splits = {seed: split_lexicon(lexicon, seed=seed, distinct_forms=paper) for seed in settings.seed}
        asked = Questions.about(lexicon, settings.only(QuestionSettings)) if settings.draws else None
        for seed, kind in itertools.product(settings.seed, settings.model):
            method = Method.choose(kind, settings, splits[seed])
            questions = asked if kind == best_model(settings.model) else None
            published = each.published.get(kind, {}) if paper else {}
            cases.append(Case(lexicon, method, seed, splits[seed], settings, questions, published))
    return cases


def run_cases(cases: Sequence[Case], crew: Crew) -> Plan[list[Outcome]]:
    return (yield [_run_case(case, crew) for case in cases])


def estimate_cases(cases: Sequence[Case], crew: Crew) -> Plan[pd.DataFrame]:
    return pd.DataFrame((yield [_estimate_case(case, crew) for case in cases]))


def _run_case(case: Case, crew: Crew) -> Plan[Outcome]:
    settings, seed = case.settings, case.seed
    fitted = yield from fit(case.name, case.splits, case.method, seed)
    subject = fitted.subject
    null = NullSettings(seed=seed, size=len(case.lexicon), lexicons=settings.null_lexicons)
    # Pilots are small stages, which go first. So a δ that would take days is refused before the refits are spent.
    analysis, spectrum, measured, (refits, errors), folds = yield [
        analyse(subject, case.splits, case.entropy, null, crew),
        measure_spectrum(subject, seed),
        case.questions.measure(subject, seed) if case.questions else nothing(None),
        _refit(case, subject) if case.refits else nothing((None, None)),
        cross_fit(case.name, case.lexicon, case.method, case.folds, seed, crew) if case.folds else nothing(None),
    ]
    answers = case.questions.answer(measured[0], measured[1], errors) if case.questions else None
    return Outcome(case, fitted, analysis, spectrum, refits, answers, folds)


def _refit(case: Case, subject: Subject) -> Plan[tuple[Refits, np.ndarray | None]]:
    refits, refitted = yield from refit(subject, case.splits, case.method, case.seed, case.refits)
    if not case.questions:
        return refits, None
    return refits, (yield from case.questions.fitting_errors(case.name, refitted, case.seed))


def _estimate_case(case: Case, crew: Crew) -> Plan[dict[str, Any]]:
    fitted = yield from fit(case.name, case.splits, case.method, case.seed)
    estimate, fits = (yield from estimate_enumeration(fitted.subject, case.entropy, crew)), case.refits + case.folds
    return case.identity | vars(estimate) | {"further_fits": fits, "fit_seconds": fits * fitted.seconds / crew.size}
