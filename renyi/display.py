"""Small helpers for showing results, which any layer may use."""

from collections.abc import Mapping
from html import escape
from itertools import islice
from typing import Any

_ITEMS_SHOWN = 8


class Displayed:
    """In Jupyter, shows a dataclass as a table of its fields."""

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><th>{name}</th><td style='text-align: left'>{escape(_brief(value))}</td></tr>"
            for name, value in vars(self).items()
            if value is not None
        )
        # MathJax would take the $ of DISC for mathematics.
        return f"<table class='tex2jax_ignore mathjax_ignore'><caption>{type(self).__name__}</caption>{rows}</table>"


def spoken(seconds: float) -> str:
    for unit, length in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if (count := seconds / length) >= 2:
            return f"{count:.0f} {unit}" if count < 1e4 else f"{count:.0e} {unit}"
    return f"{seconds:.0f} s"


def _brief(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.10g}"
    if not isinstance(value, Mapping | list | tuple):
        return str(value)
    items = value.items() if isinstance(value, Mapping) else (("", item) for item in value)
    shown = [
        ": ".join(filter(None, [str(key), _brief(item) if isinstance(item, str | int | float) else ""]))
        for key, item in islice(items, _ITEMS_SHOWN)
    ]
    return ", ".join(shown) + ", …" * (len(value) > _ITEMS_SHOWN) if all(shown) else f"{len(value):,} items"
