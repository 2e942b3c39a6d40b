"""From a lexicon's splits to a trained model and its cross-entropies."""

from dataclasses import dataclass

import numpy as np

from renyi.models.file import ModelFile
from renyi.models.forms import Forms
from renyi.models.ngram import fit_ngram
from renyi.models.settings import LstmSettings, ModelKind, NgramSettings
from renyi.models.splits import Splits
from renyi.models.training import fit_lstm
from renyi.runtime.shard import Arrays, Context, Plan, Shard, Stage
from renyi.study.settings import Recipe
from renyi.study.subject import Subject
from renyi.study.words import score


@dataclass(frozen=True)
class CrossEntropies:
    """Mean surprisals, in bits per word."""

    train_bits: float
    dev_bits: float
    test_bits: float


def fit(name: str, splits: Splits, kind: ModelKind, recipe: Recipe, seed: int) -> Plan[Subject]:
    # Only the model's own settings, so that a change to any other reuses the stored fit.
    settings = recipe.only(LstmSettings) if kind == "lstm" else recipe.only(NgramSettings)
    [fitted] = yield Stage(f"{name}: training", [Shard(_fit, None, (splits, settings, seed))])
    return Subject(name, ModelFile.from_bytes(fitted["file"].tobytes(), name))


def cross_entropies(subject: Subject, splits: Splits) -> Plan[CrossEntropies]:
    parts = splits.train, splits.dev, splits.test
    bits = yield from score(subject, Forms.concatenate(parts))
    ends = np.cumsum([len(part) for part in parts])
    return CrossEntropies(*(float(part.mean()) for part in np.split(bits, ends[:-1])))


def _fit(context: Context, splits: Splits, settings: LstmSettings | NgramSettings, seed: int) -> Arrays:
    if isinstance(settings, LstmSettings):
        file = fit_lstm(
            splits.train, splits.dev, splits.phones, settings, seed=seed, device=context.device, report=context.report
        )
    else:
        file = fit_ngram(splits.train, splits.phones, settings)
    return {"file": np.frombuffer(file.to_bytes(), np.uint8)}
