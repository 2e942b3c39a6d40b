"""Refits: lexicons drawn from a fitted model, each fitted again from scratch by the same method."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch

from renyi.lexicon.entries import count_pairs
from renyi.measure.chance.gap import gap
from renyi.measure.entropy.collision import estimate_collision_entropy
from renyi.measure.tree.words import sample_words, score_words
from renyi.models.family import Method
from renyi.models.forms import Forms
from renyi.models.protocol import Model
from renyi.models.splits import Splits
from renyi.runtime.plans import Plan
from renyi.runtime.shard import Arrays, Context
from renyi.streams import Stream
from renyi.study.trained import TrainedModel, batch_size


@dataclass(frozen=True)
class Refit:
    forms: Forms
    model_bytes: np.ndarray
    gap: float
    pairs: int


def measure_gap(model: TrainedModel, splits: Splits, seed: int) -> Plan[float]:
    """Of the lexicon that `model` was fitted to."""
    work = partial(_observe, forms=Forms.concatenate(splits.parts), seed=seed)
    return float((yield from model.call("the lexicon's gap", work))["gap"])


def refit(model: TrainedModel, splits: Splits, method: Method, seed: int, indices: range) -> Plan[list[Refit]]:
    """Lexicons of the size and split of the real one."""
    work = partial(_refit, method=method, sizes=[len(part) for part in splits.parts], seed=seed)
    results = yield from model.map("refits", (partial(work, index=index) for index in indices))
    return [
        Refit(Forms(each["symbols"], each["lengths"]), each["file"], gap=float(each["gap"]), pairs=int(each["pairs"]))
        for each in results
    ]


def _refit(context: Context[Model], method: Method, sizes: list[int], seed: int, index: int) -> Arrays:
    model, rng = context.asset, Stream.REFIT_WORDS.rng(seed, index)
    forms, _ = sample_words(model, sum(sizes), rng, batch_size=batch_size(context))
    parts = np.split(np.arange(len(forms)), np.cumsum(sizes[:-1]))
    splits = Splits(model.phones, *map(forms.take, parts))
    file = method.fit(splits, Stream.REFIT_TRAINING.seed(seed, index), context.device, context.report)
    return _measure_gap(replace(context, asset=method.family.build(file, context.device)), forms, rng) | {
        "symbols": forms.symbols.astype(np.int16),
        "lengths": forms.lengths,
        "file": np.frombuffer(file.to_bytes(), np.uint8),
    }


def _observe(context: Context[Model], forms: Forms, seed: int) -> Arrays:
    return _measure_gap(context, forms, Stream.GAP.rng(seed))


def _measure_gap(context: Context[Model], forms: Forms, rng: np.random.Generator) -> Arrays:
    model, batch = context.asset, batch_size(context)
    bits = score_words(model, forms, batch_size=batch, precision=torch.float32)
    entropy = estimate_collision_entropy(model, len(forms), rng, batch_size=batch)
    pairs = count_pairs(Counter(forms.decode(model.phones)))
    return {"gap": np.array(gap(pairs, bits, entropy)), "pairs": np.array(pairs)}
