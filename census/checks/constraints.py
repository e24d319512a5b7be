"""Check constraints, their kinds and the coarser classes, by theorems that tie their columns and on a sample."""

from collections.abc import Iterator
from itertools import combinations

from census.algebra.polynomial import covariance_ring, evaluate, from_text
from census.constraints.minors import Minor, vanishing_minors
from census.constraints.verma import chain_to
from census.graph.flow import trek_system
from census.graph.label import LARGEST_CLASSIFIED, decode, empty_code
from census.graph.mixed import MixedGraph
from census.graph.separation import d_separated
from census.kernels.bits import mask_of, members
from census.kernels.field import PRIME
from census.model.modular import generic_covariance
from census.store.laws import broken_laws
from census.store.reader import Census, Row
from census.store.sample import sample_rows
from census.store.tables.graphs import permutation_images

USES = ("classes", "constraints", "class_properties", "explanations")

_SAMPLE = 60
# The classes on 6 nodes have a check of their own.
_SMALL = f"class_id < {empty_code(LARGEST_CLASSIFIED + 1)}"
_JOINED = f"(FROM classes WHERE {_SMALL}) classes " + " ".join(
    f"FULL JOIN (FROM {table} WHERE {_SMALL}) {table} USING (class_id)" for table in USES[1:]
)
# Each condition must be true of every class.
_LAWS = {
    "lacks a row, or has the wrong degrees of freedom": (
        "degrees_of_freedom = nodes * (nodes + 1) // 2 - dimension AND markov_class_id IS NOT NULL "
        "AND explanations.class_id IS NOT NULL"
    ),
    "has ranks that do not grow with the kinds": (
        "independence_rank <= minor_rank AND minor_rank <= verma_rank AND verma_rank <= degrees_of_freedom"
    ),
    "is explained by constraints that test too few degrees of freedom": (
        "degrees_of_freedom = CASE explained_by WHEN 'none' THEN 0 WHEN 'independence' THEN independence_rank "
        "WHEN 'minor' THEN minor_rank WHEN 'verma' THEN verma_rank ELSE degrees_of_freedom END"
    ),
    "is said to be tested by a kind that its ranks contradict": (
        "coalesce(tested_by = CASE degrees_of_freedom WHEN 0 THEN 'none' WHEN independence_rank THEN 'independence' "
        "WHEN minor_rank THEN 'minor' WHEN verma_rank THEN 'verma' ELSE 'other' END, true)"
    ),
    "has no generator of the kind that explains it": (
        "explained_by = 'none' OR coalesce(list_contains(generator_kinds, explained_by), true)"
    ),
    "holds a DAG, yet independences do not explain it": (
        "NOT has_dag OR coalesce(explained_by, 'independence') IN ('none', 'independence')"
    ),
    "has flags that do not imply one another": (
        "has_dag <= has_maximal_ancestral AND has_maximal_ancestral <= has_bow_free AND has_bow_free <= has_acyclic "
        "AND has_maximal_ancestral <= has_globally_identifiable AND has_globally_identifiable <= has_degree_one "
        "AND has_degree_one <= has_finite_to_one"
    ),
    "has a flag for maximal ancestral graphs that its independences contradict": (
        "NOT has_acyclic OR has_maximal_ancestral = (independence_rank = degrees_of_freedom)"
    ),
    "has sparsest members with the wrong number of edges": (
        "fewest_edges >= dimension - nodes AND has_finite_to_one = (fewest_edges = dimension - nodes)"
    ),
    "has a coarser class with more relabellings than a finer one": (
        "labelled_classes % labelled_trek_classes = 0 AND labelled_trek_classes % labelled_markov_classes = 0"
    ),
}


def _nodes(labels: list[int]) -> int:
    return mask_of(label - 1 for label in labels)


def _vanishing(graph: MixedGraph) -> set[Minor]:
    return set(vanishing_minors(generic_covariance(graph), (1 << graph.n) - 1))


def _independences(graph: MixedGraph) -> set[tuple[int, int, int]]:
    return {
        (a, b, given)
        for given in range(1 << graph.n)
        for a, b in combinations(members((1 << graph.n) - 1 & ~given), 2)
        if d_separated(graph, 1 << a, 1 << b, given)
    }


def _constraint_faults(row: Row) -> Iterator[str]:
    graph = decode(row["class_id"])
    stored = {Minor.stored(entry): entry for entry in row["minors"]}
    if stored.keys() != _vanishing(graph):
        yield "lists other minors than those that vanish"
    if {minor.independence for minor in stored} - {None} != _independences(graph):
        yield "lists other independences than its d-separations"
    for minor, entry in stored.items():
        if trek_system(graph, *minor)[1:] != (_nodes(entry["left_cut"]), _nodes(entry["right_cut"])):
            yield "has a wrong trek-separating pair"
    for entry in row["verma"]:
        witness, blocks = decode(entry["graph"]), list(map(_nodes, entry["blocks"]))
        chain, polynomial = chain_to(witness, blocks[-1]), from_text(entry["polynomial"], covariance_ring(graph.n))
        if chain is None or [step.block for step in chain.steps] != blocks:
            yield "has a chain that its graph does not allow"
        if any(evaluate(polynomial, generic_covariance(each), PRIME) for each in (graph, witness)):
            yield "has a Verma-type constraint that does not vanish"


def _property_faults(row: Row) -> Iterator[str]:
    graph = decode(row["class_id"])
    for name, pattern in ("markov", _independences), ("trek", _vanishing):
        relabelled = graph.relabel(permutation_images(row[f"{name}_permutation"]))
        if pattern(relabelled) != pattern(decode(row[f"{name}_class_id"])):
            yield f"is in the wrong {name} class"
    if any(_vanishing(decode(code)) != _vanishing(graph) for code in row["first_members"][:3]):
        yield "lists a member with other vanishing minors"
    if any(row["common_graph"] & ~code for code in row["first_members"][: row["sparsest_members"]]):
        yield "has common edges that a sparsest member lacks"


def problems(census: Census) -> Iterator[str]:
    yield from broken_laws(census, _JOINED, _LAWS)
    for table, faults, where in (
        ("constraints", _constraint_faults, "true"),
        ("constraints", _constraint_faults, "len(verma) > 0"),
        ("class_properties", _property_faults, _SMALL),
    ):
        for row in sample_rows(census, table, "class_id", _SAMPLE, where):
            yield from (f"class {row['class_id']} {fault}" for fault in faults(row))
