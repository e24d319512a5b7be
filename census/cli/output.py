"""Prints an answer as JSON or as text."""

import json
from collections.abc import Callable, Iterable
from typing import Any


def print_answer(answer: Any, as_json: bool, describe: Callable[[Any], Iterable[str]]) -> None:
    """`describe` gives the text, whole or as lines."""
    text = json.dumps(answer, ensure_ascii=False) if as_json else describe(answer)
    print(text if isinstance(text, str) else "\n".join(text))
