"""Units of work, and the plans that are made of them."""

import dataclasses
import hashlib
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pydantic
import torch

type Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Asset:
    """Something large that many shards need, such as a model. A worker loads it once."""

    data: bytes
    load: Callable[[bytes, torch.device], Any]

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@dataclass(frozen=True)
class Context:
    """What a worker gives to a shard."""

    device: torch.device
    asset: Any
    memory_share: float
    """The share of its usual memory that the shard should use. It falls when memory has run out."""
    report: Callable[[str], None]
    """Shows a short note of progress."""


@dataclass(frozen=True)
class Shard:
    """The call `function(context, *arguments)`. Its result must depend on the asset and arguments alone."""

    function: Callable[..., Arrays]
    asset: Asset | None
    arguments: tuple[Any, ...] = ()

    def key(self, device_type: str) -> str:
        """A hash of all that the result depends on."""
        name = f"{self.function.__module__}.{self.function.__qualname__}"
        parts = (code_version(), device_type, name, self.asset and self.asset.sha256, self.arguments)
        return hashlib.sha256(repr(_plain(parts)).encode()).hexdigest()[:40]


@dataclass(frozen=True)
class Stage:
    label: str
    shards: Sequence[Shard]


type Plan[T] = Generator[Any, list[Any], T]
"""A computation, written as a generator.

It yields a `Stage` and gets back its shards' results, in order. Or it yields a list of plans, which then share
the workers, and gets back what they return.
"""


def nothing[T](result: T) -> Plan[T]:
    """A plan with no work, to stand for a part that was not asked for."""
    yield []
    return result


def _plain(value: Any) -> Any:
    """The same value in a form whose `repr` is complete and stable."""
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if dataclasses.is_dataclass(value):
        return [_plain(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, pydantic.BaseModel):
        return value.model_dump_json()
    if value is None or isinstance(value, str | int | float | torch.dtype):
        return value
    raise TypeError(f"a shard cannot be keyed by a {type(value).__name__}")


@cache
def code_version() -> str:
    digest = hashlib.sha256(f"{torch.__version__} {np.__version__}".encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()
