"""Write a result as JSON, or as the plain data that Python would read from that JSON."""

import json
from typing import Any

from census.algebra.formula import Formula


def _formula_text(value: Any) -> str:
    if isinstance(value, Formula):
        return value.text
    raise TypeError(f"a result cannot hold {type(value).__name__}")


def json_text(result: Any) -> str:
    return json.dumps(result, ensure_ascii=False, default=_formula_text)


def plain(result: Any) -> Any:
    """Return a copy of a result in which each formula is text."""
    if isinstance(result, dict):
        return {key: plain(value) for key, value in result.items()}
    if isinstance(result, list):
        return list(map(plain, result))
    return result.text if isinstance(result, Formula) else result
