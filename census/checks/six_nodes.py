"""Check the classes on 6 nodes, whose members the release does not hold: by their totals, and on a sample."""

from collections.abc import Iterator

from census.constraints.catalogue import catalogue, own_chains
from census.equivalence.invariants import STORED_BITS
from census.equivalence.placement import fingerprint_of, place
from census.graph.label import decode, empty_code
from census.identify.degree import dimension
from census.store.laws import Unchecked, broken_laws
from census.store.reader import Census, Row
from census.store.sample import sample_rows

USES = ("six_node_classes", "classes", "class_properties", "explanations", "summary")
SAMPLE = 2

_OTHERS = [f"FULL JOIN (FROM {table} WHERE class_id >= {empty_code(6)}) USING (class_id)" for table in USES[1:4]]
_JOINED = f"(SELECT *, 21 - dimension AS freedom FROM six_node_classes {' '.join(_OTHERS)})"
_LAWS = {
    "lacks a row, or has ranks that do not grow with the kinds": (
        "representative = class_id AND has_acyclic AND independence_rank <= minor_rank AND minor_rank <= freedom"
    ),
    "has symmetries that do not fit its relabellings": "labelled_classes * len(symmetries) = 720",
    "has a representative with edges to spare": "fewest_edges = dimension - 6 AND bit_count(class_id) = dimension - 5",
    "has flags that do not imply one another": (
        "has_dag = (class_id & 32767 = 0) AND has_dag <= has_maximal_ancestral AND has_maximal_ancestral <= "
        "has_globally_identifiable AND has_globally_identifiable <= has_bow_free AND has_bow_free <= has_degree_one "
        "AND has_finite_to_one AND has_bow_free = (bow_free_skeletons > 0)"
    ),
    "has an explanation that its ranks contradict": (
        "CASE explained_by WHEN 'none' THEN freedom = 0 WHEN 'independence' THEN independence_rank = freedom "
        "WHEN 'minor' THEN minor_rank = freedom ELSE freedom > 0 AND NOT has_dag END"
    ),
    "is said to be tested by a kind that its ranks or its explanation contradict": (
        "coalesce(tested_by = CASE freedom WHEN 0 THEN 'none' WHEN independence_rank THEN 'independence' "
        "WHEN minor_rank THEN 'minor' ELSE if(tested_by = 'other' AND explained_by = 'other', 'other', 'verma') END, "
        "true)"
    ),
}
_TOTALS = f"""
    SELECT dimension, sum(members), sum(labelled_members * labelled_classes) FROM {_JOINED} GROUP BY 1 EXCEPT
    SELECT dimension, sum(graphs), sum(labelled_graphs) FROM summary WHERE nodes = 6 GROUP BY 1"""


def _faults(row: Row) -> Iterator[str]:
    graph = decode(row["class_id"])
    if dimension(graph) != row["dimension"]:
        yield "has another dimension than its representative"
    elif fingerprint_of(row["class_id"])[0] & STORED_BITS != row["fingerprint"]:
        yield "has another fingerprint than its representative"
    else:
        *ranks, verma_rank = catalogue(graph, row["freedom"], own_chains(graph)).ranks
        if ranks != [row["independence_rank"], row["minor_rank"]]:
            yield "has other ranks when they are recomputed"
        if row["tested_by"] == "other" and verma_rank == row["freedom"]:
            yield "is tested in full by its representative's constraints"


def problems(census: Census) -> Iterator[str]:
    yield from broken_laws(census, _JOINED, _LAWS)
    for row in census.select(_TOTALS):
        yield f"the classes of dimension {row['dimension']} on 6 nodes do not have the members that `summary` counts"
    for row in sample_rows(census, _JOINED, "class_id", SAMPLE, "freedom > 0", per="freedom"):
        yield from (f"class {row['class_id']} {fault}" for fault in _faults(row))
        query = f"FROM six_node_classes WHERE fingerprint = {row['fingerprint']} AND class_id <> {row['class_id']}"
        others = [other["class_id"] for other in census.select(f"{query} ORDER BY hash(class_id) LIMIT 3")]
        if twin := place(row["class_id"], others):
            yield f"the classes {row['class_id']} and {twin.class_id} have one ideal"
    if 6 not in census.manifest.sizes_of("graphs"):
        yield Unchecked("the flags and members of single classes on 6 nodes, as `graphs` lacks that size")
