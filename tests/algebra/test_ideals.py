import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.ideals import macaulay2
from census.algebra.grid import expand_resultant
from census.algebra.ideals import NO_LIMITS, Limits, vanishing_ideal
from census.algebra.multiplicity import Multiplicities
from census.algebra.polynomial import covariance_ring, from_text, minor, multidegree, normalised, relabel
from census.algebra.saturation_proof import obstacles
from census.algebra.substitution import System, ordered_plans
from census.algebra.symbolic_equations import coefficient_names, fibre_equations, structure_determinant
from census.graph.label import decode, node_count
from census.identify.degree import codimension
from census.store.sample import sample_rows
from census.work_limit import WorkLimit
from tests import singular
from tests.support import graph, mixed_graphs

# Its equation is a resultant over two minors, with 13,827 terms.
RESULTANT = graph("1->4, 1->5, 2->1, 3->1, 4->5, 5->3, 2<->3, 2<->4, 3<->4")


def ideal_of(mixed, limits=NO_LIMITS):
    return vanishing_ideal(ordered_plans([mixed]), codimension(mixed), limits)


def in_singular(generators, n):
    ring = singular.ring(covariance_ring(n).names(), 32003)
    return ring.ideal([singular.from_flint(ring, generator) for generator in generators])


def textbook_ideal(mixed):
    """The fibre equations, saturated by det(I − Λ), with Λ eliminated."""
    names = covariance_ring(mixed.n).names()
    ring = singular.ring([*names, *coefficient_names(mixed)], 32003)
    equations = ring.ideal([singular.from_flint(ring, equation) for equation in fibre_equations(mixed).values()])
    saturated = equations.saturation(singular.from_flint(ring, structure_determinant(mixed)))[0]
    eliminated = saturated.elimination_ideal(ring.gens()[len(names) :]) if mixed.directed else saturated
    return singular.ring(names, 32003).ideal(list(eliminated.gens()))


def stored_generators(row):
    return [from_text(text, covariance_ring(node_count(row["class_id"]))) for text in row["generators"]]


def test_the_diamond_has_two_independences():
    expected = [minor(4, [0, 1], [0, 2]), minor(4, [0, 1, 2], [1, 2, 3])]
    assert ideal_of(graph("1->2, 1->3, 2->4, 3->4")).generators == list(map(normalised, expected))


def test_two_instruments_give_a_tetrad():
    ideal = ideal_of(graph("1->2, 1->3, 2->3, 3->4, 3<->4"))
    assert (ideal.generators, ideal.method) == ([normalised(minor(4, [0, 1], [2, 3]))], "irreducible")


def test_the_verma_graph_has_the_surveys_quartic():
    quartic = (
        "s_1_1*s_1_3*s_2_2*s_3_4 - s_1_1*s_1_3*s_2_3*s_2_4 - s_1_1*s_1_4*s_2_2*s_3_3 + s_1_1*s_1_4*s_2_3**2"
        " - s_1_2**2*s_1_3*s_3_4 + s_1_2**2*s_1_4*s_3_3 + s_1_2*s_1_3**2*s_2_4 - s_1_2*s_1_3*s_1_4*s_2_3"
    )
    assert ideal_of(graph("1->2, 1->3, 2->3, 3->4, 2<->4")).generators == [from_text(quartic, covariance_ring(4))]


def test_stored_ideals_are_the_textbooks_and_minimal(release):
    small = "class_id < 1 << 19 AND list_max(degrees) <= 6"
    rows = release.select(f"SELECT * FROM ideals WHERE {small}")
    rows += sample_rows(release, "ideals", "class_id", 12, "dimension < 13 AND list_max(degrees) <= 3")
    assert len(rows) > 50
    for row in rows:
        mixed = decode(row["class_id"])
        ours = in_singular(stored_generators(row), mixed.n)
        assert ours == textbook_ideal(mixed)
        assert len(singular.procedure("minbase")(ours)) == len(row["generators"])


def test_stored_ideals_of_higher_degree_are_minimal_and_prime(release):
    for row in sample_rows(release, "ideals", "class_id", 8, "len(terms) > 3 AND list_max(degrees) = 5"):
        ours = in_singular(stored_generators(row), 5)
        assert len(singular.procedure("minbase")(ours)) == len(row["generators"])
        assert ours.dimension() == row["dimension"]
        for variable in ours.ring().gens():
            assert variable in ours or ours.quotient(ours.ring().ideal(variable)) == ours


@pytest.mark.skipif(not shutil.which("M2"), reason="Macaulay2 is not installed")
def test_stored_ideals_are_macaulay2s(release):
    acyclic = "class_id IN (SELECT class_id FROM classes WHERE has_acyclic) AND len(terms) > 15 - dimension"
    rows = sample_rows(release, "ideals", "class_id", 3, acyclic)
    verdicts = [(macaulay2(decode(row["class_id"]), row["generators"], 2), row) for row in rows]
    finished = [(verdict[1:], (True, len(row["generators"]))) for verdict, row in verdicts if verdict]
    assert finished
    assert all(theirs == ours for theirs, ours in finished)


@settings(max_examples=15)
@given(mixed_graphs(3, 4), st.randoms())
def test_relabelling_relabels_the_ideal(mixed, random):
    images = random.sample(range(mixed.n), mixed.n)
    ours, theirs = ideal_of(mixed).generators, ideal_of(mixed.relabel(images)).generators
    assert len(ours) == len(theirs)
    assert in_singular([relabel(generator, images) for generator in ours], mixed.n) == in_singular(theirs, mixed.n)


def test_the_grid_gives_the_symbolic_resultant():
    factor, ring = minor(4, [0, 1], [2, 3]), covariance_ring(4, ("x",))
    # Coefficients whose multidegrees step evenly, as those of a model's equations do.
    first = [factor * minor(4, [0, k], [2, 3]) * minor(4, [2], [j]) for k, j in ((1, 1), (1, 0))]
    second = [
        minor(4, [2, a], [3, 2]) * minor(4, [3], [b]) + 3 * minor(4, [2, 3], [3, 2]) * minor(4, [a], [b])
        for a, b in ((1, 1), (0, 1), (0, 0))
    ]
    p, q = (sum(c.project_to_context(ring) * ring.gen(10) ** k for k, c in enumerate(side)) for side in (first, second))
    expected = p.resultant(q, "x").project_to_context(covariance_ring(4)) / factor**3
    assert expand_resultant(first, second, [factor] * 3, multidegree(expected, 4)) in (expected, -expected)


def test_a_hypersurface_past_the_limit_keeps_its_multidegree():
    whole, stopped = ideal_of(RESULTANT), ideal_of(RESULTANT, Limits(1000, 0))
    assert (stopped.generators, stopped.multidegrees) == (None, whole.multidegrees)
    assert [Multiplicities(System(ordered_plans([RESULTANT])[0])).multidegree()] == whole.multidegrees


def test_saturation_stops_at_its_limit():
    assert ideal_of(graph("1->2, 2->3, 3->4"), Limits(0, 10)).generators is None


def test_the_certificate_notices_each_missing_generator():
    mixed = graph("1->2, 2->3, 3->4")
    generators, divisors = ideal_of(mixed).generators, [minor(4, [v], [w]) for v in range(4) for w in range(v, 4)]
    assert obstacles(generators, divisors, 3, WorkLimit(1e9)) == []
    for left_out in generators:
        assert obstacles([generator for generator in generators if generator != left_out], divisors, 3, WorkLimit(1e9))


def test_the_release_is_as_complete_as_documented(release):
    rows = release.select(
        "SELECT has_acyclic, count(*) AS classes, count(terms) AS complete "
        "FROM classes JOIN ideals USING (class_id) WHERE nodes = 5 GROUP BY ALL ORDER BY ALL"
    )
    cyclic, acyclic = rows
    assert acyclic["complete"] == acyclic["classes"] == 1652
    assert cyclic["complete"] >= 0.93 * cyclic["classes"]
    assert len(release.select("FROM ideals WHERE status <> 'complete' AND (dimension < 13 OR equations IS NULL)")) <= 2
