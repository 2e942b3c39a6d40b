"""Refits: lexicons drawn from a fitted model, each fitted again from scratch by the same method."""

from dataclasses import dataclass, fields, replace
from functools import partial

import numpy as np

from renyi.measure.chance.census import Census, take_census
from renyi.measure.entropy.collision import estimate_collision_entropy
from renyi.measure.tree.words import sample_words, score_prefixes
from renyi.models.family import Method
from renyi.models.forms import Forms
from renyi.models.protocol import Model
from renyi.models.splits import Splits
from renyi.runtime.plans import Plan
from renyi.runtime.shard import Arrays, Context
from renyi.streams import Stream
from renyi.study.trained import TrainedModel, batch_size


@dataclass(frozen=True)
class Observed:
    census: Census
    forms: Forms
    word_bits: np.ndarray


@dataclass(frozen=True)
class Refit:
    census: Census
    forms: Forms
    model_bytes: np.ndarray


def observe(model: TrainedModel, splits: Splits, seed: int) -> Plan[Observed]:
    """The lexicon that `model` was fitted to."""
    forms = Forms.concatenate(splits.parts)
    result = yield from model.call("the lexicon against its model", partial(_observe, forms=forms, seed=seed))
    return Observed(_census_in(result), forms, result["word_bits"])


def refit(model: TrainedModel, splits: Splits, method: Method, seed: int, indices: range) -> Plan[list[Refit]]:
    """Lexicons of the size and split of the real one."""
    work = partial(_refit, method=method, sizes=[len(part) for part in splits.parts], seed=seed)
    label = f"refits {indices.start + 1} to {indices.stop}"
    results = yield from model.map(label, (partial(work, index=index) for index in indices))
    return [Refit(_census_in(each), Forms(each["symbols"], each["lengths"]), each["file"]) for each in results]


def _census_in(result: Arrays) -> Census:
    return Census(**{field.name: result[field.name] for field in fields(Census)})


def _refit(context: Context[Model], method: Method, sizes: list[int], seed: int, index: int) -> Arrays:
    model, rng = context.asset, Stream.REFIT_WORDS.rng(seed, index)
    forms, _ = sample_words(model, sum(sizes), rng, batch_size=batch_size(context))
    parts = np.split(np.arange(len(forms)), np.cumsum(sizes[:-1]))
    splits = Splits(model.phones, *map(forms.take, parts))
    file = method.fit(splits, Stream.REFIT_TRAINING.seed(seed, index), context.device, context.report)
    return _measure(replace(context, asset=method.family.build(file, context.device)), forms, rng) | {
        "symbols": forms.symbols.astype(np.int16),
        "lengths": forms.lengths,
        "file": np.frombuffer(file.to_bytes(), np.uint8),
    }


def _observe(context: Context[Model], forms: Forms, seed: int) -> Arrays:
    return _measure(context, forms, Stream.GAP.rng(seed))


def _measure(context: Context[Model], forms: Forms, rng: np.random.Generator) -> Arrays:
    model, batch = context.asset, batch_size(context)
    word_bits, prefix_bits = score_prefixes(model, forms, batch_size=batch)
    entropy = estimate_collision_entropy(model, len(forms), rng, batch_size=batch)
    return vars(take_census(forms, word_bits, prefix_bits, entropy)) | {"word_bits": word_bits}
