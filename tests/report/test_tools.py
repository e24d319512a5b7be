import json
import re
from dataclasses import replace
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

import census
from census.constraints import trek_rule
from census.errors import InputError, LimitReached
from census.formats.edges import read_edges
from census.graph.mixed import NamedGraph
from census.graph.separation import d_separated
from census.graph.walks import connecting_walk
from census.model.rational import covariance_at, random_point
from census.model.table import Model
from tests.support import graph, mixed_graphs, random_graph

VERMA = "a -> b -> c -> d, a -> c, b <-> d"


def value(formula, variables):
    return eval(formula, {}, variables)


def parameters(point):
    return {
        f"{letter}_{a + 1}_{b + 1}": entry
        for letter, part in zip("lw", point, strict=True)
        for (a, b), entry in part.items()
    }


@given(mixed_graphs())
def test_the_trek_rule_gives_the_covariance_matrix(g):
    point = random_point(g, 5, 50)
    sigma = covariance_at(g.n, point)
    for entry in census.trek_rule(NamedGraph.numbered(g))["covariances"]:
        a, b = (int(name) - 1 for name in entry["nodes"])
        assert str(value(entry["formula"], parameters(point))) == str(sigma[a, b])


@given(mixed_graphs(max_nodes=6, acyclic=True))
def test_without_cycles_the_listed_treks_add_up(g):
    variables = parameters(random_point(g, 5, 50))
    for entry in census.trek_rule(NamedGraph.numbered(g), treks=True)["covariances"]:
        assert sum(value(trek["monomial"], variables) for trek in entry["treks"]) == value(entry["formula"], variables)


def test_a_cycle_gives_a_rational_function_that_sympy_reads():
    (entry,) = census.trek_rule(read_edges("x -> y -> x"), ("x", "y"))["covariances"]
    expected = sympy.sympify("(l_1_2*w_1_1 + l_2_1*w_2_2)/(1 - l_1_2*l_2_1)**2")
    assert sympy.cancel(sympy.sympify(entry["formula"]) - expected) == 0


def test_sums_that_are_too_long_are_refused(monkeypatch):
    monkeypatch.setattr(trek_rule, "WORK_LIMIT", 5000)
    with pytest.raises(LimitReached, match="terms"):
        census.trek_rule(NamedGraph.numbered(random_graph(0, 14, 1, 0, acyclic=True)))


def test_a_dense_graph_is_refused_by_its_count_of_paths(monkeypatch):
    monkeypatch.delattr(trek_rule, "fmpz_mpoly_ctx")
    with pytest.raises(LimitReached, match="terms"):
        census.trek_rule(NamedGraph.numbered(random_graph(0, 60, 0.5, 0.2, acyclic=True)))


def test_a_lone_variable_needs_no_brackets():
    _, outcome = census.components(read_edges("a -> b"), expand=True)["components"]
    assert outcome["covariances"][1]["formula"] == "s_1_2/s_1_1"


def test_tians_map_shows_the_verma_constraint():
    named = read_edges(VERMA)
    found = census.components(named, expand=True)["components"]
    assert [(c["block"], c["sources"]) for c in found] == [(["a"], []), (["b", "d"], ["a", "c"]), (["c"], ["a", "b"])]
    sigma = covariance_at(4, random_point(named.graph, 1, 50))
    variables = {f"s_{a + 1}_{b + 1}": sigma[a, b] for a in range(4) for b in range(4)}
    zeros = [entry["nodes"] for entry in found[1]["covariances"] if value(entry["formula"], variables) == 0]
    assert zeros == [["a", "c"], ["a", "d"], ["b", "c"]]


@given(mixed_graphs(3, 7), st.integers(0, 31))
def test_a_connecting_walk_exists_exactly_when_it_should(g, others):
    given = others << 2 & (1 << g.n) - 1
    walk = connecting_walk(g, 1, 2, given)
    assert (walk is None) == d_separated(g, 1, 2, given)
    for (_, before), (arrow, node), (onward, _) in zip(walk or (), (walk or ())[1:], (walk or ())[2:], strict=False):
        assert {"->": g.children, "<-": g.parents, "<->": g.siblings}[arrow][before] >> node & 1
        assert (arrow.endswith(">") and onward.startswith("<")) == bool(given >> node & 1)


def test_d_separation_offers_a_separator_or_says_that_there_is_none():
    named = read_edges("a -> b -> d, a -> c -> d")
    answer = census.d_separation(named, "b", "c", ["a", "d"])
    assert (answer["separated"], answer["walk"], answer["minimal_separator"]) == (False, "b -> d <- c", ["a"])
    assert census.d_separation(read_edges(VERMA), "a", "d")["minimal_separator"] is None


def test_example_11_2():
    answer = census.trek_separation(NamedGraph.numbered(graph("1->2, 1->3, 2->3, 3->4, 3<->4")), ["1", "2"], ["3", "4"])
    assert (answer["rank"], answer["left_cut"], answer["right_cut"], answer["treks"]) == (1, [], ["3"], ["1 -> 3"])


@pytest.mark.parametrize(
    ("sets", "cause"),
    [(("a", "e"), "no node e"), (("a", "a"), "disjoint"), (("a", "b", "b"), "disjoint"), (([], "a"), "at least one")],
)
def test_bad_sets_are_refused(sets, cause):
    with pytest.raises(InputError, match=cause):
        census.d_separation(read_edges(VERMA), *sets)


def test_the_commands(cli):
    odd = '"x, 1" -> y -> z'
    assert cli("d-separation", odd, "x, 1", "z", "--given", "y").stdout == 'd-separated: "x, 1" ⊥ z | y\n'
    assert json.loads(cli("trek-separation", odd, '"x, 1", y', "y,z", "--json").stdout)["rank"] == 1
    assert "regress d on a, b, c" in cli("components", VERMA).stdout
    assert re.match(r"σ\(y,y\) = .*λ\(x->y\)\^2·ω\(x,x\)", cli("trek-rule", "x -> y", "--pair", "y", "y").stdout)
    assert "no node q" in cli("trek-rule", "x -> y", "--pair", "x", "q", status=2).stderr
    assert "has an edge" in cli("d-separation", odd, "y -> z", "y", status=2).stderr


def test_the_separator_offered_is_a_smallest_one_of_observed_nodes():
    wide = "a -> u, a -> v, u -> {m} -> b, v -> {m}"
    assert census.d_separation(wide.format(m="m"), "a", "b")["minimal_separator"] == ["m"]
    assert census.d_separation(wide.format(m="m"), "a", "b", ["u", "v"])["smallest_separator"] == ["m"]
    assert census.d_separation(hidden(wide.format(m="m"), "m"), "a", "b")["smallest_separator"] == ["u", "v"]


def hidden(edges, name, fixed=()):
    model = Model.from_graph(read_edges(edges))
    values = {(model.names.index(a), model.names.index(b)): Fraction(value) for a, b, value in fixed}
    cells = tuple(cell._replace(fixed=values.get(cell.nodes)) for cell in model.cells)
    return replace(model, cells=cells, latent=frozenset([model.names.index(name)]))


def test_the_trek_tools_take_latent_variables_and_fixed_values():
    factor = hidden("f -> a, f -> b, f -> c, f -> d", "f", [("f", "a", 1)])
    tetrad = census.trek_separation(factor, ["a", "b"], ["c", "d"])
    assert (tetrad["rank"], tetrad["left_cut"] + tetrad["right_cut"]) == (1, ["f"])
    rule = census.trek_rule(factor)
    assert (len(rule["covariances"]), rule["fixed"]) == (10, {"l_1_2": "1"})
    cancelling = hidden("x -> h -> y, x -> y", "h", [("x", "h", 1), ("h", "y", 2), ("x", "y", -2)])
    assert census.trek_separation(cancelling, "x", "y")["rank"] == 0
