"""Fit: from a lexicon's splits to a trained model and its cross-entropies."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from renyi.display import Displayed
from renyi.models.family import Method
from renyi.models.file import ModelFile
from renyi.models.forms import Forms
from renyi.models.protocol import Check
from renyi.models.splits import Splits
from renyi.runtime.plans import Plan, Task, compute, together
from renyi.runtime.runs import Files
from renyi.runtime.shard import Arrays, Context, Shard
from renyi.study.cases import Case
from renyi.study.steps.result import Columns, StepResult, Tables
from renyi.study.trained import TrainedModel
from renyi.study.words import score


@dataclass(frozen=True)
class CrossEntropies(Displayed):
    """Mean surprisals, in bits per word."""

    train_bits: float
    dev_bits: float
    test_bits: float


@dataclass(frozen=True)
class TrainingRun:
    model: TrainedModel
    curve: pd.DataFrame
    seconds: float


@dataclass(frozen=True)
class Fit(StepResult):
    model: TrainedModel
    model_file: str
    curve: pd.DataFrame
    cross_entropies: CrossEntropies

    def columns(self) -> Columns:
        return vars(self.cross_entropies)

    def tables(self) -> Tables:
        return {"curves": self.curve}

    def files(self) -> Files:
        return {self.model_file: self.model.asset.data}


def run(case: Case) -> Plan[Fit]:
    """It also grows the crown, which the later steps share."""
    trained = yield from train(case.name, case.splits, case.method, case.seed)
    bits = Task(cross_entropies(trained.model, case.splits))
    yield from together(bits, Task(trained.model.crown()))
    return Fit(trained.model, case.model_file, trained.curve, bits.result)


def train(name: str, splits: Splits, method: Method, seed: int) -> Plan[TrainingRun]:
    [fitted] = yield from compute(f"{name}: training", [Shard(partial(_fit, method=method, splits=splits, seed=seed))])
    model = TrainedModel(name, ModelFile.from_bytes(fitted["file"].tobytes(), name), method.family)
    curve = pd.DataFrame(fitted["curve"], columns=list(Check._fields)).astype({"step": int})
    return TrainingRun(model, curve, float(fitted["seconds"]))


def cross_entropies(model: TrainedModel, splits: Splits) -> Plan[CrossEntropies]:
    bits = yield from score(model, Forms.concatenate(splits.parts))
    train, dev, test = np.split(bits, np.cumsum([len(splits.train), len(splits.dev)]))
    return CrossEntropies(train_bits=float(train.mean()), dev_bits=float(dev.mean()), test_bits=float(test.mean()))


def _fit(context: Context[None], method: Method, splits: Splits, seed: int) -> Arrays:
    curve: list[Check] = []
    file = method.fit(splits, seed, context.device, context.report, curve)
    return {"file": np.frombuffer(file.to_bytes(), np.uint8), "curve": np.reshape(curve, (-1, len(Check._fields)))}
