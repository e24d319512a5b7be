"""A user can define quantities from labelled parameters, as in lavaan's `indirect := a*b`."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias


class Call(NamedTuple):
    """A call applies one of `+ - * / ^` to two expressions, or a function such as `sqrt` to one."""

    operation: str
    arguments: tuple["Expression", ...]


# A string is a cell's label. Readers write out earlier definitions in place of their names, and -x as 0 - x.
Expression: TypeAlias = Fraction | str | Call

ARITHMETIC: Mapping[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}


class Definition(NamedTuple):
    name: str
    expression: Expression


def evaluate(
    expression: Expression,
    leaf: Callable[[Fraction | str], Any],
    operations: Mapping[str, Callable[..., Any]] = ARITHMETIC,
) -> Any:
    """Return the expression's value, where `leaf` gives that of each number and label."""
    if isinstance(expression, Call):
        return operations[expression.operation](*(evaluate(each, leaf, operations) for each in expression.arguments))
    return leaf(expression)


def labels_in(expression: Expression) -> set[str]:
    if isinstance(expression, Call):
        return set().union(*map(labels_in, expression.arguments))
    return {expression} if isinstance(expression, str) else set()
