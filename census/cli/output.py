"""Print an answer as JSON or as text."""

from collections.abc import Callable
from typing import Any

from census.render import terminal
from census.render.data import json_text
from census.render.document import Document


def print_result(result: Any, as_json: bool, describe: Callable[[Any], Document]) -> None:
    print(json_text(result) if as_json else terminal.text(describe(result)))
