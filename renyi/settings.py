"""The base of every group of settings."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

Seed = Annotated[int, Field(ge=0, lt=2**63)]


class Settings(BaseModel):
    """Frozen, and strict about unknown keys. A field's docstring is its help on the command line."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    def only[S: Settings](self, part: type[S]) -> S:
        """The fields that `part` has, and no others."""
        return part(**{name: getattr(self, name) for name in part.model_fields})


def once_each(values: Any) -> list[Any]:
    """A validator for a setting that can be repeated. One value stands for a list of one."""
    values = values if isinstance(values, list | tuple) else [values]
    return [value for index, value in enumerate(values) if value not in values[:index]]


def explain(error: ValidationError, *, flags: bool) -> str:
    """The first problem, in one sentence that names the flag or key."""
    problem = error.errors()[0]
    rule = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if not problem["loc"]:
        return f"{rule[0].upper()}{rule[1:]}."
    key = str(problem["loc"][0])
    name = f"--{key.replace('_', '-')}" if flags else key
    if problem["type"] == "extra_forbidden":
        return f"{name} is not a setting. `renyi run --help` lists them."
    if problem["type"] == "missing":
        return f"{name} is required."
    return f"{name} cannot be {problem['input']}: {rule}."
