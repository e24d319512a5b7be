"""Find the class of a lookup's graph. It is stored with the graph, or on 6 nodes follows from a fingerprint."""

from itertools import combinations

from census.errors import CensusError
from census.graph.canonical import Placement, canonical
from census.graph.mixed import MixedGraph
from census.report.subject import Subject
from census.store.tables.graphs import permutation_images
from census.store.tables.six_nodes import SIX_NODE_CLASSES

_QUICK_CANDIDATES = 30


def placement(subject: Subject) -> Placement | None:
    """Return the class and the relabelling of the graph that the id decodes to; None if it has no stored class."""
    if subject.row and subject.row["class_id"]:
        return Placement(subject.row["class_id"], permutation_images(subject.row["class_permutation"]))
    census, name = subject.census, SIX_NODE_CLASSES.name
    if not (subject.canonical and subject.graph.acyclic and subject.graph.n in census.manifest.sizes_of(name)):
        return None
    # A lookup of a smaller graph should not wait for these imports.
    from census.equivalence.invariants import STORED_BITS
    from census.equivalence.placement import fingerprint_of, place, shortlist
    from census.identify.degree import codimension

    n, graph_id = subject.graph.n, subject.canonical.id
    if not (freedom := codimension(subject.graph)):
        return Placement(canonical(MixedGraph.from_edges(n, combinations(range(n), 2))).id, tuple(range(n)))
    query = f"SELECT class_id FROM {name} WHERE fingerprint = {fingerprint_of(graph_id)[0] & STORED_BITS}"
    stored = {class_id for (class_id,) in census.connect([name]).execute(query).fetchall()}
    candidates = sorted(shortlist(graph_id, freedom, stored))
    found = subject.quick_first(place, graph_id, candidates, share=0.3, here=len(candidates) <= _QUICK_CANDIDATES)
    if not found:
        raise CensusError(f"the census has no class for graph {graph_id}; `census verify` checks it")
    return found


def known_class(subject: Subject) -> Placement | None:
    """Return the class with the label that each of the user's nodes has in it, or None also if a limit is reached."""
    if not ((found := subject.known(placement)) and subject.canonical):
        return None
    return Placement(found.class_id, tuple(found.images[image] for image in subject.canonical.images))
