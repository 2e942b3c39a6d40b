"""From a lexicon's splits to a trained model and its cross-entropies."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from renyi.display import Displayed
from renyi.models.file import ModelFile
from renyi.models.forms import Forms
from renyi.models.lstm.recipe import PAPER_RECIPE, LstmRecipe, sized_recipe
from renyi.models.lstm.training import Check, fit_lstm
from renyi.models.ngram.model import fit_ngram
from renyi.models.settings import ModelKind, NgramSettings
from renyi.models.splits import Splits
from renyi.runtime.shard import Arrays, Context, Plan, Shard, Stage
from renyi.study.settings import FitSettings
from renyi.study.subject import Subject
from renyi.study.words import score


@dataclass(frozen=True)
class Method:
    """All that a fit depends on besides its words and seed, and no more, so that stored fits are reused."""

    kind: ModelKind
    recipe: LstmRecipe | NgramSettings

    @classmethod
    def choose(cls, kind: ModelKind, settings: FitSettings, splits: Splits) -> Self:
        if kind != "lstm":
            return cls(kind, settings.only(NgramSettings))
        recipe = PAPER_RECIPE if settings.protocol == "paper" else sized_recipe(splits.train)
        return cls(kind, recipe.changed(settings))

    def fit(self, context: Context, splits: Splits, seed: int, curve: list[Check] | None = None) -> ModelFile:
        if isinstance(self.recipe, LstmRecipe):
            return fit_lstm(splits, self.recipe, seed=seed, device=context.device, report=context.report, curve=curve)
        return fit_ngram(splits.train, splits.phones, self.recipe, self.kind)


@dataclass(frozen=True)
class CrossEntropies(Displayed):
    """Mean surprisals, in bits per word."""

    train_bits: float
    dev_bits: float
    test_bits: float


class Fit(NamedTuple):
    subject: Subject
    curve: np.ndarray
    """A row for each `Check`."""
    seconds: float


def fit(name: str, splits: Splits, method: Method, seed: int) -> Plan[Fit]:
    [fitted] = yield Stage(f"{name}: training", [Shard(_fit, None, (method, splits, seed))])
    subject = Subject(name, ModelFile.from_bytes(fitted["file"].tobytes(), name))
    return Fit(subject, fitted["curve"], float(fitted["seconds"]))


def cross_entropies(subject: Subject, splits: Splits) -> Plan[CrossEntropies]:
    bits = yield from score(subject, Forms.concatenate(splits.parts))
    ends = np.cumsum([len(part) for part in splits.parts])
    return CrossEntropies(*(float(part.mean()) for part in np.split(bits, ends[:-1])))


def _fit(context: Context, method: Method, splits: Splits, seed: int) -> Arrays:
    curve: list[Check] = []
    file = method.fit(context, splits, seed, curve)
    return {"file": np.frombuffer(file.to_bytes(), np.uint8), "curve": np.reshape(curve, (-1, len(Check._fields)))}
