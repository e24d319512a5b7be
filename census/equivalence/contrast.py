"""Find minors that vanish on one model and not on another, at any size.

Small graphs have all their minors compared, the small ones first. On larger ones the implications that polynomial
time allows are tried first. They settle the independences of an acyclic graph, as they imply all the others.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from flint import nmod_mat

from census.algebra.formula import Formula, call, renamed
from census.algebra.pivots import reduced_form, rows_of
from census.algebra.polynomial import covariance_name, covariance_ring, evaluate, minor, normalised
from census.algebra.vanishing import vanishing_by_order
from census.constraints.implications import implications, instrument_bounds, local_independences
from census.constraints.minors import Minor
from census.errors import LimitReached
from census.graph.flow import trek_system
from census.graph.mixed import MixedGraph
from census.graph.separation import d_connected, d_separated, minimal_separator
from census.identify.general.point import ModelPoint
from census.identify.generic import point_of
from census.kernels.bits import lowest, mask_of, members, size
from census.kernels.field import PRIME
from census.kernels.jit import Matrix
from census.kernels.linalg import principal_block
from census.model.modular import generic_covariance
from census.model.table import Model

# If nothing quicker decides, all conditioning sets, and all minors, are tried up to these sizes.
ALL_SETS_NODES = 14
ALL_MINORS_NODES = 10
_SMALL, _SMALL_MODEL = 7, 9
_EXPANDED_ORDER = 5


def _vanishing_only_at(sigma: Matrix, other: Matrix, nodes: int) -> Iterator[Minor]:
    for ours, theirs in zip(vanishing_by_order(sigma, nodes), vanishing_by_order(other, nodes), strict=True):
        yield from map(Minor._make, sorted(set(ours).difference(theirs)))


def _all_own_minors(graph: MixedGraph, other: MixedGraph) -> Iterator[Minor]:
    return _vanishing_only_at(generic_covariance(graph), generic_covariance(other), (1 << graph.n) - 1)


def _independence(a: int, b: int, given: int) -> Minor:
    return Minor.of(given | 1 << a, given | 1 << b)


def own_independence(graph: MixedGraph, other: MixedGraph) -> Minor | None:
    """Return an independence of `graph` that `other` lacks, if there is one. Raise LimitReached if that is too hard."""
    if graph.n <= _SMALL:
        return next((found for found in _all_own_minors(graph, other) if found.independence), None)
    for node, others, given in sorted(local_independences(graph)[0], key=lambda statement: size(statement.given)):
        if connected := d_connected(other, 1 << node, given) & others:
            end = lowest(connected)
            fewer = minimal_separator(graph, 1 << node, 1 << end, given) or 0
            return _independence(node, end, given if d_separated(other, 1 << node, 1 << end, fewer) else fewer)
    if graph.acyclic:
        return None
    if graph.n > ALL_SETS_NODES:
        raise LimitReached("a cyclic graph of this size has too many conditioning sets to try")
    for given in (mask_of(nodes) for count in range(graph.n - 1) for nodes in combinations(range(graph.n), count)):
        for node in members((1 << graph.n) - 1 & ~given):
            if connected := d_connected(other, 1 << node, given) & ~d_connected(graph, 1 << node, given):
                return _independence(node, lowest(connected), given)
    return None


def own_minor(graph: MixedGraph, other: MixedGraph) -> Minor | None:
    """Return a minor that vanishes on `graph` and not on `other`, if any. Raise LimitReached if that is too hard."""
    for rows, columns, rank, *_ in instrument_bounds(graph) if graph.n > _SMALL else ():
        treks = trek_system(other, rows, columns).treks[: rank + 1]
        if len(treks) > rank:
            return Minor.of(mask_of(trek.left[0] for trek in treks), mask_of(trek.right[-1] for trek in treks))
    if graph.n > ALL_MINORS_NODES:
        raise LimitReached("a graph of this size has too many minors to try")
    return next(_all_own_minors(graph, other), None)


def _vanishes_at(polynomial: Formula, sigma: Matrix) -> bool:
    """Evaluate the polynomial on its own nodes alone, as a ring of all covariances of a large graph would be vast."""
    nodes = sorted({int(label) - 1 for symbol in polynomial.symbols() for label in symbol.split("_")[1:]})
    local = polynomial.relabelled({node: place for place, node in enumerate(nodes)})
    return not evaluate(local.polynomial(covariance_ring(len(nodes))), principal_block(sigma, nodes), PRIME)


def first_not_vanishing(polynomials: Sequence[Formula], graph: MixedGraph) -> int | None:
    """Return the place of the first polynomial that is not a constraint of the graph."""
    point = point_of(graph).sigma
    return next((place for place, each in enumerate(polynomials) if not _vanishes_at(each, point)), None)


class OwnMinors(NamedTuple):
    """`found` vanishes on one model alone, an independence if possible. None says nothing unless `exhaustive`."""

    found: Minor | None
    exhaustive: bool
    # The minor vanishes in this group, counted from 1. It is 0 if there is only one.
    group: int = 0


def _listed_own_minors(model: Model, other: Matrix, places: Sequence[int]) -> Iterator[Minor]:
    """Yield a minor for each listed implication of a model that fails at `other`, whose node places[v] is v."""
    listed = implications(model)
    for bound in [each.bound for each in listed.independences] + listed.bounds:
        rows, columns = ([places[node] for node in members(side)] for side in (bound.rows, bound.columns))
        block = nmod_mat([[other[a][b] for b in columns] for a in rows], PRIME)
        if block.rank() > bound.rank:
            rows = [rows[place] for place in reduced_form(block.transpose())[0][: bound.rank + 1]]
            pivots = reduced_form(nmod_mat([[other[a][b] for b in columns] for a in rows], PRIME))[0]
            yield Minor.of(mask_of(rows), mask_of(columns[place] for place in pivots))


def own_minors_of_model(model: Model, other: Model, first: Model) -> OwnMinors:
    """Search the observed covariances, numbered as in `first`, for a minor that vanishes on `model` alone."""
    numbers = {name: node for node, name in enumerate(first.names)}

    def covariances(each: Model) -> Iterator[Matrix]:
        places = [each.names.index(name) if node in first.observed else 0 for name, node in numbers.items()]
        for moments in ModelPoint(each).moments:
            entries = rows_of(moments.covariance)
            yield principal_block(entries, places)

    exhaustive, best = len(first.observed) <= _SMALL_MODEL, OwnMinors(None, False)
    for group, (ours, theirs) in enumerate(zip(covariances(model), covariances(other), strict=True), model.groups > 1):
        if exhaustive:
            minors = _vanishing_only_at(ours, theirs, mask_of(first.observed))
        else:
            minors = _listed_own_minors(model, theirs, [numbers.get(name, 0) for name in model.names])
        for found in minors:
            if found.independence:
                return OwnMinors(found, exhaustive, int(group))
            best = best if best.found else OwnMinors(found, exhaustive, int(group))
    return best._replace(exhaustive=exhaustive)


def minor_formula(found: Minor, group: int = 0) -> Formula:
    """Return a minor as a polynomial; a large one stays a determinant."""
    rows, columns = (list(members(side)) for side in found)
    entries = [covariance_name(a, b) + f"_g{group}" * bool(group) for a in rows for b in columns]
    if found.order > _EXPANDED_ORDER:
        return Formula(call("det", *entries))
    nodes = list(members(found.rows | found.columns))
    places = list(map(nodes.index, rows)), list(map(nodes.index, columns))
    names = dict(zip((covariance_name(a, b) for a in places[0] for b in places[1]), entries, strict=True))
    return Formula(renamed(Formula.of_polynomial(normalised(minor(len(nodes), *places))).tree, names.__getitem__))
