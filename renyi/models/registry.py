"""The families of models, by name. Nothing here imports one, so that settings load quickly."""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Member(NamedTuple):
    address: str
    """As a user's own would be given: `package.module:Class`."""
    calibrated: bool = False
    """Whether its default recipe has passed the calibration study, so that it may give a verdict."""


# The best first, by held-out cross-entropy as it usually falls.
FAMILIES = {
    "lstm": Member("renyi.models.lstm.model:Lstm", calibrated=True),
    "kneser-ney": Member("renyi.models.ngram.model:KneserNey"),
    "ngram": Member("renyi.models.ngram.model:Ngram"),
}


def is_address(name: str) -> bool:
    return bool(re.fullmatch(r"\w+(\.\w+)*:[\w.<>]+", name))


def name_of(family: str | type) -> str:
    return family if isinstance(family, str) else f"{family.__module__}:{family.__qualname__}"


def best_model(names: Iterable[str]) -> str:
    """A user's own comes after the LSTM."""
    ranks = {name: rank for rank, name in enumerate(FAMILIES)}
    return min(names, key=lambda name: ranks.get(name, 0.5))
