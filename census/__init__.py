"""sem-census answers questions about linear structural equation models. docs/python.md describes its functions."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from census.api.comparing import compare
    from census.api.fitting import fibre, fit, score
    from census.api.lookup import Parameter, Report, connect, convert, lookup
    from census.api.separation import components, d_separation, trek_rule, trek_separation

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
_MODULES = ("lookup", "comparing", "fitting", "separation")


def __getattr__(name: str) -> Any:
    # Every command and job imports this package, so the interface loads when it is first used.
    if name in __all__:
        modules = (importlib.import_module(f"census.api.{module}") for module in _MODULES)
        return next(getattr(module, name) for module in modules if hasattr(module, name))
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("sem-census")
    raise AttributeError(f"module 'census' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
