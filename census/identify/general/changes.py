"""Make the changes to a model that can identify it."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import count
from typing import Literal, NamedTuple

from census.model.table import Cell, Equality, Model


class Change(NamedTuple):
    """Fix a cell at `value`, equate two cells, drop an edge, or give `variable` a new indicator or instrument."""

    kind: Literal["fix", "equate", "drop", "indicator", "instrument"]
    cells: tuple[int, ...] = ()
    value: Fraction | None = None
    variable: int | None = None


def _unused(stem: str, taken: Iterable[str | None]) -> str:
    used = set(taken)
    return next(name for number in count(1) if (name := f"{stem}{number if number > 1 else ''}") not in used)


def changed(model: Model, changes: Iterable[Change]) -> Model:
    """Return the model after the changes. Its cells and variables keep their positions, and new ones follow them."""
    names, cells, equalities = list(model.names), list(model.cells), list(model.equalities)
    for change in changes:
        if change.variable is not None:
            new, is_indicator = len(names), change.kind == "indicator"
            names.append(_unused(f"{names[change.variable]}_{change.kind}", names))
            edge = (change.variable, new) if is_indicator else (new, change.variable)
            for group in range(model.groups):
                cells += [Cell("directed", edge, group, loading=is_indicator), Cell("variance", (new, new), group)]
                cells += [Cell("intercept", (new, new), group)] * model.has_means
        elif change.kind == "equate":
            labels = [label for position in change.cells if (label := cells[position].label)]
            if len(labels) == 2:
                equalities.append(Equality(((labels[0], Fraction(1)), (labels[1], Fraction(-1))), Fraction(0)))
                continue
            taken = [*names, *(cell.label for cell in cells), *(each.name for each in model.definitions)]
            label = labels[0] if labels else _unused("same", taken)
            for position in change.cells:
                cells[position] = cells[position]._replace(label=label, default=False)
        else:
            (position,) = change.cells
            cells[position] = cells[position]._replace(fixed=change.value or Fraction(0), default=False)
    return replace(model, names=tuple(names), cells=tuple(cells), equalities=tuple(equalities))
