"""A model's entropies: exact where it offers the short cut, and otherwise bounded or sampled."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from renyi.display import Displayed
from renyi.measure.entropy.bounds import Bounds
from renyi.measure.entropy.collision import estimate_spectrum
from renyi.measure.entropy.exact import exact_mean_length, exact_renyi, exact_shannon
from renyi.measure.tree.crown import Crown
from renyi.models.loading import is_finite_state
from renyi.runtime.crew import Crew
from renyi.runtime.shard import Arrays, Context, Plan
from renyi.study.enumerating import Enumeration, Estimate
from renyi.study.settings import Accuracy, EntropySettings
from renyi.study.subject import Stream, Subject, batch_size
from renyi.study.words import sampled_shannon

_SPECTRUM = (1.25, 1.5, 2, 3, 4, 6)


@dataclass(frozen=True)
class Entropy(Displayed):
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
    """A model with the exact short cut is enumerated only if a δ is given."""
    exact = is_finite_state(subject.file)
    ladder: tuple[Bounds, ...] = ()
    if settings.delta or not exact:
        crown = crown or (yield from subject.crown())
        ladder = yield from Enumeration(subject, crown, crew, settings.order).bound(settings)
    if exact:
        solved = yield from subject.call("exact entropies", _solve, settings.order)
        renyi, shannon, mean_length = solved["entropies"].tolist()
        return Entropy(settings.order, renyi, renyi, True, shannon, 0.0, mean_length, ladder)
    shannon, shannon_se = yield from sampled_shannon(subject, settings.seed)
    return Entropy(settings.order, ladder[-1].lower, ladder[-1].upper, False, shannon, shannon_se, None, ladder)


def estimate_enumeration(subject: Subject, settings: EntropySettings, crew: Crew) -> Plan[Estimate]:
    if not settings.delta and is_finite_state(subject.file):
        return Estimate(delta=None, prefixes=0, shards=0, seconds=0, workers=crew.size)
    return (yield from Enumeration(subject, (yield from subject.crown()), crew, settings.order).estimate(settings))


def bound_power_sum(subject: Subject, accuracy: Accuracy, crew: Crew) -> Plan[float]:
    """An upper bound on S₂."""
    if is_finite_state(subject.file):
        return 2 ** -float((yield from subject.call("exact H₂", _solve_orders, (2,)))["entropies"][0])
    return 2 ** -(yield from Enumeration(subject, (yield from subject.crown()), crew).bound(accuracy))[-1].lower


def measure_spectrum(subject: Subject, seed: int) -> Plan[dict[str, Any]]:
    """Hα at several orders, as the columns of a table."""
    if exact := is_finite_state(subject.file):
        result = yield from subject.call("Rényi spectrum", _solve_orders, _SPECTRUM)
    else:
        result = yield from subject.call("Rényi spectrum", _estimate_orders, _SPECTRUM, seed)
    return {"order": _SPECTRUM, "entropy": result["entropies"], "exact": exact}


def _solve_orders(context: Context, orders: tuple[float, ...]) -> Arrays:
    return {"entropies": np.array([exact_renyi(context.asset, order) for order in orders])}


def _estimate_orders(context: Context, orders: tuple[float, ...], seed: int) -> Arrays:
    rng = np.random.default_rng((seed, Stream.SPECTRUM))
    return {"entropies": np.array(estimate_spectrum(context.asset, orders, rng, batch_size=batch_size(context)))}


def _solve(context: Context, order: float) -> Arrays:
    model = context.asset
    return {"entropies": np.array([exact_renyi(model, order), exact_shannon(model), exact_mean_length(model)])}
