"""Check what order theory demands of the covering relations, and test a sample at other points."""

from collections.abc import Iterator

from census.algebra.multiplicity import LOWEST_DIMENSION, Multiplicities
from census.algebra.polynomial import covariance_entries, covariance_ring, evaluate, from_text
from census.algebra.substitution import System, ordered_plans
from census.graph.label import decode
from census.graph.mixed import inverse_permutation
from census.kernels.field import PRIME
from census.model.modular import generic_covariance
from census.store.laws import broken_laws
from census.store.reader import Census, Row
from census.store.sample import sample_rows
from census.store.tables.graphs import permutation_images

USES = ("classes", "ideals", "inclusions")

_PAIRS = """(SELECT inclusions.*, small, large FROM inclusions
    LEFT JOIN classes small USING (class_id) LEFT JOIN classes large ON large.class_id = supermodel_id)"""
_PAIR_LAWS = {
    "is covered by a class of another size or of no larger dimension": (
        "small.nodes = large.nodes AND small.dimension < large.dimension"
    ),
    "has a cover whose labelled copies differ when counted from above": (
        "copies * small.labelled_classes = subcopies * large.labelled_classes"
    ),
}
_KNOWN = f"status = 'complete' OR equations IS NOT NULL AND dimension >= {LOWEST_DIMENSION}"
_CLASSES = f"classes JOIN (SELECT class_id, {_KNOWN} AS known FROM ideals) USING (class_id)"
_CLASS_LAWS = {
    "has no supermodel, or one that it should not have": (
        "(class_id IN (SELECT class_id FROM inclusions)) = (known AND classes.dimension < nodes * (nodes + 1) // 2)"
    ),
    "has no submodel, or one that it should not have": (
        "(class_id IN (SELECT supermodel_id FROM inclusions)) = (known AND classes.dimension > nodes)"
    ),
}


def _lies_in(row: Row, generators: list[str] | None) -> bool:
    graph = decode(row["class_id"]).relabel(inverse_permutation(permutation_images(row["permutation"])))
    sigma = generic_covariance(graph, row["class_id"])
    if generators is None:
        system = System(ordered_plans([decode(row["supermodel_id"])])[0])
        return Multiplicities(system).at(covariance_entries(sigma)) > 0
    return not any(evaluate(from_text(text, covariance_ring(graph.n)), sigma, PRIME) for text in generators)


def problems(census: Census) -> Iterator[str]:
    yield from broken_laws(census, _PAIRS, _PAIR_LAWS)
    yield from broken_laws(census, _CLASSES, _CLASS_LAWS)
    short = "supermodel_id IN (SELECT class_id FROM ideals WHERE list_sum(terms) <= 500)"
    rows = sample_rows(census, "inclusions", "supermodel_id", 40, short)
    unexpanded = "supermodel_id IN (SELECT class_id FROM ideals WHERE status <> 'complete')"
    rows += sample_rows(census, "inclusions", "supermodel_id", 4, unexpanded)[::12]
    for row in rows:
        if not _lies_in(row, census.rows("ideals", row["supermodel_id"])[0]["generators"]):
            yield f"class {row['class_id']} does not lie in its supermodel {row['supermodel_id']}"
