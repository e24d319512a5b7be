"""Find the minors of a covariance matrix that vanish on a model (Drton's survey, Theorems 10.1 and 11.1).

All minors are evaluated at one point of the model. A value other than 0 proves that the minor does not vanish, and
a cut from `graph.flow` proves that it does. An almost-principal minor is a conditional independence.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from flint import fmpz_mat

from census.algebra.polynomial import Polynomial, minor, normalised
from census.algebra.vanishing import vanishing_by_order
from census.kernels.bits import lowest, mask_of, members, size
from census.kernels.jit import Matrix


class Minor(NamedTuple):
    """A minor is det Σ[rows, columns]. As Σ is symmetric it has two spellings, of which `of` picks one."""

    rows: int
    columns: int

    @classmethod
    def of(cls, rows: int, columns: int) -> "Minor":
        """Return the spelling whose rows have the lowest node that is not on both sides."""
        difference = rows ^ columns
        return cls(columns, rows) if difference & -difference & columns else cls(rows, columns)

    @classmethod
    def stored(cls, entry: Mapping[str, Any]) -> "Minor":
        """Return the minor of an entry in the table `constraints`, whose nodes count from 1."""
        return cls(*(mask_of(node - 1 for node in entry[side]) for side in ("row_nodes", "column_nodes")))

    @property
    def order(self) -> int:
        return size(self.rows)

    @property
    def independence(self) -> tuple[int, int, int] | None:
        """Return the nodes a and b and the set S, if the minor vanishes exactly when a ⊥ b | S."""
        given = self.rows & self.columns
        if size(self.rows ^ given) != 1:
            return None
        return lowest(self.rows ^ given), lowest(self.columns ^ given), given

    def relabel(self, images: tuple[int, ...]) -> "Minor":
        return Minor.of(*(mask_of(images[node] for node in members(side)) for side in self))

    def cofactors(self) -> Iterator["Minor"]:
        for row in members(self.rows):
            for column in members(self.columns):
                yield Minor.of(self.rows ^ 1 << row, self.columns ^ 1 << column)

    def polynomial(self, n: int) -> Polynomial:
        """Return the minor of the symbolic Σ on n nodes, with its first coefficient positive."""
        return normalised(minor(n, list(members(self.rows)), list(members(self.columns))))

    def value(self, entries: Matrix) -> int:
        """Return the minor of an integer matrix."""
        return int(fmpz_mat([[entries[a][b] for b in members(self.columns)] for a in members(self.rows)]).det())


def vanishing_minors(entries: Matrix, nodes: int) -> list[Minor]:
    """Return all the minors within `nodes` that are 0 modulo `PRIME`, the small ones first."""
    return [Minor(*sides) for found in vanishing_by_order(entries, nodes) for sides in found]


def minimal_minors(vanishing: list[Minor]) -> list[Minor]:
    """Return the vanishing minors that have no vanishing cofactor. They generate the same ideal as all do.

    If a minor and one of its cofactors vanish, so do all the cofactors in that one's row or in its column.
    """
    known = set(vanishing)
    return [minor for minor in vanishing if known.isdisjoint(minor.cofactors())]


def solved_in_turn(vanishing: list[Minor], n: int) -> int:
    """Return how many covariances the independences give, one after another, in terms of the remaining ones.

    a ⊥ b | S is linear in σ_ab, with a principal minor for its coefficient. So if this count is the model's
    codimension, the independences, saturated by principal minors, generate a prime ideal: the model's.
    """
    statements = [found for minor in vanishing if (found := minor.independence)]
    unsolved = [0] * n
    for a, b, _ in statements:
        unsolved[a] |= 1 << b
        unsolved[b] |= 1 << a
    count, before = 0, -1
    while count > before:
        before = count
        for a, b, given in statements:
            if unsolved[a] >> b & 1 and not any(unsolved[node] & given for node in (a, b, *members(given))):
                unsolved[a] ^= 1 << b
                unsolved[b] ^= 1 << a
                count += 1
    return count
