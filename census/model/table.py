"""A model has variables, a table with a row for each cell of its matrices, and the roles that the user gave.

The variables X satisfy X = ν + ΛᵀX + ε, where the errors ε have the covariance matrix Ω. A cell is one entry of
Λ, Ω or ν in one group. Cells that the table does not list are zero.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple

from census.graph.mixed import MixedGraph, NamedGraph
from census.model.definitions import Definition

Kind = Literal["directed", "bidirected", "variance", "intercept"]


class Cell(NamedTuple):
    """`nodes` is (tail, head), or (a, b) with a < b for a covariance, or (a, a). Groups count from 0."""

    kind: Kind
    nodes: tuple[int, int]
    group: int = 0
    # A cell without a fixed value is free. Cells with the same label are equal.
    fixed: Fraction | None = None
    label: str | None = None
    # The user did not write the cell, or its fixed value: the defaults of the syntax gave it.
    default: bool = False
    # The user wrote this directed edge as the loading of an indicator on a factor.
    loading: bool = False


class Equality(NamedTuple):
    """The sum of each weight times the parameter with its label equals `constant`."""

    weights: tuple[tuple[str, Fraction], ...]
    constant: Fraction


class Roles(NamedTuple):
    """Roles state the question that came with the model. `adjusted` is None if the user proposed no adjustment set."""

    exposures: tuple[int, ...] = ()
    outcomes: tuple[int, ...] = ()
    adjusted: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Model:
    """Variable v is called names[v]. `notes` say what the reader interpreted or left aside."""

    names: tuple[str, ...]
    cells: tuple[Cell, ...]
    latent: frozenset[int] = frozenset()
    groups: int = 1
    equalities: tuple[Equality, ...] = ()
    definitions: tuple[Definition, ...] = ()
    roles: Roles = Roles()
    notes: tuple[str, ...] = ()
    # These are the two children of each latent variable that the reader replaced by a bidirected edge.
    replaced: tuple[tuple[int, int], ...] = field(default=(), compare=False)
    # Each of these expressions is at least 0, and is named by its inequality as written. Only a fit uses them.
    inequalities: tuple[Definition, ...] = field(default=(), compare=False)

    @classmethod
    def from_graph(cls, named: NamedGraph) -> "Model":
        """Return the model in which every edge and every error variance of a mixed graph is free."""
        cells = [Cell("directed", edge) for edge in named.graph.directed]
        cells += [Cell("bidirected", edge) for edge in named.graph.bidirected]
        cells += [Cell("variance", (node, node), default=True) for node in range(named.graph.n)]
        return cls(named.names, tuple(cells), notes=named.notes)

    @property
    def n(self) -> int:
        return len(self.names)

    @cached_property
    def observed(self) -> tuple[int, ...]:
        return tuple(node for node in range(self.n) if node not in self.latent)

    @cached_property
    def has_means(self) -> bool:
        """Say whether the model describes the means too. If it does, it lists an intercept, be it fixed at zero."""
        return any(cell.kind == "intercept" for cell in self.cells)

    @property
    def moment_count(self) -> int:
        """Return the number of covariances, and of means if the model has them, that the data give."""
        observed = len(self.observed)
        return self.groups * (observed * (observed + 1) // 2 + observed * self.has_means)

    @cached_property
    def diagram(self) -> MixedGraph:
        """Return the path diagram on all variables, with an edge for each cell that is not zero in all groups."""
        present = [cell for cell in self.cells if cell.fixed != 0]
        return MixedGraph.from_edges(
            self.n,
            (cell.nodes for cell in present if cell.kind == "directed"),
            (cell.nodes for cell in present if cell.kind == "bidirected"),
        )

    @cached_property
    def mixed(self) -> NamedGraph | None:
        """Return the mixed graph that is this model, if nothing is hidden, fixed or tied. The census answers for it."""
        if self.latent or self.groups > 1 or self.equalities or self.has_means:
            return None
        free = [cell for cell in self.cells if cell.fixed is None]
        uses = Counter(cell.label for cell in self.cells if cell.label)
        if any(cell.fixed for cell in self.cells) or any(uses[cell.label] > 1 for cell in free if cell.label):
            return None
        if sum(cell.kind == "variance" for cell in free) < self.n:
            return None
        return NamedGraph(self.diagram, self.names, self.notes)

    @cached_property
    def without_free_means(self) -> "Model":
        """Return this model less its intercepts, if they leave the means free and so say nothing about covariances."""
        uses = Counter(cell.label for cell in self.cells if cell.label)
        intercepts = [cell for cell in self.cells if cell.kind == "intercept"]
        free = sum(cell.fixed is None and uses[cell.label or ""] <= 1 for cell in intercepts)
        if self.equalities or free < self.groups * self.n:
            return self
        return replace(self, cells=tuple(cell for cell in self.cells if cell.kind != "intercept"), definitions=())
