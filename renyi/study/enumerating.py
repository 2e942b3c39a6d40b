"""Enumeration in shards: pilots, the choice of δ, and the refusal of a job that would take too long."""

import math
import sys
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from renyi.display import Displayed, spoken
from renyi.errors import RenyiError
from renyi.measure.entropy.bounds import Bounds
from renyi.measure.entropy.enumeration import Ladder, Sums, list_words, sum_crown, sum_subtrees
from renyi.measure.entropy.forecast import SMALLEST_DELTA, Forecast
from renyi.measure.entropy.rounding import EXACT, assign_tiers, measure_tiers
from renyi.measure.tree.crown import CROWN_MASS, Crown, Subtrees
from renyi.measure.tree.walk import Tier
from renyi.models.forms import Forms
from renyi.models.protocol import END, PRECISIONS, Model
from renyi.runtime.crew import Crew
from renyi.runtime.plans import Plan
from renyi.runtime.shard import Arrays, Context
from renyi.study.settings import Accuracy
from renyi.study.trained import TrainedModel, batch_size
from renyi.study.words import gather_forms

_PREFIXES_PER_SHARD = {"cpu": 2**19, "cuda": 2**24}
_MAX_SHARDS = 1024
_MAX_LISTED_PREFIXES = 1e8
# A forecast is trusted this many times past its pilot's work: to refuse a job, to choose a δ, and to quote a time.
_REACH_OF_TIMING, _REACH_OF_WIDTH, _REACH_OF_DRY_RUN = 2000, 50, 10


@dataclass(frozen=True)
class Estimate(Displayed):
    """The cost of an enumeration, extrapolated from a pilot."""

    delta: float | None
    """None where the entropy is exact, and nothing is enumerated."""
    prefixes: float
    shards: int
    seconds: float
    workers: int


@dataclass(frozen=True)
class _Pass:
    ladder: Ladder
    sums: list[Sums]
    seconds: float = 0

    @property
    def forecast(self) -> Forecast:
        return Forecast.from_sums(self.ladder, self.sums)

    @property
    def bounds(self) -> tuple[Bounds, ...]:
        rungs = zip(self.sums, self.ladder.deltas, strict=True)
        return tuple(Bounds.from_sums(sums, delta, self.ladder) for sums, delta in rungs)


@dataclass
class Enumeration:
    model: TrainedModel
    crown: Crown
    crew: Crew
    order: float = 2
    _coarse_tiers: list[Tier] = field(default_factory=list)

    def bound(self, accuracy: Accuracy) -> Plan[tuple[Bounds, ...]]:
        """Bounds on Hα at each decade of δ, down to the δ that was asked for or that meets the tolerance."""
        done = yield from self._start(accuracy.delta or 0)
        reach = _REACH_OF_TIMING if accuracy.delta else _REACH_OF_WIDTH
        while True:
            done, goal = yield from self._approach(done, accuracy, reach)
            if goal is None:
                return done.bounds
            self._check_duration(done, goal, accuracy.max_hours)
            done = yield from self._sum_to(goal, done.forecast)

    def estimate(self, accuracy: Accuracy) -> Plan[Estimate]:
        done = yield from self._start(accuracy.delta or 0)
        done, goal = yield from self._approach(done, accuracy, _REACH_OF_DRY_RUN)
        return self._forecast(done, goal or done.forecast.delta)

    def words(self, delta: float) -> Plan[tuple[Forms, np.ndarray]]:
        """Wδ, and each word's probability."""
        done = yield from self._start(delta)
        while pilot := self._pilot(done.forecast, delta, _REACH_OF_TIMING):
            done = yield from self._sum_to(pilot, done.forecast)
        if (prefixes := done.forecast.prefixes_at(delta)) > _MAX_LISTED_PREFIXES:
            raise RenyiError(
                f"δ = {delta:g} would list the words of about {prefixes:.0e} prefixes, and the limit is "
                f"{_MAX_LISTED_PREFIXES:.0e}. Raise --delta, or count the words with `renyi entropy`."
            )
        tiers = assign_tiers(self._coarse_tiers[:1], delta, done.forecast)
        works = [partial(_list, subtrees=part, delta=delta, tiers=tiers) for part in self._divide(delta, done.forecast)]
        results = yield from self.model.map("listing words", works)
        nodes = np.flatnonzero(self.crown.children[:, END] >= delta)
        results.append(_pack(self.crown.trie.spell(nodes), self.crown.children[nodes, END]))
        return gather_forms(results), np.concatenate([result["probabilities"] for result in results])

    def _start(self, delta: float) -> Plan[_Pass]:
        """The crown is the first pilot, or the whole answer for a large δ."""
        if delta < CROWN_MASS:
            errors = (yield from self.model.call("measuring rounding", _measure_rounding))["errors"].tolist()
            self._coarse_tiers = [
                Tier(dtype, error=error) for dtype, error in zip(PRECISIONS[1:], errors, strict=False)
            ]
        return self._add_up(Ladder.down_to(max(delta, CROWN_MASS), self.order, self.crown), [])

    def _approach(self, done: _Pass, accuracy: Accuracy, reach: float) -> Plan[tuple[_Pass, float | None]]:
        """Runs pilots. Returns the last, and the δ to enumerate to next, if that one is not enough already."""
        accuracy = accuracy.resolved()
        tolerance, budget = accuracy.tolerance or 0, accuracy.max_prefixes or math.inf
        if not accuracy.delta and tolerance < 10 * EXACT.error * self.order / (self.order - 1):
            raise RenyiError(f"At this order, float64 cannot reach {tolerance:g} bits. Raise --tolerance.")
        while (done.forecast.delta > accuracy.delta) if accuracy.delta else (done.bounds[-1].width > tolerance):
            goal = accuracy.delta or done.forecast.delta_for(tolerance)
            if not accuracy.delta and done.forecast.prefixes_at(goal) > budget:
                if 3 * done.forecast.last.prefixes > budget:
                    break
                goal = done.forecast.delta_within(budget)
            if not (pilot := self._pilot(done.forecast, goal, reach)):
                return done, goal
            done = yield from self._sum_to(pilot, done.forecast)
        return done, None

    def _sum_to(self, delta: float, forecast: Forecast) -> Plan[_Pass]:
        ladder, tiers = Ladder.down_to(delta, self.order, self.crown), assign_tiers(self._coarse_tiers, delta, forecast)
        works = [partial(_sum, subtrees=part, ladder=ladder, tiers=tiers) for part in self._divide(delta, forecast)]
        return self._add_up(ladder, (yield from self.model.map(f"enumerating to δ = {delta:g}", works)))

    def _add_up(self, ladder: Ladder, results: list[Arrays]) -> _Pass:
        sums = np.sum([sum_crown(self.crown, ladder, EXACT), *(result["sums"] for result in results)], axis=0)
        seconds = sum(float(result["seconds"]) for result in results)
        return _Pass(ladder, [Sums(*rung) for rung in sums.tolist()], seconds)

    def _pilot(self, forecast: Forecast, goal: float, reach: float) -> float | None:
        """The next decade, if that is cheap and the goal is too far off to forecast."""
        cheap = forecast.last.prefixes < _PREFIXES_PER_SHARD[self.crew.device_type] / 4
        far = forecast.prefixes_at(goal) > reach * max(forecast.last.prefixes, 1000)
        return float(f"{forecast.delta / 10:.1e}") if cheap and far else None

    def _divide(self, delta: float, forecast: Forecast) -> list[Subtrees]:
        rest = self.crown.rest
        work = np.where(rest.mass >= delta, rest.mass**forecast.growth, 0)
        work[:, END] = 0
        return rest.split(work, self._count_shards(forecast.prefixes_at(delta)))

    def _count_shards(self, prefixes: float) -> int:
        return math.ceil(min(prefixes / _PREFIXES_PER_SHARD[self.crew.device_type], _MAX_SHARDS))

    def _forecast(self, done: _Pass, goal: float) -> Estimate:
        prefixes, workers = done.forecast.prefixes_at(goal), self.crew.size
        shards = max(self._count_shards(prefixes), 1)
        seconds = prefixes / max(done.forecast.last.prefixes, 1) * done.seconds / min(workers, shards)
        return Estimate(goal, prefixes, shards, seconds, workers)

    def _check_duration(self, done: _Pass, goal: float, max_hours: float) -> None:
        cost = self._forecast(done, goal)
        sentence = (
            f"{self.model.name}: δ = {goal:g} needs about {cost.prefixes:.1e} prefixes, "
            f"or {spoken(cost.seconds)} on {cost.workers} worker(s)."
        )
        if cost.seconds > 3600 * max_hours or done.forecast.delta <= SMALLEST_DELTA:
            raise RenyiError(f"{sentence} Raise --delta or --tolerance, add --workers, or raise --max-hours.")
        if cost.seconds > 120:
            print(sentence, file=sys.stderr)


def likeliest_words(model: TrainedModel, delta: float, crew: Crew) -> Plan[tuple[Forms, np.ndarray]]:
    """Wδ and its surprisals in bits, the likeliest word first."""
    forms, probabilities = yield from Enumeration(model, (yield from model.crown()), crew).words(delta)
    order = np.argsort(-probabilities, kind="stable")
    return forms.take(order), np.log2(1 / probabilities[order])


def _measure_rounding(context: Context[Model]) -> Arrays:
    return {"errors": np.array([tier.error for tier in measure_tiers(context.asset, batch_size=batch_size(context))])}


def _sum(context: Context[Model], subtrees: Subtrees, ladder: Ladder, tiers: list[Tier]) -> Arrays:
    return {"sums": sum_subtrees(context.asset, subtrees, ladder, tiers, batch_size=batch_size(context))}


def _list(context: Context[Model], subtrees: Subtrees, delta: float, tiers: list[Tier]) -> Arrays:
    return _pack(*list_words(context.asset, subtrees, delta, tiers, batch_size=batch_size(context)))


def _pack(forms: Forms, probabilities: np.ndarray) -> Arrays:
    return {"symbols": forms.symbols, "lengths": forms.lengths, "probabilities": probabilities}
