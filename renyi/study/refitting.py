"""Refits: lexicons drawn from a fitted model, each fitted again from scratch by the same method."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch

from renyi.lexicon.entries import count_pairs
from renyi.measure.chance.calibrated import gap
from renyi.measure.entropy.collision import estimate_collision_entropy
from renyi.measure.tree.words import sample_words, score_words
from renyi.models.forms import Forms
from renyi.models.loading import build_model
from renyi.models.splits import Splits
from renyi.runtime.shard import Arrays, Context, Plan, Shard, Stage
from renyi.study.fitting import Method
from renyi.study.subject import Stream, Subject, batch_size


class Refits(NamedTuple):
    observed_gap: float
    gaps: np.ndarray
    pairs: np.ndarray


class Refitted(NamedTuple):
    """A lexicon that was drawn, and the bytes of the model that was then fitted to it."""

    forms: Forms
    model: np.ndarray


def refit(
    subject: Subject, splits: Splits, method: Method, seed: int, count: int
) -> Plan[tuple[Refits, list[Refitted]]]:
    """The gap of the lexicon that `subject` was fitted to, and those of `count` lexicons of its size and split."""
    sizes = [len(part) for part in splits.parts]
    shards = [Shard(_refit, subject.asset, (method, sizes, seed, index)) for index in range(count)]
    own = Shard(_observe, subject.asset, (Forms.concatenate(splits.parts), seed))
    *results, observed = yield Stage(f"{subject.name}: refits", [*shards, own])
    gaps, pairs = (np.array([result[name] for result in results]) for name in ("gap", "pairs"))
    refitted = [Refitted(Forms(result["symbols"], result["lengths"]), result["file"]) for result in results]
    return Refits(float(observed["gap"]), gaps, pairs), refitted


def _refit(context: Context, method: Method, sizes: list[int], seed: int, index: int) -> Arrays:
    model, rng = context.asset, np.random.default_rng((seed, Stream.REFIT, index))
    forms, _ = sample_words(model, sum(sizes), rng, batch_size=batch_size(context))
    parts = np.split(np.arange(len(forms)), np.cumsum(sizes[:-1]))
    file = method.fit(context, Splits(model.phones, *map(forms.take, parts)), int(rng.integers(2**63)))
    return _measure_gap(replace(context, asset=build_model(file, context.device)), forms, rng) | {
        "symbols": forms.symbols.astype(np.int16),
        "lengths": forms.lengths,
        "file": np.frombuffer(file.to_bytes(), np.uint8),
    }


def _observe(context: Context, forms: Forms, seed: int) -> Arrays:
    return _measure_gap(context, forms, np.random.default_rng((seed, Stream.GAP)))


def _measure_gap(context: Context, forms: Forms, rng: np.random.Generator) -> Arrays:
    model, batch = context.asset, batch_size(context)
    bits = score_words(model, forms, batch_size=batch, precision=torch.float32)
    entropy = estimate_collision_entropy(model, len(forms), rng, batch_size=batch)
    pairs = count_pairs(Counter(forms.decode(model.phones)))
    return {"gap": np.array(gap(pairs, bits, entropy)), "pairs": np.array(pairs)}
