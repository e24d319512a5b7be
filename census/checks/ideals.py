"""Check the theorems that tie the columns of `ideals`, evaluate generators on their models, and redo a sample."""

from collections.abc import Iterator

from census.algebra.formula import Formula
from census.algebra.polynomial import covariance_ring, evaluate, from_text, multidegree
from census.algebra.substitution import ordered_plans
from census.constraints.formula_checks import cut_out
from census.errors import LimitReached
from census.graph.label import LARGEST_CLASSIFIED, decode, node_count, pair_count
from census.kernels.field import PRIME
from census.model.modular import generic_covariance
from census.store.laws import SMALL_CLASSES, Unchecked, broken_laws
from census.store.reader import Census, Row
from census.store.sample import sample_rows
from census.work_limit import WorkLimit

USES = ("classes", "ideals")

# Every ideal with at most this many terms is evaluated, and a sample of the others.
_SHORT = 1000
_CODIMENSION = "nodes * (nodes + 1) // 2 - classes.dimension"
_JOINED = f"{SMALL_CLASSES} FULL JOIN ideals USING (class_id)"
_LAWS = {
    "lacks a row in `ideals`, or has another dimension there": "ideals.dimension = classes.dimension",
    "is too large, though it is small or acyclic": (
        f"status = 'complete' OR (nodes = {LARGEST_CLASSIFIED} AND NOT has_acyclic)"
    ),
    "has columns that do not fit its status": (
        "CASE status WHEN 'complete' THEN len(terms) = len(degrees) AND method IS NOT NULL AND description IS NULL "
        "WHEN 'too_large' THEN terms IS NULL AND description IS NOT NULL END"
    ),
    "names a method that does not suit its codimension": (
        f"CASE least({_CODIMENSION}, 2) WHEN 0 THEN ['dimension'] WHEN 1 THEN ['irreducible', 'saturated'] "
        "ELSE ['saturated', 'prime'] END @> [method] OR method IS NULL"
    ),
    "has fewer generators than its codimension": f"coalesce(len(degrees), 99) >= {_CODIMENSION}",
    "has codimension 0 or 1, and not that many multidegrees": (
        f"{_CODIMENSION} > 1 OR len(multidegrees) = {_CODIMENSION}"
    ),
}
_EQUATION_LAWS = {
    "has unexpanded `equations` that do not fit its status": (
        f"CASE status WHEN 'complete' THEN len(equations) = 0 ELSE coalesce(len(equations), 99) >= {_CODIMENSION} END"
    )
}


def _codimension(row: Row) -> int:
    return pair_count(node_count(row["class_id"]) + 1) - row["dimension"]


def _equation_faults(row: Row) -> Iterator[str]:
    if not cut_out(list(map(Formula.stored, row["equations"])), decode(row["class_id"]), _codimension(row)):
        yield "has unexpanded equations that do not cut out its model"


def _primality_faults(row: Row) -> Iterator[str]:
    """Test again that the ideal is prime, on other linear sections than those that the build used."""
    from census.algebra.primality import PrimalityTest

    generators = [from_text(text, covariance_ring(node_count(row["class_id"]))) for text in row["generators"]]
    try:
        if not PrimalityTest(_codimension(row), WorkLimit(1e8), seed=1).passes(generators):
            yield "has generators that do not generate a prime ideal"
    except LimitReached:
        yield Unchecked("has an ideal that was not shown to be prime again within the limit on work")


def _generator_faults(row: Row) -> Iterator[str]:
    graph = decode(row["class_id"])
    # Another point than the one that the build used.
    sigma = generic_covariance(graph, row["class_id"])
    generators = [from_text(text, covariance_ring(graph.n)) for text in row["generators"]]
    if any(evaluate(generator, sigma, PRIME) for generator in generators):
        yield "has a generator that does not vanish on its model"
    found = [(g.total_degree(), len(g), list(multidegree(g, graph.n))) for g in generators if g != 0]
    if found != list(zip(row["degrees"], row["terms"], row["multidegrees"], strict=False)):
        yield "has generators of other degrees or lengths than it states"


def _recomputed_faults(row: Row) -> Iterator[str]:
    """Compute the ideal again from the representative, and compare multidegrees, which depend on the ideal alone."""
    from census.algebra.ideals import Limits, vanishing_ideal

    graph = decode(row["class_id"])
    ideal = vanishing_ideal(ordered_plans([graph]), _codimension(row), Limits(0, 1e7))
    if ideal.multidegrees is None:
        yield Unchecked("has an ideal that was not found again within the limit on work")
    elif sorted(map(list, ideal.multidegrees)) != sorted(row["multidegrees"]):
        yield "has other generators when it is computed again"


def problems(census: Census) -> Iterator[str]:
    yield from broken_laws(census, _JOINED, _LAWS)
    if census.select("FROM ideals WHERE equations IS NOT NULL LIMIT 1"):
        yield from broken_laws(census, _JOINED, _EQUATION_LAWS)
    else:
        yield Unchecked("`ideals.equations`, which this census lacks")
    complete = census.select(f"SELECT * FROM ideals WHERE list_sum(terms) <= {_SHORT}")
    complete += sample_rows(census, "ideals", "class_id", 8, f"list_sum(terms) > {_SHORT}")
    for rows, faults in (
        (complete, _generator_faults),
        (sample_rows(census, "ideals", "class_id", 6, "len(equations) > 0", per="len(equations)"), _equation_faults),
        (
            sample_rows(census, "ideals", "class_id", 6, "method = 'prime' AND list_sum(terms) < 3000"),
            _primality_faults,
        ),
        (sample_rows(census, "ideals", "class_id", 16, "list_sum(terms) <= 200"), _recomputed_faults),
        (sample_rows(census, "ideals", "class_id", 3, "terms IS NULL AND degrees[1] < 25"), _recomputed_faults),
    ):
        yield from (type(fault)(f"class {row['class_id']} {fault}") for row in rows for fault in faults(row))
    yield Unchecked(
        "`ideals.method`, which records how a row was found; and that the longest lists of generators are complete"
    )
