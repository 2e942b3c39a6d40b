"""Which models may give a verdict, and what must be said beside it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from renyi.lexicon.entries import Lexicon
from renyi.measure.chance.calibrated import Effect, adjust_p
from renyi.measure.chance.floor import FLOOR_LEVEL, Floor
from renyi.models.lstm.recipe import sized_recipe
from renyi.models.splits import Splits
from renyi.study.fitting import Method
from renyi.study.settings import DEFAULT_REFITS, StudySettings

VALIDATED_ENTRIES = (1_500, 30_000)

_FIGURES = (
    "effect_bits effect_se effect_lower effect_upper pairs_ratio pairs_ratio_lower pairs_ratio_upper "
    "detectable_fewer_bits detectable_more_bits p_calibrated p_adjusted"
)
_FLOOR_COLUMNS = ("floor_pairs", "floor_z", "p_floor", "p_floor_adjusted", "below_floor")


@dataclass(frozen=True)
class Evidence:
    lexicon: Lexicon
    family: tuple[str, int]
    """The model and seed. The p-values of one family's lexicons are adjusted together."""
    effect: Effect | None
    objection: str | None
    """Why there can be no verdict."""
    floor: Floor | None = None
    shows_all_homophones: bool = True


def why_no_refits(method: Method, settings: StudySettings) -> str | None:
    if settings.protocol == "paper":
        return "No verdict: the paper's test ignores that the model was fitted, and rejects random lexicons too."
    if method.kind != "lstm":
        return "No verdict: this model has not passed the calibration study."
    return None if settings.refits else "No verdict: the test needs refits, and --refits is 0."


def objection(lexicon: Lexicon, method: Method, splits: Splits, settings: StudySettings) -> str | None:
    if reason := why_no_refits(method, settings):
        return reason
    if lexicon.blind_spot and not settings.trust_source:
        return f"No verdict: {lexicon.blind_spot}. --trust-source overrides this."
    if method.recipe != sized_recipe(splits.train):
        return "No verdict: only the LSTM's default recipe has passed the calibration study."
    return None


def judge(all_evidence: Sequence[Evidence]) -> list[dict[str, Any]]:
    """The summary's columns for the calibrated test and the floor test, in the order of `all_evidence`."""
    adjusted = _adjust(all_evidence, [evidence.effect for evidence in all_evidence])
    floors = _adjust(all_evidence, [evidence.floor for evidence in all_evidence])
    return [
        _columns(evidence, p) | _floor_columns(evidence, p_floor)
        for evidence, p, p_floor in zip(all_evidence, adjusted, floors, strict=True)
    ]


def _adjust(all_evidence: Sequence[Evidence], tests: Sequence[Effect | Floor | None]) -> list[float]:
    families: dict[tuple[str, int], dict[int, float]] = defaultdict(dict)
    for index, test in enumerate(tests):
        if test:
            families[all_evidence[index].family][index] = test.p
    adjusted: dict[int, float] = {}
    for p_values in families.values():
        adjusted |= zip(p_values, adjust_p(list(p_values.values())).tolist(), strict=True)
    return [adjusted.get(index, math.nan) for index in range(len(tests))]


def _floor_columns(evidence: Evidence, p_adjusted: float) -> dict[str, Any]:
    floor = evidence.floor
    figures = (floor.pairs, floor.z, floor.p, p_adjusted) if floor else (math.nan,) * 4
    below = p_adjusted < FLOOR_LEVEL if floor and evidence.shows_all_homophones else None
    return dict(zip(_FLOOR_COLUMNS, (*figures, below), strict=True))


def _columns(evidence: Evidence, p_adjusted: float) -> dict[str, Any]:
    effect = evidence.effect
    columns: dict[str, Any] = dict.fromkeys(_FIGURES.split(), math.nan)
    if effect:
        lower, upper = effect.interval
        ratios = (2.0 ** min(-bits, 1000) for bits in (effect.bits, upper, lower))
        values = (effect.bits, effect.se, lower, upper, *ratios, *effect.detectable, effect.p, p_adjusted)
        columns = dict(zip(columns, values, strict=True))
    if evidence.objection or not effect:
        return columns | {"verdict": None, "verdict_note": evidence.objection}
    verdict = effect.verdict(p_adjusted)
    return columns | {"verdict": verdict, "verdict_note": " ".join(_caveats(evidence.lexicon, effect, verdict))}


def _caveats(lexicon: Lexicon, effect: Effect, verdict: str) -> list[str]:
    smallest, largest = VALIDATED_ENTRIES
    caveats = []
    if not smallest <= len(lexicon) <= largest or effect.refits < DEFAULT_REFITS:
        covered = f"{smallest:,} to {largest:,} entries, with {DEFAULT_REFITS} refits"
        caveats.append(f"This verdict is unvalidated: the calibration study covers {covered}.")
    if lexicon.blind_spot:
        caveats.append(f"This verdict was asked for although {lexicon.blind_spot}.")
    if verdict == "inconclusive":
        caveats.append("The lexicon has too few homophones to tell chance from a doubling or a halving.")
    if verdict == "consistent":
        caveats.append("This is no proof that there is no pressure: one under the detectable effect could be missed.")
    if verdict == "more":
        caveats.append("Sound patterns that the model missed would also give this.")
    if verdict == "fewer" and lexicon.has_complex_words:
        caveats.append("This lexicon holds complex words, and morphology alone does this, with no avoidance.")
    return caveats
