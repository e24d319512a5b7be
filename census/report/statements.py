"""Write sets, paths, constraints and graphs as text, in the user's names."""

from collections.abc import Mapping, Sequence
from typing import Any

from census.formats.edges import name_text
from census.graph.mixed import NamedGraph
from census.graph.walks import Walk
from census.kernels.bits import members
from census.model.table import Model

# Text names this many members of a set at most; JSON has them all.
_SHOWN_NAMES = 12


def names_of(named: NamedGraph | Model, nodes: int) -> list[str]:
    return [named.names[node] for node in members(nodes)]


def path_text(named: NamedGraph | Model, walk: Walk) -> str:
    return " ".join(f"{arrow} {name_text(named.names[node])}" for arrow, node in walk).lstrip()


def listed(names: Sequence[str], most: int = _SHOWN_NAMES) -> str:
    shown = ", ".join(map(name_text, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def braced(names: Sequence[str]) -> str:
    return "{" + listed(names) + "}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def independence_text(first: Sequence[str], second: Sequence[str], given: Sequence[str]) -> str:
    return f"{listed(first)} ⊥ {listed(second)}" + (f" | {listed(given)}" if given else "")


def _controlling(given: Sequence[str], most: int) -> str:
    return f", controlling for {listed(given, most)}" if given else ""


def uncorrelated_text(first: Sequence[str], second: Sequence[str], given: Sequence[str], most: int) -> str:
    """Say an independence in plain words, with at most `most` names of each set."""
    verb = "is" if len(first) == 1 else "are"
    return f"{listed(first, most)} {verb} uncorrelated with {listed(second, most)}{_controlling(given, most)}"


def only_through_text(
    first: Sequence[str], second: Sequence[str], through: Sequence[str], given: Sequence[str], most: int
) -> str:
    """Say a bound on a rank in plain words, with at most `most` names of each set."""
    claim = f"{listed(first, most)} relate to {listed(second, most)} only through {listed(through, most)}"
    return claim + _controlling(given, most)


def submatrix_text(rows: Sequence[str], columns: Sequence[str]) -> str:
    return f"Σ[{braced(rows)}, {braced(columns)}]"


def minor_text(rows: Sequence[str], columns: Sequence[str]) -> str:
    """Return the claim that a minor vanishes, said as an independence if it is one."""
    given = [name for name in rows if name in columns]
    if len(given) == len(rows) - 1:
        first, second = ([name for name in side if name not in given] for side in (rows, columns))
        return independence_text(first, second, given)
    return f"det {submatrix_text(rows, columns)} = 0"


def cut_text(left: Sequence[str], right: Sequence[str]) -> str:
    """Return where the treks between two sets can be stopped."""
    sides = [f"{braced(cut)} on its {side} side" for cut, side in ((left, "left"), (right, "right")) if cut]
    return f"every trek meets {' or '.join(sides)}" if sides else "no trek joins them"


def edges_text(graph: Mapping[str, Any]) -> str:
    """Return the edges of a graph's record."""
    edges = [
        f"{name_text(a)} {arrow} {name_text(b)}"
        for kind, arrow in (("directed", "->"), ("bidirected", "<->"))
        for a, b in graph[kind]
    ]
    return ", ".join(edges) or "no edges"
