"""Apply Tian's map from Σ to the covariance matrix of a mixed component (Drton's survey, Theorem 6.1).

Each node of the block is regressed on the earlier nodes of its component, and those regressions alone are put
together again. The result is a conditional model of the block given its outside parents, the sources. We keep it
as one symmetric table: residual covariances within the block, regression coefficients between a source and the
block, and 0 between sources. Σ is such a table without sources, so the map can be applied again.
The entries may come from any field.
"""

from typing import Any, NamedTuple

from census.graph.mixed import MixedGraph
from census.graph.structure import reach, union_over
from census.kernels.bits import mask_of, members, size
from census.kernels.jit import Matrix, Vector, kernel


class Step(NamedTuple):
    """A step has a block, and the order in which its nodes and its sources are regressed on one another."""

    block: int
    order: tuple[int, ...]

    @property
    def sources(self) -> int:
        return mask_of(self.order) & ~self.block


@kernel
def ancestors_in_block(parents: Vector, node: int, block: int, within: int) -> int:
    """Return the node's ancestors in `block`, along the edges with a head in `within`."""
    return reach(parents, 1 << node & within, within) & block


@kernel
def regression_place(parents: Vector, node: int, block: int, within: int) -> int:
    """Return a number that sorts the nodes topologically, keeps each cycle together, and takes sources early."""
    above = ancestors_in_block(parents, node, block, within)
    return (2 * size(above) + (~block >> node & 1)) << len(parents) | above


def tian_step(graph: MixedGraph, block: int, within: int) -> Step:
    """Return the step to a block of the graph that keeps only the edges with a head in `within`."""
    nodes = members(block | union_over(graph.parents, block))
    return Step(block, tuple(sorted(nodes, key=lambda node: regression_place(graph.parents, node, block, within))))


def conditional_model(table: Matrix, random: int, step: Step) -> Matrix:
    """Return the table of `step.block`, from a table whose nodes outside `random` are sources."""
    zero = table[0][0] - table[0][0]
    result = [[zero] * len(table) for _ in table]
    swept = [list(row) for row in table]
    earlier = [node for node in step.order if not random >> node & 1]
    pending = [node for node in step.order if random >> node & 1]
    done: list[int] = []
    while mask_of(pending) & step.block:
        node = pending.pop(0)
        if step.block >> node & 1:
            for other in earlier:
                direct = zero if step.block >> other & 1 else swept[other][node]
                through = (swept[middle][node] * result[other][middle] for middle in done)
                result[other][node] = result[node][other] = sum(through, direct)
            result[node][node] = sum((swept[middle][node] * result[middle][node] for middle in done), swept[node][node])
            done.append(node)
        _condition_on(swept, node, earlier, pending)
        earlier.append(node)
    return result


def _condition_on(swept: Matrix, node: int, earlier: list[int], later: list[int]) -> None:
    """Make `node` one more regressor of the later nodes. Only entries [a][b] with a no later than b are kept up."""
    for i, column in enumerate(later):
        coefficient = swept[node][column] / swept[node][node]
        for row in earlier:
            swept[row][column] -= swept[row][node] * coefficient
        for row in later[i:]:
            swept[column][row] -= swept[node][row] * coefficient
        swept[node][column] = coefficient


def component_covariance(sigma: Matrix, step: Step) -> list[list[Any]]:
    """Return the survey's τ(Σ) on the component's sorted nodes. In it the sources are independent, of variance 1."""
    table = conditional_model(sigma, (1 << len(sigma)) - 1, step)
    one = sigma[0][0] / sigma[0][0]

    def entry(a: int, b: int) -> Any:
        if step.block >> a & step.block >> b & 1:
            return sum((table[source][a] * table[source][b] for source in members(step.sources)), table[a][b])
        return one if a == b else table[a][b]

    return [[entry(a, b) for b in sorted(step.order)] for a in sorted(step.order)]
