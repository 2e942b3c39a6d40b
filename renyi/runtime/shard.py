"""Units of work."""

import dataclasses
import hashlib
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pydantic
import torch

from renyi.runtime.code import Code

type Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class Asset[A]:
    """Something large that many shards need, such as a model. A worker loads it once."""

    data: bytes
    load: Callable[[bytes, torch.device], A]

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@dataclass(frozen=True)
class Context[A]:
    """What a worker gives to a shard."""

    device: torch.device
    asset: A
    memory_share: float
    """The share of its usual memory that the shard should use. It falls when memory has run out."""
    report: Callable[[str], None]
    """Shows a short note of progress."""


type Work[A] = Callable[[Context[A]], Arrays]
"""A function, or a `partial` of one. Its result must depend on the asset and its arguments alone."""


@dataclass(frozen=True)
class Shard:
    work: Work[Any]
    asset: Asset[Any] | None = None

    @cached_property
    def inputs_sha256(self) -> str:
        """A hash of the function's name, its arguments and the asset."""
        described = _plain((self.work, self.asset and self.asset.sha256), [])
        return hashlib.sha256(repr(described).encode()).hexdigest()

    @cached_property
    def code(self) -> Code:
        """What the function, the classes of its arguments and the asset's loader can run."""
        found: list[Callable[..., object]] = []
        _plain((self.work, self.asset and self.asset.load), found)
        return Code.reached_from(found)

    @property
    def function_name(self) -> str:
        return _name(self.work.func if isinstance(self.work, partial) else self.work)


def _plain(value: object, definitions: list[Callable[..., object]]) -> object:
    """The same value in a form whose `repr` is complete and stable. Its functions and classes join `definitions`."""
    if value is None or isinstance(value, str | int | float | torch.dtype):
        return value
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, partial):
        return _plain((value.func, value.args, sorted(value.keywords.items())), definitions)
    if inspect.ismethod(value):
        return _plain((value.__self__, value.__name__), definitions)
    if inspect.isfunction(value) or inspect.isclass(value):
        definitions.append(value)
        return _name(value)
    if type(value) in (tuple, list):
        return [_plain(item, definitions) for item in value]  # type: ignore[attr-defined]
    if isinstance(value, tuple):
        return _plain((type(value), *value), definitions)
    if dataclasses.is_dataclass(value):
        return _plain((type(value), *(getattr(value, field.name) for field in dataclasses.fields(value))), definitions)
    if isinstance(value, pydantic.BaseModel):
        return _plain((type(value), value.model_dump_json()), definitions)
    raise TypeError(f"a shard cannot be keyed by a {type(value).__name__}")


def _name(definition: Callable[..., object]) -> str:
    return f"{definition.__module__}.{definition.__qualname__}"
