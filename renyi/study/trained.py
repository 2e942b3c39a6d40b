"""A trained model, as the steps of a study hand it to the workers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from renyi.measure.tree.crown import Crown, grow_crown
from renyi.measure.tree.trie import Trie
from renyi.measure.tree.walk import fit_batch_size
from renyi.models.family import Family
from renyi.models.file import ModelFile
from renyi.models.loading import read_model
from renyi.models.protocol import Model
from renyi.runtime.plans import Plan, compute
from renyi.runtime.shard import Arrays, Asset, Context, Shard, Work


@dataclass
class TrainedModel:
    name: str
    file: ModelFile
    family: Family
    _crown: Crown | None = None

    @classmethod
    def read(cls, path: Path, family: str | type | None = None, name: str = "") -> Self:
        file = read_model(path)
        return cls(name or file.kind, file, Family.of_file(file, str(path), family))

    @cached_property
    def asset(self) -> Asset[Model]:
        return Asset(self.file.to_bytes(), self.family.load)

    @property
    def finite_state(self) -> bool:
        return self.family.model_class.finite_state

    def map(self, label: str, works: Iterable[Work[Model]]) -> Plan[list[Arrays]]:
        """A shard for each of `works`, with the model as `context.asset`."""
        return compute(f"{self.name}: {label}", (Shard(work, self.asset) for work in works))

    def call(self, label: str, work: Work[Model]) -> Plan[Arrays]:
        [result] = yield from self.map(label, [work])
        return result

    def crown(self) -> Plan[Crown]:
        if self._crown is None:
            arrays = yield from self.call("likeliest prefixes", _grow_crown)
            self._crown = Crown(Trie(arrays["parents"], arrays["symbols"]), arrays["children"])
        return self._crown


def batch_size(context: Context[Model]) -> int:
    return fit_batch_size(context.asset, context.memory_share)


def _grow_crown(context: Context[Model]) -> Arrays:
    crown = grow_crown(context.asset, batch_size=batch_size(context))
    return {"parents": crown.trie.parents, "symbols": crown.trie.symbols, "children": crown.children}
