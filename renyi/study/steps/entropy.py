"""Entropy: a model's entropies, exact where it offers the short cut, and otherwise bounded or sampled."""

import math
from dataclasses import asdict, dataclass, fields
from functools import partial
from typing import cast

import numpy as np
import pandas as pd

from renyi.display import Displayed
from renyi.measure.entropy.bounds import Bounds
from renyi.measure.entropy.collision import estimate_spectrum
from renyi.measure.entropy.exact import exact_mean_length, exact_renyi, exact_shannon
from renyi.measure.entropy.shannon import estimate_shannon, sample_moments
from renyi.models.protocol import FiniteState, Model
from renyi.runtime.crew import Crew
from renyi.runtime.plans import Plan, Task, together
from renyi.runtime.runs import Files, to_parquet
from renyi.runtime.shard import Arrays, Context
from renyi.streams import Stream
from renyi.study.cases import Case
from renyi.study.enumerating import Enumeration, Estimate
from renyi.study.settings import Accuracy, EntropySettings
from renyi.study.steps.result import Columns, StepResult, Tables
from renyi.study.trained import TrainedModel, batch_size

_SHANNON_ERROR_BITS, _SHANNON_ERROR_SHARE = 0.02, 5e-4
_SAMPLED_PER_SHARD = 16_384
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

    def figures(self) -> Columns:
        """The last rung's figures and the entropies, side by side."""
        own = {name: value for name, value in vars(self).items() if name != "ladder" and value is not None}
        return (asdict(self.ladder[-1]) if self.ladder else {}) | own

    def columns(self) -> Columns:
        """As in a study's summary."""
        last = self.ladder[-1] if self.ladder else None
        return {
            "shannon": self.shannon,
            "shannon_se": self.shannon_se,
            "h2_lower": self.lower,
            "h2_upper": self.upper,
            "exact": self.exact,
            "delta": last.delta if last else math.nan,
            "truncated": last.truncated if last else math.nan,
            "theorem_bound": last.theorem_bound if last else math.nan,
            "mean_reached_surprisal": last.mean_reached_surprisal if last else math.nan,
        }

    def ladder_table(self) -> pd.DataFrame:
        types = {field.name: field.type for field in fields(Bounds)}
        return pd.DataFrame(map(asdict, self.ladder), columns=list(types)).astype(types).assign(order=self.order)

    def files(self) -> Files:
        """Under names of their own, so that they can share a folder with a study."""
        tables = {"entropy": pd.DataFrame([self.figures()]), "entropy-ladder": self.ladder_table()}
        return {f"{name}.parquet": to_parquet(table) for name, table in tables.items()}


@dataclass(frozen=True)
class Entropies(StepResult):
    collision: Entropy
    spectrum: pd.DataFrame

    def columns(self) -> Columns:
        return self.collision.columns()

    def tables(self) -> Tables:
        return {"ladder": self.collision.ladder_table(), "spectrum": self.spectrum}


def run(case: Case, model: TrainedModel, crew: Crew) -> Plan[Entropies]:
    collision, spectrum = Task(measure_entropy(model, settings_of(case), crew)), Task(_spectrum(model, case.seed))
    yield from together(collision, spectrum)
    return Entropies(collision.result, spectrum.result)


def settings_of(case: Case) -> EntropySettings:
    return EntropySettings(seed=case.seed, **case.settings.only(Accuracy).model_dump())


def measure_entropy(model: TrainedModel, settings: EntropySettings, crew: Crew) -> Plan[Entropy]:
    """A model with the exact short cut is enumerated only if a δ is given."""
    ladder: tuple[Bounds, ...] = ()
    if settings.delta or not model.finite_state:
        ladder = yield from Enumeration(model, (yield from model.crown()), crew, settings.order).bound(settings)
    if model.finite_state:
        solved = yield from model.call("exact entropies", partial(_solve, order=settings.order))
        lower = upper = float(solved["renyi"])
        shannon, shannon_se, mean_length = float(solved["shannon"]), 0.0, float(solved["mean_length"])
    else:
        lower, upper, mean_length = ladder[-1].lower, ladder[-1].upper, None
        shannon, shannon_se = yield from _sampled_shannon(model, settings.seed)
    return Entropy(settings.order, lower, upper, model.finite_state, shannon, shannon_se, mean_length, ladder)


def estimate_enumeration(model: TrainedModel, settings: EntropySettings, crew: Crew) -> Plan[Estimate]:
    if not settings.delta and model.finite_state:
        return Estimate(delta=None, prefixes=0, shards=0, seconds=0, workers=crew.size)
    return (yield from Enumeration(model, (yield from model.crown()), crew, settings.order).estimate(settings))


def bound_power_sum(model: TrainedModel, accuracy: Accuracy, crew: Crew) -> Plan[float]:
    """An upper bound on S₂."""
    if model.finite_state:
        return 2 ** -float((yield from model.call("exact H₂", partial(_solve_orders, orders=(2,))))["entropies"][0])
    return 2 ** -(yield from Enumeration(model, (yield from model.crown()), crew).bound(accuracy))[-1].lower


def _spectrum(model: TrainedModel, seed: int) -> Plan[pd.DataFrame]:
    """Hα at several orders."""
    work = _solve_orders if model.finite_state else partial(_estimate_orders, seed=seed)
    result = yield from model.call("Rényi spectrum", partial(work, orders=_SPECTRUM))
    return pd.DataFrame({"order": _SPECTRUM, "entropy": result["entropies"], "exact": model.finite_state})


def _sampled_shannon(model: TrainedModel, seed: int) -> Plan[tuple[float, float]]:
    """The entropy, and its standard error, which is small in bits or, for very long words, beside the entropy."""
    moments: list[np.ndarray] = []
    wanted = 1
    while wanted > len(moments):
        works = (partial(_sample_moments, seed=seed, index=index) for index in range(len(moments), wanted))
        moments += [each["moments"] for each in (yield from model.map("Shannon entropy", works))]
        entropy, error = estimate_shannon(np.sum(moments, axis=0))
        wanted = math.ceil(len(moments) * (error / max(_SHANNON_ERROR_BITS, _SHANNON_ERROR_SHARE * entropy)) ** 2)
    return entropy, error


def _sample_moments(context: Context[Model], seed: int, index: int) -> Arrays:
    rng = Stream.SHANNON.rng(seed, index)
    return {"moments": sample_moments(context.asset, _SAMPLED_PER_SHARD, rng, batch_size=batch_size(context))}


def _solve_orders(context: Context[Model], orders: tuple[float, ...]) -> Arrays:
    return {"entropies": np.array([exact_renyi(cast(FiniteState, context.asset), order) for order in orders])}


def _estimate_orders(context: Context[Model], orders: tuple[float, ...], seed: int) -> Arrays:
    rng = Stream.SPECTRUM.rng(seed)
    return {"entropies": np.array(estimate_spectrum(context.asset, orders, rng, batch_size=batch_size(context)))}


def _solve(context: Context[Model], order: float) -> Arrays:
    model = cast(FiniteState, context.asset)
    return {
        "renyi": np.array(exact_renyi(model, order)),
        "shannon": np.array(exact_shannon(model)),
        "mean_length": np.array(exact_mean_length(model)),
    }
