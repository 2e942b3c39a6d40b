"""A class of models, built in or a user's own: how to find it, fit it, and build it from a file."""

import importlib
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self, cast

import torch

from renyi.errors import RenyiError
from renyi.models.file import ModelFile
from renyi.models.laws import check_class, check_laws
from renyi.models.protocol import Check, Model, Training
from renyi.models.registry import FAMILIES, is_address, name_of
from renyi.models.settings import FitSettings
from renyi.models.splits import Splits
from renyi.streams import Stream


@dataclass(frozen=True)
class Family:
    name: str
    """As in `--model`."""
    model_class: type[Model]

    @classmethod
    def find(cls, given: str | type) -> Self:
        """Only for what the user gave. A name that comes from a model file goes through `of_file`."""
        if isinstance(given, str) and given in FAMILIES:
            return cls(given, _import(FAMILIES[given].address))
        if isinstance(given, str) and not {"", str(Path.cwd())} & set(sys.path):
            sys.path.append(str(Path.cwd()))  # where `python -m` would look, but last
        model_class = _import(given) if isinstance(given, str) else given
        check_class(model_class, name_of(given))
        return cls(name_of(given), model_class)

    @classmethod
    def of_file(cls, file: ModelFile, name: str, given: str | type | None = None) -> Self:
        """A file never chooses what is imported. A user's class may have moved to another module."""
        if given is not None and _class_name(name_of(given)) != _class_name(file.kind):
            raise RenyiError(f"{name} holds a model of the kind {file.kind!r}, and --model gives {name_of(given)!r}.")
        if given is not None or file.kind in FAMILIES:
            return cls.find(given or file.kind)
        if is_address(file.kind):
            raise RenyiError(
                f"{name} was fitted by the class {file.kind}, and renyi runs no code that a file names. If you have "
                f"that class and trust it, add --model {file.kind} (in Python, family=)."
            )
        raise RenyiError(f"{name} holds a model of the kind {file.kind!r}, which this release lacks. Upgrade renyi.")

    @property
    def calibrated(self) -> bool:
        return self.name in FAMILIES and FAMILIES[self.name].calibrated

    def build(self, file: ModelFile, device: torch.device) -> Model:
        """A user's model is held to the laws each time, since one that breaks them gives wrong figures in silence."""
        model = self.model_class(file, device)
        if self.name not in FAMILIES:
            check_laws(model, self.name)
        return model

    def load(self, data: bytes, device: torch.device) -> Model:
        return self.build(ModelFile.from_bytes(data, "The model"), device)


@dataclass(frozen=True)
class Method:
    """A family and its recipe: all that a fit depends on besides its words and seed."""

    family: Family
    recipe: object

    @classmethod
    def choose(cls, given: str | type, settings: FitSettings, splits: Splits) -> Self:
        family = Family.find(given)
        return cls(family, family.model_class.recipe(settings.only(FitSettings), splits))

    def fit(
        self,
        splits: Splits,
        seed: int,
        device: torch.device,
        report: Callable[[str], None] = lambda _: None,
        curve: list[Check] | None = None,
    ) -> ModelFile:
        """torch's own generator follows `seed` during the fit, and is then put back."""
        with torch.random.fork_rng(devices=[device] if device.type == "cuda" else []):
            torch.manual_seed(Stream.TORCH.seed(seed))  # noqa: TID251
            training = Training(self.family.name, splits, self.recipe, seed, device, report, curve)
            file = self.family.model_class.fit(training)
        if not isinstance(file, ModelFile):
            raise RenyiError(f"The `fit` of {self.family.name} must return `training.file(…)`, with its arrays.")
        return file


def _import(address: str) -> type[Model]:
    module, _, path = address.partition(":")
    try:
        found: object = importlib.import_module(module)
    except ModuleNotFoundError as error:
        cure = "Install it, or run renyi in the folder that holds it."
        raise RenyiError(f"Cannot import {address}: there is no module {error.name}. {cure}") from error
    for name in path.split("."):
        found = getattr(found, name, None)
    if not inspect.isclass(found):
        raise RenyiError(f"The module {module} has no class {path}. Give --model as package.module:Class.")
    return cast(type[Model], found)


def _class_name(name: str) -> str:
    """A built-in family keeps its name, and a user's keeps the colon, so that neither passes for the other."""
    return f":{name.replace(':', '.').rpartition('.')[2]}" if is_address(name) else name
