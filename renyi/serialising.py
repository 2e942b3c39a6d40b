"""JSON that any parser accepts."""

import json
import math
from typing import Any


def to_json(value: Any) -> str:
    """A dictionary gets a line for each key. JSON has no infinity and no NaN, so those become null."""
    if isinstance(value, dict) and value:
        return "{\n" + ",\n".join(f"  {_compact(key)}: {_compact(item)}" for key, item in value.items()) + "\n}"
    return _compact(value)


def _compact(value: Any) -> str:
    """Without `indent`, the encoder runs in C."""
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=str)
    except ValueError:
        return json.dumps(_finite(value), ensure_ascii=False, default=str)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
