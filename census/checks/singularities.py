"""Check the columns of each status in `singularities`, and on a sample the gradients at the witness or the identity."""

from collections.abc import Iterator

from flint import fmpq_mat, fmpz_mat

from census.algebra.multiplicity import LOWEST_DIMENSION, Multiplicities
from census.algebra.polynomial import covariance_entries, covariance_ring, from_text, identity
from census.algebra.substitution import System, ordered_plans
from census.graph.label import LARGEST_CLASSIFIED, decode, node_count
from census.kernels.linalg import identity_matrix
from census.model.rational import positive_definite
from census.store.laws import SMALL_CLASSES, Unchecked, broken_laws
from census.store.reader import Census, Row
from census.store.sample import sample_rows

USES = ("classes", "ideals", "singularities")

_JOINED = f"{SMALL_CLASSES} FULL JOIN singularities USING (class_id)"
_LAWS = {
    "lacks a row in `singularities`, or has columns there that do not fit its status": (
        "(status = 'singular') = (witness IS NOT NULL) AND (status = 'undecided') = (reason IS NULL) "
        "AND (tangent_cone IS NULL OR status = 'singular')"
    ),
    "has a reason that does not fit it": (
        "CASE reason WHEN 'full_dimension' THEN status = 'smooth' AND 2 * dimension = nodes * (nodes + 1) "
        "WHEN 'identity' THEN status = 'singular' WHEN 'search' THEN status = 'singular' "
        "ELSE status <> 'singular' AND 2 * dimension < nodes * (nodes + 1) END"
    ),
    "has few nodes, yet its singularities are undecided": f"nodes >= {LARGEST_CLASSIFIED} OR status <> 'undecided'",
    "holds a DAG, yet is not smooth": "NOT has_dag OR status = 'smooth'",
    "has a tangent cone with too few equations": (
        "coalesce(len(tangent_cone), 99) >= nodes * (nodes + 1) // 2 - dimension"
    ),
}
_UNEXPANDED = f"class_id IN (SELECT class_id FROM ideals WHERE len(equations) > 0 AND dimension >= {LOWEST_DIMENSION})"
_IDENTITY_LAWS = {
    "has a verdict at the identity that its reason contradicts": (
        "singular_at_identity = (reason IS NOT DISTINCT FROM 'identity') "
        f"OR singular_at_identity IS NULL AND (equations IS NULL OR terms IS NULL AND dimension < {LOWEST_DIMENSION})"
    )
}


def _faults(row: Row, ideal: Row) -> Iterator[str]:
    n = node_count(row["class_id"])
    sigma = row["witness"] or identity_matrix(n)
    point = covariance_entries(sigma)
    generators = [from_text(text, covariance_ring(n)) for text in ideal["generators"]]
    if not positive_definite(fmpq_mat(sigma)) or any(generator(*point) for generator in generators):
        yield "has a witness that is not a positive definite point of its variety"
    rank = fmpz_mat([[g.derivative(index)(*point) for index in range(len(point))] for g in generators]).rank()
    if (rank < len(point) - ideal["dimension"]) != (row["status"] == "singular"):
        yield f"is {row['status']}, which the rank of its gradients contradicts"


def problems(census: Census) -> Iterator[str]:
    yield from broken_laws(census, _JOINED, _LAWS)
    if census.select("FROM singularities WHERE singular_at_identity IS NOT NULL LIMIT 1"):
        yield from broken_laws(census, "singularities JOIN ideals USING (class_id)", _IDENTITY_LAWS)
    else:
        yield Unchecked("`singularities.singular_at_identity`, which this census lacks")
    for row in sample_rows(census, "singularities", "class_id", 2, _UNEXPANDED, per="status"):
        graph = decode(row["class_id"])
        if (Multiplicities(System(ordered_plans([graph])[0])).at(identity(graph.n)) > 1) != row["singular_at_identity"]:
            yield f"class {row['class_id']} is {row['status']}, which its multiplicity at the identity contradicts"
    short = "class_id IN (SELECT class_id FROM ideals WHERE list_sum(terms) <= 1000)"
    for kind in "status <> 'singular'", "reason = 'identity'", "reason = 'search'":
        for row in sample_rows(census, "singularities", "class_id", 40, f"{kind} AND {short}"):
            ideal = census.rows("ideals", row["class_id"])[0]
            yield from (f"class {row['class_id']} {fault}" for fault in _faults(row, ideal))
    yield Unchecked("the tangent cones' equations, and smoothness at other points than the identity")
