"""A trained model, as the steps of a study hand it to the workers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

import torch

from renyi.measure.tree.crown import Crown, grow_crown
from renyi.measure.tree.trie import Trie
from renyi.measure.tree.walk import fit_batch_size
from renyi.models.file import ModelFile
from renyi.models.loading import build_model
from renyi.models.protocol import Model
from renyi.runtime.shard import Arrays, Asset, Context, Plan, Shard, Stage


class Stream(IntEnum):
    """Mixed into the seed, so that each use of it gets independent numbers."""

    SAMPLE = 1
    SHANNON = 2
    NULL_PARTS = 3
    NULL_WORDS = 4
    REFIT = 5
    GAP = 6
    QUESTIONS = 7
    FOLDS = 8
    SPECTRUM = 9


@dataclass(frozen=True)
class Subject:
    name: str
    file: ModelFile

    @cached_property
    def asset(self) -> Asset:
        return Asset(self.file.to_bytes(), load_model)

    def map(self, label: str, function: Callable[..., Arrays], calls: Iterable[tuple[Any, ...]]) -> Plan[list[Arrays]]:
        """`function(context, *arguments)` for each of `calls`, with the model as `context.asset`."""
        shards = [Shard(function, self.asset, arguments) for arguments in calls]
        return (yield Stage(f"{self.name}: {label}", shards))

    def call(self, label: str, function: Callable[..., Arrays], *arguments: Any) -> Plan[Arrays]:
        return (yield from self.map(label, function, [arguments]))[0]

    def crown(self) -> Plan[Crown]:
        arrays = yield from self.call("likeliest prefixes", _grow_crown)
        return Crown(Trie(arrays["parents"], arrays["symbols"]), arrays["children"])


def batch_size(context: Context) -> int:
    return fit_batch_size(context.asset, context.memory_share)


def load_model(data: bytes, device: torch.device) -> Model:
    return build_model(ModelFile.from_bytes(data, "The model"), device)


def _grow_crown(context: Context) -> Arrays:
    crown = grow_crown(context.asset, batch_size=batch_size(context))
    return {"parents": crown.trie.parents, "symbols": crown.trie.symbols, "children": crown.children}
