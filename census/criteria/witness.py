"""Why an edge is identified, as plain data. Nodes keep their numbers in the whole graph throughout.

A step works on the covariance matrix S of a derived graph, which its `derivation` reaches from Σ. Write

    residual(x, v, P) = S[x, v] − Σ_{p in P} λ[p, v] · S[x, p]

for the covariance of x with v less the effects of its parents P, all of which earlier steps have solved.
"""

from dataclasses import dataclass
from typing import Literal

Nodes = tuple[int, ...]


@dataclass(frozen=True)
class Reduction:
    """`ancestral`: keep `nodes`, which hold all their parents, and that block of the matrix (Theorem 5.1).

    `component`: keep the edges with a head in the block `nodes`, and apply Tian's map (Theorem 6.1). The
    block's other parents stay as independent sources of variance 1.
    """

    kind: Literal["ancestral", "component"]
    nodes: Nodes


@dataclass(frozen=True)
class Source:
    """A node less the effects of its parents `subtracted`, which leaves it uncorrelated with the head's error."""

    node: int
    subtracted: Nodes


@dataclass(frozen=True)
class HalfTrekStep:
    """Solves the edges from `tails` to `head` by a square linear system, with one equation for each source y:

    Σ_{t in tails} λ[t, head] · row[t] = row[head] − Σ_{k in known} λ[k, head] · row[k],

    where row[x] = residual(x, y.node, y.subtracted). The row is zero at the head's other parents.
    """

    derivation: tuple[Reduction, ...]
    head: int
    tails: Nodes
    known: Nodes
    sources: tuple[Source, ...]


@dataclass(frozen=True)
class MinorStep:
    """Solves one edge as a ratio of minors, with one more row than `columns`:

    λ[tail, head] = det(S[rows, columns] | residual(rows, head, known)) / det S[rows, columns + (tail,)].

    If `rows` is `columns` and one more node, and nothing is `known`, that node is an instrument given `columns`.
    """

    derivation: tuple[Reduction, ...]
    head: int
    tail: int
    known: Nodes
    rows: Nodes
    columns: Nodes

    @property
    def tails(self) -> Nodes:
        return (self.tail,)


Step = HalfTrekStep | MinorStep
