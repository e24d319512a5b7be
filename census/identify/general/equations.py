"""Write the equations that the parameters of a model meet on the fibre through one point.

The covariances and means that involve a latent variable are unknowns beside the parameters. Write e_v for the error
of v, which is X_v less its parents times their coefficients. Then there are three kinds of equation:

    cov(X_y, e_v) = 0       if no half-trek leads from v to y
    E e_v = ν_v             if the model has means
    cov(e_a, e_v) = Ω[a,v]  where the first kind does not imply it

Together they say that (I − Λ)ᵀ Σ (I − Λ) = Ω. None has a degree above 3, however long the model's paths are.
"""

from collections import Counter
from typing import NamedTuple

from census.algebra.pivots import rows_of
from census.graph.structure import closure, reverse, union_over
from census.identify.general.point import ModelPoint
from census.kernels.bits import mask_of, members

# A term is a sign and the unknowns that it multiplies.
Term = tuple[int, tuple[int, ...]]


class Equation(NamedTuple):
    """This is the equation of e_head with X_other, or with e_other if `of_errors`. Node n stands for the constant 1."""

    group: int
    head: int
    other: int
    of_errors: bool = False


class Group:
    """This holds the cells of one group that are not zero, each as the number of its unknown."""

    def __init__(self, n: int, first: int) -> None:
        self.n, self.first = n, first
        self.coefficients: list[dict[int, int]] = [{} for _ in range(n)]
        # Ω[a, b] under (a, b) with a ≤ b, and the intercept of v under (v, n).
        self.errors: dict[tuple[int, int], int] = {}
        self.parents: list[int] = []
        self.children: list[int] = []
        # This has for each node the ends of the half-treks from it.
        self.reached: list[int] = []
        # These are the values of the covariances, with the means as one more row and column.
        self.moments: list[list[int]] = []
        # This has for each node those whose covariance with it the model forces to be zero.
        self.uncorrelated: list[int] = []

    def moment(self, a: int, b: int) -> int:
        """Return the number of the unknown for a covariance, or for a mean if one of the nodes is n."""
        return self.first + (a * (self.n + 1) + b if a < b else b * (self.n + 1) + a)

    def find_half_treks(self) -> None:
        self.parents = [mask_of(tails) for tails in self.coefficients]
        self.children = reverse(self.parents)
        starts, descendants = [0] * self.n, closure(self.children)
        for a, b in self.errors:
            if b < self.n:
                starts[a] |= 1 << b
                starts[b] |= 1 << a
        self.reached = [union_over(descendants, nodes) for nodes in starts]


class Equations:
    """The unknowns are numbered: first the parameters, then the cells that are no parameter, then the moments."""

    def __init__(self, point: ModelPoint) -> None:
        self.point, self.model, self.n = point, point.model, point.model.n
        self.parameters = len(point.values)
        self.first_moment = self.parameters + len(self.model.cells)
        self.groups = [Group(self.n, self.first_moment + g * (self.n + 1) ** 2) for g in range(self.model.groups)]
        self.values = [*map(int, point.values), *point.cell_values]
        affines = point.parametrisation.cells
        uses = Counter(index for affine in affines for index, _ in affine.terms)
        # These parameters occur in one equation only, as its right side. That equation binds nothing else.
        self.absorbing: set[int] = set()
        for position, (cell, (constant, terms)) in enumerate(zip(self.model.cells, affines, strict=True)):
            if constant or terms:
                plain = not constant and len(terms) == 1 and terms[0][1] == 1
                unknown, (a, b) = terms[0][0] if plain else self.parameters + position, cell.nodes
                if cell.kind == "directed":
                    self.groups[cell.group].coefficients[b][a] = unknown
                else:
                    self.groups[cell.group].errors[a, self.n if cell.kind == "intercept" else b] = unknown
                    if plain and uses[unknown] == 1:
                        self.absorbing.add(unknown)
        for group, moments in zip(self.groups, point.moments, strict=True):
            group.find_half_treks()
            means = [*map(int, moments.means.entries()), 0]
            group.moments = [[*row, mean] for row, mean in zip(rows_of(moments.covariance), means, strict=False)]
            group.moments.append(means)
            group.uncorrelated = [mask_of(y for y, value in enumerate(row) if not value) for row in group.moments]

    def place(self, unknown: int) -> tuple[int, int, int]:
        """Return the group and the two nodes of a moment."""
        group, entry = divmod(unknown - self.first_moment, (self.n + 1) ** 2)
        return group, *divmod(entry, self.n + 1)

    def value(self, unknown: int) -> int:
        if unknown < self.first_moment:
            return self.values[unknown]
        group, a, b = self.place(unknown)
        return self.groups[group].moments[a][b]

    def of_errors(self) -> list[Equation]:
        """Return the equations of the second and third kind."""
        found = []
        for index, group in enumerate(self.groups):
            for v, reached in enumerate(group.reached):
                others = [a for a in members(reached & -(1 << v)) if group.reached[a] >> v & 1]
                found += [Equation(index, v, a, True) for a in others + [self.n] * self.model.has_means]
        return found

    def right_side(self, equation: Equation) -> int | None:
        return self.groups[equation.group].errors.get(equation[1:3]) if equation.of_errors else None

    def sides(self, equation: Equation) -> tuple[int, int, int]:
        """Return (v, a, tails) where the left side is the covariance of e_v with X_a less its parents `tails`."""
        group, v, a = self.groups[equation.group], equation.head, equation.other
        if not equation.of_errors or a == self.n:
            return v, a, 0
        of_a, of_v = group.parents[a] & group.reached[v], group.parents[v] & group.reached[a]
        return (v, a, of_a) if of_a.bit_count() <= of_v.bit_count() else (a, v, of_v)

    def terms(self, equation: Equation) -> list[Term]:
        """Return terms whose sum is zero."""
        group, (v, a, tails) = self.groups[equation.group], self.sides(equation)
        rows: list[tuple[int, int, tuple[int, ...]]] = [(a, 1, ())]
        rows += [(tail, -1, (group.coefficients[a][tail],)) for tail in members(tails)]
        terms: list[Term] = []
        for y, sign, factors in rows:
            terms.append((sign, (*factors, group.moment(y, v))))
            terms += [(-sign, (*factors, edge, group.moment(y, tail))) for tail, edge in group.coefficients[v].items()]
        if (cell := self.right_side(equation)) is not None:
            terms.append((-1, (cell,)))
        return terms
