"""Check the theorems that tie the columns of `graphs` together, and recompute a sample at other random points."""

from collections.abc import Iterator

from census.graph.label import decode
from census.graph.mixed import NamedGraph
from census.report.computed_columns import PROPERTIES
from census.report.subject import Subject
from census.store.laws import broken_laws
from census.store.reader import Census
from census.store.sample import sample_rows
from census.worker import Worker

USES = ("graphs",)

_THEOREMS = {
    "an id holds the graph's edges": "bit_count(id) = 1 + num_directed + num_bidirected",
    "the degree is NULL exactly at infinite fibres": "finite_to_one = (degree IS NOT NULL)",
    "finite fibres mean the expected dimension": "finite_to_one = (dimension = nodes + num_directed + num_bidirected)",
    "the dimension is between Ω's and Σ's": "dimension BETWEEN nodes + num_bidirected AND nodes * (nodes + 1) / 2",
    "an injective graph is simple and acyclic (7.1, 7.2)": "NOT globally_identifiable OR simple AND acyclic",
    "an ancestral graph is injective (7.1)": "NOT ancestral OR globally_identifiable",
    "a simple acyclic graph passes the half-trek criterion (8.1)": "NOT (simple AND acyclic) OR htc = 'identifiable'",
    "the half-trek criterion implies degree 1 (8.2)": "htc != 'identifiable' OR degree = 1",
    "the necessary condition is necessary (8.2)": "htc != 'infinite' OR NOT finite_to_one",
    "exactly degree 1 is known to be injective over the reals": (
        "coalesce(generically_identifiable, false) = coalesce(degree = 1, false)"
    ),
    "only odd degrees are undecided over the reals": "generically_identifiable IS NOT NULL OR degree % 2 = 1",
}
_STRATA = (("true", 12, "htc, finite_to_one, acyclic"), ("degree > 1", 2, "degree"))


def problems(census: Census) -> Iterator[str]:
    worker = Worker()
    for relation in sorted({"graphs", "six_node_inconclusive"}.intersection(census.relations)):
        laws = {f"contradicts this: {theorem}": claim for theorem, claim in _THEOREMS.items()}
        yield from broken_laws(census, relation, laws, "id")
        for where, count, per in _STRATA:
            for row in sample_rows(census, relation, "id", count, where, per):
                graph = decode(row["id"])
                subject = Subject(NamedGraph.numbered(graph), census, worker, timeout=600)
                for key, recompute in PROPERTIES.items():
                    if key != "generically_identifiable" and (value := recompute(subject)) != row[key]:
                        yield f"graph {row['id']} has {key} = {row[key]}, and recomputing it gives {value}"
