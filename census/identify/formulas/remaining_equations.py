"""Find the equations that are left once some coefficients stand as unknowns, and linear equations give others."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from census.graph.mixed import Edge
from census.identify.formulas.expression import ZERO, Expression, determinant
from census.identify.formulas.linear import instruments, propagate, whole_space
from census.identify.formulas.point import Combination, FormulaPoint, Residual
from census.kernels.bits import members


class Setting(NamedTuple):
    """A search has reached these residuals and this `pool` of instruments, and works in the mixed component `block`."""

    point: FormulaPoint
    residuals: list[Residual]
    pool: list[Combination]
    block: int


class RemainingEquations:
    def __init__(self, setting: Setting, unknowns: Mapping[Edge, Expression]) -> None:
        self.point, residuals, pool, block = setting

        def base(node: int) -> Residual:
            own = {tail: x for (tail, head), x in unknowns.items() if head == node}
            known = (*residuals[node].known, *own)
            return Residual(self.point, node, known, own) if known else residuals[node]

        self.spaces, self._pool = propagate({node: whole_space(base(node)) for node in members(block)}, pool)

    def equations(self) -> Iterator[Expression]:
        """Yield polynomials in the unknowns, cheapest first. Each makes an instrument uncorrelated with a space."""
        pairs = {
            frozenset((row, member)): (row.cost[0] + member.cost[0], row.cost[1] * member.cost[1], row, member)
            for head, space in self.spaces.items()
            for row in instruments(head, self._pool)
            for member in space.span
            if row.cost[0] + member.cost[0]
        }
        self.point.work.spend(4 * len(pairs))
        for _, _, row, member in sorted(pairs.values(), key=lambda pair: pair[:2]):
            equation = row.covariance(member)
            if equation.degree > 0:
                yield equation

    def cycle_determinants(self) -> Iterator[Expression]:
        """Yield det(I − Λ) on each cycle, up to a factor, with the coefficients that stay free at zero."""
        graph = self.point.graph
        for cycle in sorted({graph.ancestors[v] & graph.descendants[v] for v in self.spaces}):
            nodes = list(members(cycle))
            if len(nodes) > 1:
                yield determinant([[self.spaces[v].base.weights.get(k, ZERO) for k in nodes] for v in nodes])
