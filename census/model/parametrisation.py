"""Choose the free parameters θ of a model, and write each cell as a constant plus a linear function of them."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from census.errors import InputError
from census.model.table import Model

_ZERO, _ONE = Fraction(0), Fraction(1)


class Affine(NamedTuple):
    """The value is `constant` plus the sum of weight times θ[index] over the pairs (index, weight) in `terms`."""

    constant: Fraction
    terms: tuple[tuple[int, Fraction], ...] = ()

    def at(self, point: Sequence[Any], number: Callable[[Fraction], Any]) -> Any:
        """Return the value at θ = `point`, where `number` turns a fraction into the point's type of number."""
        return sum((number(weight) * point[index] for index, weight in self.terms), number(self.constant))


class Parametrisation(NamedTuple):
    """`cells` follows the model's table. θ[i] is the value of the cell with the position `free[i]` there."""

    cells: tuple[Affine, ...]
    free: tuple[int, ...]
    labels: dict[str, Affine]


# A linear form has a weight for each cell, by its position in the table, and its constant under the key -1.
_Form = dict[int, Fraction]
_CONSTANT = -1


def _substituted(form: _Form, solved: dict[int, _Form]) -> _Form:
    result: _Form = {}
    for cell, weight in form.items():
        for other, factor in solved.get(cell, {cell: _ONE}).items():
            result[other] = result.get(other, _ZERO) + weight * factor
    return {cell: weight for cell, weight in result.items() if weight}


def parametrise(model: Model) -> Parametrisation:
    """Solve the fixed values, shared labels and equalities for the later cells. Refuse them if they contradict."""
    first: dict[str, int] = {}
    # Each form here is written in cells that are still free.
    solved: dict[int, _Form] = {}
    equations: list[_Form] = []
    for position, cell in enumerate(model.cells):
        twin = first.setdefault(cell.label, position) if cell.label else position
        if cell.fixed is not None:
            solved[position] = {_CONSTANT: cell.fixed}
            if twin != position:
                equations.append({position: _ONE, twin: -_ONE})
        elif twin != position:
            solved[position] = _substituted({twin: _ONE}, solved)
    for weights, constant in model.equalities:
        equation = {_CONSTANT: -constant}
        for label, weight in weights:
            equation[first[label]] = equation.get(first[label], _ZERO) + weight
        equations.append(equation)
    for equation in equations:
        if form := _substituted(equation, solved):
            if (last := max(form)) == _CONSTANT:
                raise InputError("the model's fixed values and equalities contradict each other")
            value = {last: {cell: -weight / form[last] for cell, weight in form.items() if cell != last}}
            solved |= {cell: _substituted(known, value) for cell, known in solved.items() if last in known} | value
    free = tuple(position for position in range(len(model.cells)) if position not in solved)
    index = {position: place for place, position in enumerate(free)}

    def affine(position: int) -> Affine:
        if position in index:
            return Affine(_ZERO, ((index[position], _ONE),))
        form = solved[position]
        terms = tuple((index[cell], weight) for cell, weight in sorted(form.items()) if cell != _CONSTANT)
        return Affine(form.get(_CONSTANT, _ZERO), terms)

    cells = tuple(map(affine, range(len(model.cells))))
    return Parametrisation(cells, free, {label: cells[position] for label, position in first.items()})
