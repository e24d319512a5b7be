"""The `constraints` of a record: read from the census, found exhaustively, or listed in polynomial time."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

from census.constraints.implications import (
    RankBound,
    freedom_tested,
    instrument_bounds,
    local_independences,
    rank_bound,
)
from census.constraints.minors import Minor
from census.formats.edges import graph_record
from census.graph.label import decode
from census.graph.mixed import NamedGraph
from census.kernels.bits import mask_of, members, size
from census.report.statements import names_of
from census.store.reader import Row

Constraints = dict[str, Any]

# All minors and Verma-type constraints are sought on up to this many nodes.
EXHAUSTIVE_NODES = 8
# On up to this many, the degrees of freedom that a list tests are counted from its gradients.
COUNTED_NODES = 25
# Past this many statements, those with the largest conditioning sets are counted and left out.
MAX_STATEMENTS = 2000


def _independence(named: NamedGraph, first: int, second: int, given: int) -> Row:
    return {"first": names_of(named, first), "second": names_of(named, second), "given": names_of(named, given)}


def _sides(named: NamedGraph, rows: int, columns: int) -> Row:
    return {"rows": names_of(named, rows), "columns": names_of(named, columns)}


def _rank_bound(named: NamedGraph, bound: RankBound) -> Row:
    cut = {"left_cut": names_of(named, bound.left_cut), "right_cut": names_of(named, bound.right_cut)}
    return _sides(named, bound.rows, bound.columns) | {"rank": bound.rank} | cut


def _verma(named: NamedGraph, ancestral: Sequence[int], blocks: Sequence[int], minor: Minor) -> Row:
    steps = zip(ancestral, blocks, strict=True)
    chain = [{"ancestral": names_of(named, kept), "block": names_of(named, block)} for kept, block in steps]
    return _sides(named, *minor) | {"chain": chain, "graph": None}


def _small(named: NamedGraph, minors: Iterable[Minor], verma: list[Row], untested: int) -> Constraints:
    independences, others = [], []
    for minor in sorted(minors, key=lambda minor: (minor.order, *map(list, map(members, minor)))):
        if statement := minor.independence:
            independences.append(_independence(named, 1 << statement[0], 1 << statement[1], statement[2]))
        else:
            others.append(_rank_bound(named, rank_bound(named.graph, *minor)))
    found = {"independences": independences, "minors": others, "verma": verma}
    return found | {"exhaustive": True, "omitted": 0, "complete": not untested, "untested": untested}


def stored_constraints(named: NamedGraph, row: Row, from_class: Sequence[int]) -> Constraints:
    def nodes(labels: list[int]) -> int:
        return mask_of(from_class[label - 1] for label in labels)

    def minor(entry: Row) -> Minor:
        return Minor.of(nodes(entry["row_nodes"]), nodes(entry["column_nodes"]))

    verma = []
    for entry in (entry for entry in row["verma"] if entry["needed"]):
        from census.constraints.verma import chain_to

        ancestral, blocks = list(map(nodes, entry["ancestral_sets"])), list(map(nodes, entry["blocks"]))
        verma.append(_verma(named, ancestral, blocks, minor(entry)))
        witness = decode(entry["graph"]).relabel(from_class)
        if chain_to(named.graph, blocks[-1]) != chain_to(witness, blocks[-1]):
            verma[-1]["graph"] = graph_record(NamedGraph(witness, named.names))
    minors = [minor(entry) for entry in row["minors"] if entry["needed"]]
    return _small(named, minors, verma, row["degrees_of_freedom"] - row["verma_rank"])


def exhaustive_constraints(named: NamedGraph, freedom: int) -> Constraints:
    from census.constraints.catalogue import catalogue, own_chains

    found = catalogue(named.graph, freedom, own_chains(named.graph))
    verma = [
        _verma(named, each.chain.ancestral, [step.block for step in each.chain.steps], each.component_minor)
        for each, _, needed in found.verma
        if needed
    ]
    return _small(named, [entry.minor for entry in found.minors if entry.needed], verma, freedom - found.ranks[-1])


def local_constraints(named: NamedGraph, freedom: int | None) -> Constraints:
    """Independences that cover every separable pair; and, unless those are all there is, instruments' rank bounds."""
    statements, pairs = local_independences(named.graph)
    # A statement about two single nodes may have been found from both.
    distinct = {
        (given, *sorted((1 << node, others), key=lambda side: (size(side), side))) for node, others, given in statements
    }
    ordered = sorted(distinct, key=lambda statement: (size(statement[0]), statement[1], statement))
    if len(ordered) > MAX_STATEMENTS:
        too_many = size(ordered[MAX_STATEMENTS][0])
        ordered = [statement for statement in ordered if size(statement[0]) < too_many]
    omitted = len(distinct) - len(ordered)
    untested = freedom - pairs if freedom is not None and (named.graph.acyclic or not pairs) else None
    bounds = [] if untested == 0 else sorted(set(instrument_bounds(named.graph)), key=attrgetter("columns", "rows"))
    if omitted or bounds:
        untested = None
    if untested is None and freedom is not None and not omitted and named.graph.n <= COUNTED_NODES:
        submatrices = [statement.submatrix for statement in statements] + [bound[:2] for bound in bounds]
        untested = freedom - freedom_tested(named.graph, submatrices)
    return {
        "independences": [_independence(named, first, second, given) for given, first, second in ordered],
        "minors": [_rank_bound(named, bound) for bound in bounds],
        "verma": [],
        "exhaustive": False,
        "omitted": omitted,
        "complete": False if omitted else None if untested is None else not untested,
        "untested": untested,
    }
