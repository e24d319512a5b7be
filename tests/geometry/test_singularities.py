import pytest
import sympy

from census.algebra.cones import tangent_cone
from census.algebra.ideals import NO_LIMITS, vanishing_ideal
from census.algebra.polynomial import covariance_pairs, covariance_ring, from_text, minor, normalised
from census.algebra.substitution import ordered_plans
from census.errors import LimitReached
from census.geometry.singularities import singularity, smooth_reason
from census.identify.degree import codimension
from census.store.sample import sample_rows
from census.work_limit import WorkLimit
from tests import singular
from tests.support import graph


def examined(mixed):
    generators = vanishing_ideal(ordered_plans([mixed]), codimension(mixed), NO_LIMITS).generators
    return singularity(mixed, generators, codimension(mixed))


def test_two_instruments_are_singular_along_the_rank_one_cone():
    found = examined(graph("1->2, 1->3, 2->3, 3->4, 3<->4"))
    assert found == ("singular", "identity", sympy.eye(4).tolist(), [minor(4, [0, 1], [2, 3])])


def test_no_singular_point_is_found_on_a_dag():
    assert examined(graph("1->2, 1->3, 2->4, 3->4")).status == "undecided"


def test_reasons_for_smoothness():
    assert smooth_reason(graph("1->2, 2->3, 3->4, 4->1"), 2, False) == "concentration_zeros"
    assert smooth_reason(graph("1->2, 1->3, 2->3, 3->4, 3<->4"), 1, False) is None


def test_a_tetrads_cone_is_the_same_at_each_of_its_singular_points():
    tetrad, point = minor(4, [0, 1], [2, 3]), [2, 1, 0, 0, 2, 0, 0, 3, -1, 1]
    assert tangent_cone([tetrad], 4, 1, point, WorkLimit(0)) == [normalised(tetrad)]


def test_a_cone_stops_at_its_limit():
    with pytest.raises(LimitReached):
        tangent_cone([minor(4, [0, 1], [2, 3]), minor(4, [0], [1])], 4, 2, [1] * 10, WorkLimit(0))


@pytest.mark.parametrize("reason", ["identity", "search"])
def test_stored_cones_are_those_of_singulars_local_bases(release, reason):
    short = "class_id IN (SELECT class_id FROM ideals WHERE list_sum(terms) BETWEEN 10 AND 60 AND class_id > 1 << 30)"
    rows = sample_rows(release, "singularities", "class_id", 6, f"reason = '{reason}' AND {short}")
    ring = covariance_ring(5)
    local, plain = singular.ring(ring.names(), 32003, "negdegrevlex"), singular.ring(ring.names(), 32003)
    assert len(rows) == 6
    for row in rows:
        shifted = [row["witness"][a][b] + step for (a, b), step in zip(covariance_pairs(5), ring.gens(), strict=True)]
        texts = release.row("ideals", row["class_id"])["generators"]
        moved = local.ideal([singular.from_flint(local, from_text(text, ring).compose(*shifted)) for text in texts])
        parts = [plain(element).homogeneous_components() for element in singular.procedure("std")(moved)]
        ours = plain.ideal([singular.from_flint(plain, from_text(text, ring)) for text in row["tangent_cone"]])
        assert ours == plain.ideal([components[min(components)] for components in parts])
