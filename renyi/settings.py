"""The base of every group of settings."""

from typing import TypeVar

from pydantic import BaseModel, ConfigDict

S = TypeVar("S", bound="Settings")


class Settings(BaseModel):
    """Frozen, and strict about unknown keys. A field's docstring is its help on the command line."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    def only(self, part: type[S]) -> S:
        """The fields that `part` has, and no others."""
        return part(**{name: getattr(self, name) for name in part.model_fields})
