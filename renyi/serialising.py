"""JSON that any parser accepts."""

import json
import math
from typing import Any


def to_json(value: Any) -> str:
    """JSON has no infinity and no NaN, so those become null."""
    return json.dumps(_finite(value), indent=2, ensure_ascii=False, default=str)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
