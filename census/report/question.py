"""Read what a user asks of a model: total effects, and whether an adjustment set is valid for them."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from census.errors import InputError, excerpt
from census.formats.edges import read_edges
from census.formats.options import ReadOptions
from census.formats.read import model_from_text
from census.model.table import Model


class Question(NamedTuple):
    """`effects` are (cause, outcome) pairs. `adjusted` is None if the user proposed no set.

    `formulas` is false for a report that shows none, and so need not wait for them.
    """

    effects: tuple[tuple[int, int], ...] = ()
    adjusted: tuple[int, ...] | None = None
    formulas: bool = True


def _variable(model: Model, name: str, source: str) -> int:
    if name not in model.names:
        replaced = "; a latent cause of just two nodes is read as a bidirected edge" * bool(model.replaced)
        raise InputError(f"{source} names {name[:80]!r}, which is not a node of the model{replaced}")
    return model.names.index(name)


def _pair(model: Model, names: Sequence[str]) -> tuple[int, int]:
    if len(names) != 2 or names[0] == names[1]:
        raise InputError(f"{excerpt(', '.join(names))} is not an effect: give a cause and a different outcome")
    cause, outcome = (_variable(model, name, f"the effect {excerpt(' -> '.join(names))}") for name in names)
    return cause, outcome


def _effects(model: Model, text: str | Sequence[str]) -> list[tuple[int, int]]:
    if not isinstance(text, str):
        return [_pair(model, text)]
    cause, _, outcome = map(str.strip, text.partition("->"))
    if cause != outcome and {cause, outcome} <= set(model.names):  # Here a name such as x:w needs no quotes.
        return [(model.names.index(cause), model.names.index(outcome))]
    syntax = "lavaan" if "~" in text and "->" not in text and "<-" not in text else "edges"
    asked = model_from_text(text, ReadOptions(format=syntax, keep_latents=True))
    if not asked.diagram.directed or any(cell.kind == "bidirected" and not cell.default for cell in asked.cells):
        raise InputError(f'{excerpt(text)} is not an effect: write it as "cause -> outcome"')
    nodes = [_variable(model, name, f"the effect {excerpt(text)}") for name in asked.names]
    return [(nodes[cause], nodes[outcome]) for cause, outcome in asked.diagram.directed]


def read_nodes(text: str, model: Model) -> list[str]:
    """Return the names in a list with commas, which may be empty or stand in braces, as the reports print a set."""
    if text in model.names:
        return [text]
    inner = text.strip().removeprefix("{").removesuffix("}")
    if set(names := [name.strip() for name in inner.split(",") if name.strip()]) <= set(model.names):
        return names
    listed = read_edges(inner)
    if listed.graph.directed or listed.graph.bidirected:
        raise InputError(f"{excerpt(text)} has an edge, where a list of nodes such as `a, b` is expected")
    return list(listed.names)


def question_of(
    model: Model, effects: Iterable[str] | list[str | list[str]] = (), adjust: str | Iterable[str] | None = None
) -> Question:
    """Read effects, each "x -> y" or a pair, and names to adjust for. The model's roles supply what is missing."""
    roles = model.roles
    own = tuple(pair for pair in product(roles.exposures, roles.outcomes) if pair[0] != pair[1])
    pairs = tuple(pair for text in effects for pair in _effects(model, text)) or own
    if adjust is None:
        return Question(pairs, roles.adjusted)
    if not pairs:
        raise InputError('an adjustment set needs an effect to be judged for: add --effect "cause -> outcome"')
    names = read_nodes(adjust, model) if isinstance(adjust, str) else adjust
    adjusted = sorted({_variable(model, name, "the adjustment set") for name in names})
    if hidden := model.latent.intersection(adjusted):
        raise InputError(f"the adjustment set names {model.names[min(hidden)]!r}, which is not observed")
    return Question(pairs, tuple(adjusted))
