"""The whole study: every case, through every step."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from renyi.runtime.crew import Crew
from renyi.runtime.plans import Plan, Task, each, together
from renyi.study.cases import Case
from renyi.study.steps import entropy, fit, folds, null, questions, verdict
from renyi.study.steps.result import Columns, StepResult


def run_case(case: Case, crew: Crew) -> Plan[list[StepResult]]:
    fitted = yield from fit.run(case)
    # Pilots are small stages, which go first. So a δ that would take days is refused before the refits are spent.
    entropies = Task(entropy.run(case, fitted.model, crew))
    fixed_model = Task(null.run(case, fitted.model))
    judged = Task(verdict.run(case, fitted.model))
    held_out = Task(folds.run(case, fitted.model, crew))
    yield from together(entropies, fixed_model, judged, held_out)
    answers = yield from questions.run(case, judged.result.model, judged.result.trusted_refits)
    return [fitted, entropies.result, fixed_model.result, judged.result, held_out.result, answers]


def run_cases(cases: Sequence[Case], crew: Crew) -> Plan[list[list[StepResult]]]:
    """For each case, the results of its steps."""
    results = yield from each(run_case(case, crew) for case in cases)
    alike: dict[tuple[str, int], list[list[StepResult]]] = defaultdict(list)
    for case, own in zip(cases, results, strict=True):
        alike[case.model, case.seed].append(own)
    for lexicons in alike.values():
        for step, first in enumerate(lexicons[0]):
            for own, decided in zip(lexicons, first.across_lexicons([own[step] for own in lexicons]), strict=True):
                own[step] = decided
    return results


def estimate_cases(cases: Sequence[Case], crew: Crew) -> Plan[pd.DataFrame]:
    return pd.DataFrame((yield from each(_estimate_case(case, crew) for case in cases)))


def _estimate_case(case: Case, crew: Crew) -> Plan[Columns]:
    fitted = yield from fit.train(case.name, case.splits, case.method, case.seed)
    estimate = yield from entropy.estimate_enumeration(fitted.model, entropy.settings_of(case), crew)
    fits = verdict.count_fits(case) + folds.count_fits(case)
    return case.identity | vars(estimate) | {"further_fits": fits, "fit_seconds": fits * fitted.seconds / crew.size}
