"""These types hold what a maximisation found, in the units of the data, with the covariances of its estimates."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from census.fitting.optimise import curvatures
from census.fitting.precision import floats, inverse, is_definite, is_precise
from census.model.table import Cell

# Each list of solutions or critical points stops here, and says that it is incomplete.
MAX_LISTED = 256
# A curvature below this share of the largest is taken as zero.
FLAT, _PRECISELY_FLAT = 1e-12, 1e-90

# These claims about a maximum run from the weakest to the strongest.
Standing: TypeAlias = Literal["best_found", "best_critical_point", "global"]


class Count(NamedTuple):
    """This says if finitely many values of a quantity fit equally, and how many. None is undecided or infinite."""

    finite: bool | None
    degree: int | None = None


class Spread(NamedTuple):
    """This holds the covariance matrix of some cells' estimates, if it exists. Two spreads are independent."""

    positions: np.ndarray
    covariance: np.ndarray | None


class Point(NamedTuple):
    """This is a critical point whose discrepancy is `loss` above that of the estimates."""

    loss: float
    local_maximum: bool
    values: np.ndarray | None
    on_boundary: bool = False


@dataclass
class Estimation:
    """Each array of values has an entry for every cell of the model, and `determined` marks those that mean something.

    `solutions` fit equally well, the reported one first; after the first `up_to_sign` they are changes of sign.
    `misfit` is the discrepancy less that of a perfect fit. `variances` has each group's total variances of all
    variables, or NaN where one is not determined.
    """

    solutions: list[np.ndarray]
    up_to_sign: int
    solutions_complete: bool
    determined: np.ndarray
    counts: list[Count]
    spreads: list[Spread]
    covariances: list[np.ndarray]
    means: Sequence[np.ndarray | None]
    variances: np.ndarray
    misfit: float
    dimension: int
    standing: Standing
    points: list[Point]
    points_complete: bool = False
    ml_degree: int | None = None
    may_have_boundary: bool | None = None
    sign_changes: tuple[tuple[int, ...], ...] = ()
    notes: list[str] = field(default_factory=list)
    undecided: list[str] = field(default_factory=list)


def warnings(subject: str, shaky: bool, singular: bool) -> list[str]:
    return shaky * [
        f"Some parameters of {subject} are identified for most data but not at this estimate, so they get no number."
    ] + singular * [
        f"The information on {subject} is singular at the estimate: there are no standard errors, and the statistic "
        "need not follow the chi-square distribution."
    ]


def units_of(cells: Sequence[Cell], scales: np.ndarray) -> np.ndarray:
    """Return the value that each cell has if it is 1 when the variables are divided by `scales`."""
    first, second = scales[np.array([cell.nodes for cell in cells], dtype=int).reshape(-1, 2).T]
    kinds = np.array([cell.kind for cell in cells])
    return np.select([kinds == "directed", kinds == "intercept"], [second / first, first], first * second)


def generalised_inverse(information: np.ndarray, rank: int) -> np.ndarray | None:
    """Return None if the information has less than its usual rank.

    The variance of an identified quantity is the same under every generalised inverse.
    """
    diagonal = floats(information.diagonal())
    if is_precise(information):
        # A tiny ridge takes a share of 1 in each flat direction.
        ridged = inverse(information + np.diag(_PRECISELY_FLAT * diagonal))
        flat = _PRECISELY_FLAT * diagonal @ floats(ridged.diagonal())
        return floats(ridged @ information @ ridged) if flat < len(diagonal) - rank + 1e-6 else None
    if rank == len(diagonal):
        if not is_definite(information - np.diag(FLAT * diagonal)):
            return None
        units = np.outer(diagonal**-0.5, diagonal**-0.5)
        return np.linalg.inv(information * units) * units
    eigenvalues, directions = curvatures(information)
    kept = slice(len(diagonal) - rank, None)
    if (eigenvalues[kept] < FLAT * eigenvalues[-1]).any():
        return None
    return directions[:, kept] / eigenvalues[kept] @ directions[:, kept].T
