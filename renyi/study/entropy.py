"""A model's entropies: exact where it offers the short cut, and otherwise bounded or sampled."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from renyi.measure.bounds import Bounds
from renyi.measure.crown import Crown
from renyi.measure.exact import exact_mean_length, exact_renyi, exact_shannon
from renyi.models.loading import is_finite_state
from renyi.runtime.crew import Crew
from renyi.runtime.shard import Arrays, Context, Plan
from renyi.study.enumerating import Enumeration
from renyi.study.settings import EntropySettings
from renyi.study.subject import Subject
from renyi.study.words import sampled_shannon


@dataclass(frozen=True)
class Entropy:
    """In bits. `lower` ≤ Hα ≤ `upper`, and the two are equal if `exact`."""

    order: float
    lower: float
    upper: float
    exact: bool
    shannon: float
    shannon_se: float
    """Zero if `exact`."""
    mean_length: float | None
    """In phones, if `exact`."""
    ladder: tuple[Bounds, ...]
    """One rung for each decade of δ, the smallest last. Empty if nothing was enumerated."""

    def figures(self) -> dict[str, Any]:
        """The last rung's figures and the entropies, side by side."""
        own = {name: value for name, value in vars(self).items() if name != "ladder" and value is not None}
        return (asdict(self.ladder[-1]) if self.ladder else {}) | own


def measure_entropy(
    subject: Subject, settings: EntropySettings, crew: Crew, crown: Crown | None = None
) -> Plan[Entropy]:
    lower, upper, ladder = yield from bound_entropy(subject, settings, crew, crown)
    if is_finite_state(subject.file):
        shannon, mean_length = (yield from subject.call("Shannon entropy", _solve_shannon))["values"].tolist()
        return Entropy(settings.order, lower, upper, True, shannon, 0.0, mean_length, ladder)
    shannon, shannon_se = yield from sampled_shannon(subject, settings.seed)
    return Entropy(settings.order, lower, upper, False, shannon, shannon_se, None, ladder)


def bound_entropy(
    subject: Subject, settings: EntropySettings, crew: Crew, crown: Crown | None = None
) -> Plan[tuple[float, float, tuple[Bounds, ...]]]:
    """The lower and upper bounds on Hα, and the ladder. A model with the short cut is enumerated only on request."""
    exact = is_finite_state(subject.file)
    ladder: tuple[Bounds, ...] = ()
    if settings.delta or not exact:
        crown = crown or (yield from subject.crown())
        ladder = yield from Enumeration(subject, crown, crew, settings.order).bound(settings)
    if not exact:
        return ladder[-1].lower, ladder[-1].upper, ladder
    entropy = float((yield from subject.call("exact Rényi entropy", _solve_renyi, settings.order))["entropy"])
    return entropy, entropy, ladder


def _solve_renyi(context: Context, order: float) -> Arrays:
    return {"entropy": np.array(exact_renyi(context.asset, order))}


def _solve_shannon(context: Context) -> Arrays:
    return {"values": np.array([exact_shannon(context.asset), exact_mean_length(context.asset)])}
