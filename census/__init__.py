"""A census of linear structural equation models. docs/python.md describes these functions."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from census.api import (
        Parameter,
        Report,
        compare,
        components,
        connect,
        convert,
        d_separation,
        fibre,
        fit,
        lookup,
        score,
        trek_rule,
        trek_separation,
    )

__all__ = [
    "Parameter",
    "Report",
    "compare",
    "components",
    "connect",
    "convert",
    "d_separation",
    "fibre",
    "fit",
    "lookup",
    "score",
    "trek_rule",
    "trek_separation",
]


def __getattr__(name: str) -> Any:
    # Every command and job imports this package, so the interface loads when it is first used.
    if name in __all__:
        return getattr(importlib.import_module("census.api"), name)
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("sem-census")
    raise AttributeError(f"module 'census' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
