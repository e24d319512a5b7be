import json
import time
from itertools import combinations

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from census.algebra.formula import Formula
from census.comparison.compare import compare
from census.criteria.global_id import is_globally_identifiable
from census.equivalence.same_model import fills_variety
from census.errors import LimitReached
from census.formats.edges import read_edges
from census.formats.points import read_point
from census.formats.read import model_from_text
from census.graph.mixed import MixedGraph, NamedGraph
from census.identify.degree import dimension
from census.kernels.field import PRIME
from census.model.modular import generic_covariance
from census.model.rational import covariance_at
from census.model.table import Model
from census.render import comparison as words
from census.render.data import plain
from census.render.terminal import text
from census.worker import Worker
from tests.support import mixed_graphs, random_graph

WORKER = Worker()
VERDICTS = ("same_ideal", "markov_equivalent", "trek_equivalent", "same_model", "first_in_second", "second_in_first")
COMPLETE = "1->2, 1->3, 1->4, 2->3, 2->4, 3->4"
FEEDBACK = "b->t, t->b, t->m, l->b, x->t, y->x, b<->y, t<->x, l<->x"
VERMA = "1->2, 1->3, 2->3, 3->4, 2<->4"


def as_model(g):
    return model_from_text(g) if isinstance(g, str) else Model.from_graph(NamedGraph.numbered(g))


def describe(comparison):
    found = comparison["separating_polynomials"]
    formulas = found and [each | {"polynomial": Formula.stored(each["polynomial"])} for each in found]
    return text(words.describe(comparison | {"notes": [], "separating_polynomials": formulas})).splitlines()


@pytest.fixture(scope="module")
def compared(release):
    def run(first, second, timeout=120):
        return plain(compare(*map(as_model, (first, second)), release, WORKER, timeout))

    return run


def verdicts(comparison):
    return tuple(comparison[key] for key in VERDICTS)


def vanishes(polynomial, record):
    places = {name: place for place, name in enumerate(record["nodes"])}
    edges = ([(places[a], places[b]) for a, b in record[kind]] for kind in ("directed", "bidirected"))
    sigma = generic_covariance(MixedGraph.from_edges(len(places), *edges))
    values = {f"s_{a + 1}_{b + 1}": sympy.Integer(sigma[a][b]) for a in places.values() for b in places.values()}
    return sympy.sympify(polynomial, values) % PRIME == 0


def assert_polynomials_separate(comparison):
    assert bool(comparison["separating_polynomials"]) != comparison["same_ideal"]
    for found in comparison["separating_polynomials"]:
        for side in "first", "second":
            assert vanishes(found["polynomial"], comparison[side]) == (side == found["vanishes_on"])


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("a -> b -> c", "c -> b, b -> a", (True, True, True, "yes", True, True)),
        ("a -> b -> c", "a -> b <- c", (False, False, False, "no", False, False)),
        ("a -> b -> c", "b -> a, b -> c, a -> c", (False, False, False, "no", True, False)),
        ("z -> x -> y, x <-> y", "z -> x -> y, z -> y", (True, True, True, "up_to_null_set", True, True)),
        ("a -> b, a <-> b", "b -> a", (True, True, True, "yes", True, True)),
        ("1->2, 2->3, 3->1", "1->2, 2->3, 1->3", (True, True, True, "no", True, True)),
        (COMPLETE, "1->2, 1->3, 2->3, 3->4, 3<->4", (False, True, False, "no", False, True)),
        (VERMA, COMPLETE, (False, True, True, "no", True, False)),
        ("1->2, 2->3, 3->4, 1<->3, 1<->4, 5", COMPLETE + ", 5", (False, True, True, "no", True, False)),
    ],
)
def test_named_pairs(compared, first, second, expected):
    comparison = compared(first, second)
    assert verdicts(comparison) == expected and comparison["undecided"] == []
    assert_polynomials_separate(comparison)
    assert describe(comparison)[0].startswith("Same model: " + expected[3].replace("up_to_null_set", "yes, up"))


def test_the_three_cycle_has_no_real_parameters_at_the_point_that_is_shown(compared):
    point = compared("1->2, 2->3, 3->1", "1->2, 2->3, 1->3")["separating_point"]
    assert point["model"] == "second"
    sigma = covariance_at(3, read_point(point["parameters"], read_edges("1->2, 2->3, 1->3")))
    a, b, c = sympy.symbols("a b c")
    structure = sympy.Matrix([[1, -a, 0], [0, 1, -b], [-c, 0, 1]])
    errors = structure.T * sympy.Matrix(3, 3, lambda i, j: sympy.Rational(str(sigma[i, j]))) * structure
    last = sympy.groebner([errors[0, 1], errors[0, 2], errors[1, 2]], a, b, c, order="lex").exprs[-1]
    assert sympy.degree(last) == 2 and sympy.discriminant(last) < 0


@settings(max_examples=25)
@given(g=mixed_graphs(3, 5, acyclic=True), rng=st.randoms(use_true_random=False))
def test_the_census_and_live_computation_agree(compared, g, rng):
    directed = [edge if rng.random() < 0.8 else edge[::-1] for edge in g.directed]
    other = MixedGraph.from_edges(g.n, directed, [edge for edge in g.bidirected if rng.random() < 0.8])
    stored = compared(g, other)
    live = compared(*(MixedGraph.from_edges(6, each.directed, each.bidirected) for each in (g, other)))
    assert verdicts(live)[:3] == verdicts(stored)[:3]
    assert all(ours in (theirs, None) for ours, theirs in zip(verdicts(live)[4:], verdicts(stored)[4:], strict=True))
    assert_polynomials_separate(stored)


def test_large_dags(compared):
    g = random_graph(1, 60, 0.1, 0, acyclic=True)
    covered = next((a, b) for a, b in g.directed if g.parents[b] == g.parents[a] | 1 << a)
    rest = [edge for edge in g.directed if edge != covered]
    assert verdicts(compared(g, MixedGraph.from_edges(60, [*rest, covered[::-1]]))) == (True,) * 3 + ("yes", True, True)
    nested = compared(MixedGraph.from_edges(60, [*rest[1:], covered[::-1]]), g)
    assert verdicts(nested) == (False, False, False, "no", True, False)
    assert_polynomials_separate(nested)


def test_a_verma_constraint_tells_large_graphs_apart(compared):
    rest = "".join(f", x{i}" for i in range(30))
    comparison = compared(VERMA + rest, COMPLETE + rest)
    assert verdicts(comparison) == (False, True, None, "no", True, False)
    assert comparison["undecided"] == ["trek_equivalent"]
    assert_polynomials_separate(comparison)


def test_what_the_time_limit_stops_is_undecided(compared):
    comparison = compared(*(random_graph(seed, 30, 0.1, 0.05) for seed in (1, 2)), timeout=0)
    assert comparison["markov_equivalent"] is None and "markov_equivalent" in comparison["undecided"]


def test_both_graphs_and_their_dimensions_share_one_time_limit(release, monkeypatch):
    allowed = []

    class Overrun(Worker):
        def run(self, seconds, function, *arguments):
            allowed.append(seconds)
            raise LimitReached("the time limit was reached")

    monkeypatch.setattr(time, "monotonic", lambda: sum(allowed))
    named = (as_model(random_graph(seed, 100, 0.05, 0.02, acyclic=True)) for seed in (1, 2))
    comparison = compare(*named, release, Overrun(), 10)
    assert 9 < sum(allowed) <= 10
    assert comparison["degrees_of_freedom"] == [None, None] and "degrees_of_freedom" in comparison["undecided"]
    assert verdicts(comparison) == (None, None, None, "undecided", None, None)
    assert "Degrees of freedom: undecided and undecided" in describe(comparison)


def test_the_command(cli):
    assert "Only the first implies: a ⊥ c | b" in cli("compare", "a -> b -> c", "a -> b <- c").stdout
    assert json.loads(cli("compare", "a -> b", "b -> a", "--json").stdout)["same_model"] == "yes"
    assert "only the second has c" in cli("compare", "a -> b", "a -> b, c", status=2).stderr


def test_each_model_that_is_not_the_larger_has_its_polynomial(compared):
    comparison = compared(FEEDBACK + ", m<->y", FEEDBACK + ", m->y")
    assert [found["vanishes_on"] for found in comparison["separating_polynomials"]] == ["first", "second"]
    assert verdicts(comparison) == (False, False, False, "no", False, False) and comparison["undecided"] == []
    assert_polynomials_separate(comparison)


def test_a_polynomial_that_a_limit_withholds_is_undecided(compared):
    comparison = compared(FEEDBACK + ", m<->y", FEEDBACK + ", m->y", timeout=0)
    assert len(comparison["separating_polynomials"]) == 1 and comparison["undecided"] == ["separating_polynomials"]
    assert list(describe(comparison))[-1].startswith("The second has a constraint that the other lacks, but none")


def test_an_ancestral_subgraph_gives_a_polynomial_where_the_ideal_is_beyond_reach(compared):
    shared = "4->1, 4->2, 5->6, 6->1, 7->3, 7->4, 7->6, 1<->3, 1<->6, 2<->7, 4<->6"
    comparison = compared(shared + ", 7->1", shared + ", 1->7")
    assert len(comparison["separating_polynomials"]) == 2 and comparison["undecided"] == []
    assert_polynomials_separate(comparison)


def test_a_resultant_separates_where_an_unknown_is_left(compared):
    shared = "1, 2, 3, 4, 5, 6, 7, 1->2, 1->3, 1->6, 1->7, 2->1, 2->4, 5->7, 7->4, 2<->3, 2<->4, 2<->7"
    comparison = compared(shared + ", 3->4", shared + ", 4->3")
    assert comparison["separating_polynomials"][1]["polynomial"].startswith("resultant(")
    assert_polynomials_separate(comparison)
    assert "Only the second implies: the resultant of two polynomials, which `--json` gives" in describe(comparison)


@pytest.mark.parametrize(
    ("smaller", "larger"),
    [
        ("t->a, a->t, z->s, x->t, w->a, x->s, z->w", "a->z, a->t, w->a, z->s, z->w, t->a, x->s, t<->x"),
        # The larger graph has no parameters for this one, which lies only in its closure.
        (
            "1->4, 4->2, 3<->4, 3<->5, 6",
            "1->2, 1->4, 1->5, 3->5, 3->6, 4->3, 5->3, 6->1, 1<->5, 1<->6, 2<->5, 4<->5",
        ),
    ],
)
def test_nesting_needs_no_ideal(compared, smaller, larger):
    comparison = compared(smaller, larger)
    assert verdicts(comparison)[3:] == ("no", True, False) and comparison["undecided"] == []


def test_the_text_keeps_the_half_of_nesting_that_is_known(compared):
    comparison = compared("a -> b -> c", "a -> b <- c") | {"first_in_second": None}
    assert "Nested: the second is not in the first; the reverse is undecided within the limits" in describe(comparison)


@given(mixed_graphs(2, 5))
def test_the_pruned_search_for_an_identifiable_subgraph_agrees_with_trying_all(g):
    edges = [(0, edge) for edge in g.directed] + [(1, edge) for edge in g.bidirected]
    subgraphs = (
        MixedGraph.from_edges(g.n, *([edge for kind, edge in kept if kind == wanted] for wanted in (0, 1)))
        for kept in combinations(edges, dimension(g) - g.n)
    )
    assert fills_variety(g) == any(is_globally_identifiable(s.parents, s.siblings, s.descendants) for s in subgraphs)
