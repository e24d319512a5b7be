"""Fit under a user's inequalities, such as lavaan's `v > 0`, by finding those that bind as equalities."""

import heapq
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from census.errors import CensusError, InputError, excerpt
from census.fitting.estimation import Estimation
from census.fitting.quantities import value_of
from census.formats.expressions import linear_form
from census.model.definitions import Definition
from census.model.table import Equality, Model

MOST_FITS = 200


def broken(model: Model, values: np.ndarray) -> list[Definition]:
    """Return the inequalities that these values of all cells break by more than rounding error."""
    return [
        each
        for each in model.inequalities
        if all(value_of(model, each.expression, values * (1 + slack)) < 0 for slack in (-1e-9, 1e-9))
    ]


def _tightened(model: Model, binding: frozenset[Definition]) -> Model:
    """Return the model in which these inequalities have become equalities."""
    equalities = list(model.equalities)
    for name, expression in sorted(binding, key=model.inequalities.index):
        weights, constant = linear_form(expression, name)
        equalities.append(Equality(tuple(weights.items()), -constant))
    others = tuple(each for each in model.inequalities if each not in binding)
    return replace(model, equalities=tuple(equalities), inequalities=others)


def within_bounds(model: Model, estimate: Callable[[Model], Estimation]) -> tuple[Model, Estimation]:
    """Return the best fit that keeps every inequality, and the model that has the binding ones as equalities.

    An equality can only worsen a fit. So the best fit so far is tightened by each inequality that it breaks, until
    the best one breaks none.
    """
    waiting: list[tuple[float, int, frozenset[Definition], Model, Estimation | None]] = []
    tried, failures = set[frozenset[Definition]](), []

    def attempt(binding: frozenset[Definition]) -> None:
        tried.add(binding)
        tightened = _tightened(model, binding)
        try:
            found = estimate(tightened)
        except CensusError as error:
            failures.append(error)
            # Any of the inequalities may be the one that stops the estimates from running off.
            heapq.heappush(waiting, (math.inf, len(tried), binding, tightened, None))
        else:
            heapq.heappush(waiting, (found.misfit, len(tried), binding, tightened, found))

    attempt(frozenset())
    while waiting:
        _, _, binding, tightened, found = heapq.heappop(waiting)
        culprits = broken(tightened, np.where(found.determined, found.solutions[0], np.nan)) if found else []
        if found and not culprits:
            found.notes += [
                f"The estimates lie on the bound {excerpt(each.name)}. Standard errors take it as an equality, and "
                "the statistic need not follow the chi-square distribution."
                for each in model.inequalities
                if each in binding
            ]
            return tightened, found
        for each in culprits if found else tightened.inequalities if not binding else ():
            if len(tried) >= MOST_FITS:
                raise InputError(f"the estimates break too many inequalities for {MOST_FITS} fits to settle them")
            if binding | {each} not in tried:
                attempt(binding | {each})
    raise failures[0]
