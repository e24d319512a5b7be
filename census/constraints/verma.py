"""Find Verma-type constraints (Drton's survey, Section 12), which are minors that vanish after Tian's map.

Alternating ancestral subgraphs and mixed components leads to certain blocks, each by one shortest chain. At the end
of a chain we take the minors of the component's covariance matrix that have every source among their rows or
columns. These generate the ideal of all its vanishing minors, and they do not depend on the sources' variances:
up to sign, each is a minor of the table of `tian.conditional_model`.
"""

from functools import cache, lru_cache, reduce
from operator import mul
from typing import NamedTuple

from flint import fmpz_mod_ctx

from census.algebra.polynomial import Polynomial, determinant, identity, normalised, relabel
from census.algebra.quotient import symbolic_covariance
from census.constraints.minors import Minor, minimal_minors, vanishing_minors
from census.constraints.slopes import MODULUS, Probe, Slope
from census.graph.decompose import block_links
from census.graph.mixed import MixedGraph, inverse_permutation
from census.graph.structure import reach, union_over
from census.identify.tian import Step, conditional_model, tian_step
from census.kernels.bits import mask_of, members
from census.kernels.jit import Matrix, Vector, kernel, vector

_RESIDUES = fmpz_mod_ctx(MODULUS)


class Chain(NamedTuple):
    """Pass to the subgraph on ancestral[i], then to its mixed component with the block of steps[i], and so on."""

    ancestral: tuple[int, ...]
    steps: tuple[Step, ...]


class Verma(NamedTuple):
    """`minor` vanishes in the table at the end of `chain`."""

    chain: Chain
    minor: Minor

    @property
    def component_minor(self) -> Minor:
        """Return the same constraint as a minor of the last component's covariance matrix."""
        sources, (rows, columns) = self.chain.steps[-1].sources, self.minor
        return Minor.of(rows | sources & ~columns, columns | sources & ~rows)


@kernel
def blocks_on_the_way(parents: Vector, joined: Vector, target: int) -> Vector:
    """Return the blocks of the shortest chain to `target`, then zeros.

    All are zero if no chain ends there, or if its last step would only condition and so show nothing new.
    """
    blocks, within = vector(len(parents)), (1 << len(parents)) - 1
    if reach(joined, target & -target, target) != target:
        return blocks
    for count in range(len(parents)):
        ancestral = reach(parents, target, within)
        blocks[count] = reach(joined, target, ancestral)
        if blocks[count] == target and union_over(parents, ancestral & ~target) & target:
            return blocks
        if blocks[count] == ancestral or blocks[count] == target:
            break
        within = blocks[count]
    return vector(len(parents))


@lru_cache(maxsize=2)
def _links(graph: MixedGraph) -> Vector:
    """Cache the links, since a graph is asked for its chain to every set of nodes."""
    return block_links(graph.parents, graph.siblings)


def chain_to(graph: MixedGraph, target: int) -> Chain | None:
    ancestral, steps, within = [], [], (1 << graph.n) - 1
    for block in filter(None, blocks_on_the_way(graph.parents, _links(graph), target)):
        kept = reach(graph.parents, target, within)
        ancestral.append(kept | union_over(graph.parents, kept))
        steps.append(tian_step(graph, block, within))
        within = block
    return Chain(tuple(ancestral), tuple(steps)) if steps else None


def final_table(sigma: Matrix, steps: tuple[Step, ...]) -> Matrix:
    table, random = sigma, (1 << len(sigma)) - 1
    for step in steps:
        table, random = conditional_model(table, random, step), step.block
    return table


def table_modulo(sigma: Matrix, steps: tuple[Step, ...]) -> Matrix:
    """Return the table at the end of the steps, modulo `MODULUS`."""
    table = final_table([[_RESIDUES(entry) for entry in row] for row in sigma], steps)
    return [[int(entry) for entry in row] for row in table]


def _regressed(entry: Minor, step: Step) -> bool:
    """Return whether the later of an entry's two nodes is in the block. Other entries are 0 whatever Σ is."""
    return bool(step.block >> max(members(entry.rows | entry.columns), key=step.order.index) & 1)


def verma_constraints(chain: Chain, probe: Probe) -> list[tuple[Verma, Slope]]:
    """Return the minimal minors that vanish on the probe's model at the end of a chain, and not for every Σ."""
    last, table = chain.steps[-1], table_modulo(probe.point, chain.steps)
    minors = minimal_minors(vanishing_minors(table, mask_of(last.order)))
    minors = [minor for minor in minors if not minor.rows & minor.columns & last.sources]
    minors = [minor for minor in minors if minor.order > 1 or _regressed(minor, last)]
    if not minors:
        return []

    def values(sigma: Matrix) -> list[int]:
        table = table_modulo(sigma, chain.steps)
        return [minor.value(table) for minor in minors]

    return [
        (Verma(chain, minor), slope) for minor, slope in zip(minors, probe.slopes(values), strict=True) if any(slope)
    ]


@cache
def _symbolic_table(n: int, steps: tuple[Step, ...]) -> Matrix:
    return final_table(symbolic_covariance(n), steps)


@cache
def _polynomial(n: int, steps: tuple[Step, ...], minor: Minor) -> Polynomial:
    table = _symbolic_table(n, steps)
    numerator = determinant([[table[a][b] for b in members(minor.columns)] for a in members(minor.rows)]).numerator
    return reduce(mul, (factor for factor, _ in numerator.factor()[1] if factor(*identity(n)) == 0))


def verma_polynomial(constraint: Verma, n: int) -> Polynomial:
    """Return the factors of the constraint's numerator that vanish at the identity matrix, as all constraints do."""
    steps = constraint.chain.steps
    # Chains that differ only in their labels share one symbolic computation.
    nodes = (*steps[0].order, *members((1 << n) - 1 & ~mask_of(steps[0].order)))
    places = inverse_permutation(nodes)
    renumbered = tuple(
        Step(mask_of(places[node] for node in members(block)), tuple(places[node] for node in order))
        for block, order in steps
    )
    return normalised(relabel(_polynomial(n, renumbered, constraint.minor.relabel(places)), nodes))
