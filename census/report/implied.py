"""List a model's constraints: from the census, by an exhaustive search, or in polynomial time."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

from census.constraints.implications import Independence, implications
from census.constraints.minors import Minor
from census.constraints.rank_bounds import RankBound, rank_bound
from census.formats.edges import GraphRecord, graph_record
from census.graph.label import decode
from census.graph.mixed import NamedGraph
from census.kernels.bits import mask_of, members
from census.model.table import Model
from census.report.statements import names_of
from census.store.reader import Row


class IndependenceEntry(TypedDict):
    first: list[str]
    second: list[str]
    given: list[str]


class Sides(TypedDict):
    rows: list[str]
    columns: list[str]


class BoundEntry(Sides):
    rank: int
    left_cut: list[str]
    right_cut: list[str]


class VermaEntry(Sides):
    chain: list[dict[str, list[str]]]
    graph: GraphRecord | None


class Constraints(TypedDict):
    """The lists leave `untested` degrees of freedom. Of those, fixed values and equalities give `from_restrictions`.

    docs/constraints.md explains the other keys.
    """

    independences: list[IndependenceEntry]
    minors: list[BoundEntry]
    verma: list[VermaEntry]
    exhaustive: bool
    omitted: int
    complete: bool | None
    untested: int | None
    from_restrictions: int | None
    explained_by: str | None
    generator_kinds: list[str] | None


def bound_entry(named: NamedGraph | Model, bound: RankBound) -> BoundEntry:
    rows, columns, left, right = (names_of(named, nodes) for nodes in (*bound[:2], *bound[3:]))
    return BoundEntry(rows=rows, columns=columns, rank=bound.rank, left_cut=left, right_cut=right)


def _constraints(
    named: NamedGraph | Model, independences: Iterable[Independence], bounds: Iterable[RankBound], untested: int | None
) -> Constraints:
    named_sets = ([names_of(named, nodes) for nodes in each] for each in independences)
    return Constraints(
        independences=[IndependenceEntry(first=a, second=b, given=given) for a, b, given in named_sets],
        minors=[bound_entry(named, bound) for bound in bounds],
        verma=[],
        exhaustive=False,
        omitted=0,
        complete=None if untested is None else not untested,
        untested=untested,
        from_restrictions=0,
        explained_by=None,
        generator_kinds=None,
    )


def _verma(named: NamedGraph, ancestral: Sequence[int], blocks: Sequence[int], minor: Minor) -> VermaEntry:
    steps = zip(ancestral, blocks, strict=True)
    chain = [{"ancestral": names_of(named, kept), "block": names_of(named, block)} for kept, block in steps]
    return VermaEntry(rows=names_of(named, minor.rows), columns=names_of(named, minor.columns), chain=chain, graph=None)


def _from_minors(named: NamedGraph, minors: Iterable[Minor], verma: list[VermaEntry], untested: int) -> Constraints:
    independences, bounds = [], []
    for minor in sorted(minors, key=lambda minor: (minor.order, *map(list, map(members, minor)))):
        if statement := minor.independence:
            independences.append(Independence(1 << statement[0], 1 << statement[1], statement[2]))
        else:
            bounds.append(rank_bound(named.graph, *minor))
    return {**_constraints(named, independences, bounds, untested), "verma": verma, "exhaustive": True}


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
    return _from_minors(named, minors, verma, row["degrees_of_freedom"] - row["verma_rank"])


def exhaustive_constraints(named: NamedGraph, freedom: int) -> Constraints:
    from census.constraints.catalogue import catalogue, own_chains

    found = catalogue(named.graph, freedom, own_chains(named.graph))
    verma = [
        _verma(named, each.chain.ancestral, [step.block for step in each.chain.steps], each.component_minor)
        for each, _, needed in found.verma
        if needed
    ]
    return _from_minors(
        named, [entry.minor for entry in found.minors if entry.needed], verma, freedom - found.ranks[-1]
    )


def local_constraints(model: Model | NamedGraph, freedom: int | None, thorough: bool = False) -> Constraints:
    found = implications(model if isinstance(model, Model) else Model.from_graph(model), freedom, thorough)

    def beyond(part: int | None) -> int | None:
        return None if freedom is None or part is None else freedom - part

    listed = _constraints(model, found.independences, found.bounds, beyond(found.tested))
    complete = False if found.omitted or beyond(found.freedom) else listed["complete"]
    return {**listed, "omitted": found.omitted, "complete": complete, "from_restrictions": beyond(found.freedom)}
