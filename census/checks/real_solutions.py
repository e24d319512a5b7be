"""Check `real_solutions`. Witnesses are certified again by Krawczyk's interval test, with no Gröbner basis."""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import combinations

from flint import arb, arb_mat, ctx

from census.errors import InputError
from census.formats.points import read_point
from census.graph.label import LARGEST_CLASSIFIED, decode
from census.graph.mixed import MixedGraph, NamedGraph
from census.model.rational import RationalPoint, exact
from census.store.laws import Unchecked, first_faults
from census.store.reader import Census
from census.store.sample import sample_rows

USES = ("graphs", "real_solutions")
SAMPLE = 150

_BITS = 600
_RADIUS = 2.0**-200
_FAULTS = {
    "lacks its row, or should have none": "(r.id IS NULL) <> (g.id IS NULL)",
    "has a count of real solutions that its degree rules out": (
        "len(list_filter(real_counts, lambda c: c < 1 OR c > degree OR (degree - c) % 2 = 1)) > 0"
    ),
    "has more counts of real solutions than points, or points that degree 2 does not need": (
        "CASE degree WHEN 2 THEN points <> 0 ELSE len(real_counts) NOT BETWEEN 1 AND points END"
    ),
    "must have `witnessed` exactly at odd degree": "r.id = g.id AND (witnessed IS NULL) <> (degree % 2 = 0)",
    "has a witness without its point or its count": (
        "coalesce(witnessed, false) <> (point IS NOT NULL) OR witnessed AND coalesce(list_max(real_counts), 0) < 3"
    ),
    "has a verdict that its witness does not give": "witnessed = (generically_identifiable IS NOT false)",
}


def problems(census: Census) -> Iterator[str]:
    sources = [
        f"SELECT id, degree, generically_identifiable FROM graphs WHERE degree > 1 AND nodes <= {LARGEST_CLASSIFIED}"
    ]
    # On 6 nodes only odd degrees have rows, and only in a deep build. The release has those graphs apart.
    if 6 in census.manifest.sizes_of("real_solutions"):
        six = "six_node_inconclusive" if "six_node_inconclusive" in census.relations else "graphs"
        odd = "nodes = 6 AND degree > 1 AND degree % 2 = 1"
        sources.append(f"SELECT id, degree, generically_identifiable FROM {six} WHERE {odd}")
    joined = f"real_solutions r FULL JOIN ({' UNION ALL '.join(sources)}) g USING (id)"
    yield from first_faults(census, joined, _FAULTS)
    for row in sample_rows(census, "real_solutions", "id", SAMPLE, "witnessed AND point IS NOT NULL"):
        if not is_witness(decode(row["id"]), row["point"], row["second_solution"]):
            yield f"the witness of graph {row['id']} is not certified"
    yield Unchecked("`real_solutions.points` and `real_counts`, beyond what the degree and the witness demand")


def is_witness(graph: MixedGraph, text: str, second: Sequence[float]) -> bool:
    """Say whether a second simple real solution lies near `second`, at the point and at a random neighbour."""
    try:
        point = read_point(text, NamedGraph.numbered(graph))
    except InputError:
        return False
    with ctx.workprec(_BITS):
        try:
            return all(_has_second_solution(graph, point, shift, second) for shift in (0, 2.0**-60))
        except (ZeroDivisionError, ValueError):
            return False


def _identity(n: int) -> arb_mat:
    return arb_mat([[int(a == b) for b in range(n)] for a in range(n)])


def _structure(graph: MixedGraph, coefficients: arb_mat) -> arb_mat:
    structure = _identity(graph.n)
    for edge, value in zip(graph.directed, coefficients.entries(), strict=True):
        structure[edge] = -value
    return structure


def _equations(graph: MixedGraph, sigma: arb_mat, coefficients: arb_mat) -> tuple[arb_mat, arb_mat]:
    """Return the fibre equations' values and their Jacobian."""
    structure = _structure(graph, coefficients)
    half = sigma * structure
    errors = structure.transpose() * half
    pairs = [(a, b) for a, b in combinations(range(graph.n), 2) if not graph.siblings[a] >> b & 1]
    slopes = [[-half[tail, a + b - head] if head in (a, b) else 0 for tail, head in graph.directed] for a, b in pairs]
    return arb_mat([[errors[pair]] for pair in pairs]), arb_mat(slopes)


def _has_second_solution(graph: MixedGraph, point: RationalPoint, shift: float, start: Sequence[float]) -> bool:
    rng, errors = random.Random(0), arb_mat(graph.n, graph.n)
    first = arb_mat([[arb(exact(point.coefficients[edge])) + shift * rng.random()] for edge in graph.directed])
    for (a, b), value in point.covariances.items():
        errors[a, b] = errors[b, a] = arb(exact(value)) + shift * rng.random()
    paths = _structure(graph, first).inv()
    sigma, centre = paths.transpose() * errors * paths, arb_mat([[value] for value in start])
    for _ in range(5):
        values, slopes = _equations(graph, sigma, centre)
        inverse = (slopes.transpose() * slopes).solve(slopes.transpose()).mid()
        centre = (centre - inverse * values).mid()
    offsets = arb_mat([[arb(0, _RADIUS)] for _ in start])
    box = centre + offsets
    values, slopes = _equations(graph, sigma, box)
    step = (_identity(len(start)) - inverse * slopes) * offsets - inverse * _equations(graph, sigma, centre)[0]
    return (
        # Then `inverse` times the equations has one zero in the box, and it is simple.
        all(abs(entry) < _RADIUS for entry in step.entries())
        # That settles a square system. Surplus equations must vanish as far as the box can tell.
        and all(value.contains(0) for value in values.entries())
        and not _structure(graph, box).det().contains(0)
        and not box.overlaps(first)
        and all(math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-9) for a, b in zip(centre.entries(), start, strict=True))
    )
