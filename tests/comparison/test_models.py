import json

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

import census
from census.equivalence.nesting import PARTNER_PRIME, lies_in
from census.errors import InputError, LimitReached
from census.formats.read import model_from_text
from census.graph.mixed import MixedGraph, NamedGraph
from census.model.table import Model
from tests.support import mixed_graphs

ONE = "f =~ a + b + c + d + e + g"
TWO = "f =~ a + b + c; h =~ d + e + g"
THREE = "f =~ a + b; h =~ c + d; k =~ e + g"
GROWTH = "i =~ 1*a + 1*b + 1*c + 1*d; s =~ 0*a + {}; i + s ~ 1; a + b + c + d ~ 0*1"


@pytest.mark.parametrize(
    ("first", "second", "nested"),
    [
        (ONE, TWO, (True, False)),
        (TWO, "u =~ NA*b + a + c; v =~ NA*d + e + g; u ~~ 1*u; v ~~ 1*v", (True, True)),
        (TWO, TWO + "; h ~ f", (True, True)),
        (THREE, THREE + "; z =~ f + h + k", (True, True)),
        (TWO, "f =~ a + b + d; h =~ c + e + g", (False, False)),
        (TWO + "; a ~~ d", TWO + "; b ~~ e", (False, False)),
        ("f =~ 1*a + 1*b + 1*c; h =~ d + e + g", TWO + "; f ~~ 0*h", (False, False)),
        ("f =~ b + c + d + e + g; a ~~ a", ONE, (True, False)),
        ("a, b, c, d, e, g", TWO, (True, False)),
        ("f =~ a + b + c", "a -> b -> c, a -> c", (True, True)),
        (GROWTH.format("1*b + 2*c + 3*d"), GROWTH.format("2*b + 4*c + 6*d"), (True, True)),
        (GROWTH.format("1*b + 2*c + 3*d"), GROWTH.format("1*b + 2*c + 4*d"), (False, False)),
        (GROWTH.format("1*b + 2*c + 3*d"), GROWTH.format("1*b + c + d"), (True, False)),
        ("y ~ x; y ~ 0*1", "y ~ x", (True, False)),
        ("y ~ c(p, p)*x", "y ~ c(p, q)*x", (True, False)),
        ("y ~ c(p, p)*x", "x ~ c(p, p)*y", (False, False)),
    ],
)
def test_nesting(first, second, nested):
    result = census.compare(first, second)
    assert (result["first_in_second"], result["second_in_first"]) == nested
    assert result["same_ideal"] == all(nested) and result["same_model"] == ("undecided" if all(nested) else "no")


def test_measurement_invariance_is_nested_in_any_scaling():
    model = "f =~ a + b + c + d"
    metric = model_from_text("f =~ NA*a + c(p, p)*a + c(q, q)*b + c(r, r)*c + c(s, s)*d; f ~~ c(1, NA)*f")
    by_marker = model_from_text("f =~ a + c(q, q)*b + c(r, r)*c + c(s, s)*d")
    assert census.compare(metric, by_marker)["same_ideal"]
    result = census.compare(metric, model, groups=2)
    assert result["degrees_of_freedom"] == [7, 4] and result["first_in_second"]


def test_the_minor_that_is_shown_separates():
    (found,) = census.compare(ONE, "h =~ g + e + d; f =~ a + b + c")["separating_polynomials"]
    loadings = sympy.symbols("v1:8")
    values = {f"s_{a}_{b}": loadings[a - 1] * loadings[b - 1] for a in range(1, 8) for b in range(a + 1, 8)}
    assert found["vanishes_on"] == "first" and sympy.sympify(found["polynomial"], values).expand() == 0
    assert len({name in "abc" for name in found["rows"]}) == len({name in "abc" for name in found["columns"]}) == 2


def test_a_large_model_is_told_apart_by_a_tetrad():
    def factors(shift):
        return "\n".join(f"f{k} =~ " + "+".join(f"x{(4 * k + i + shift) % 20}" for i in range(4)) for k in range(5))

    result = census.compare(factors(0), factors(1))
    assert len(result["separating_polynomials"]) == 2 and not result["trek_equivalent"]


@settings(max_examples=40)
@given(g=mixed_graphs(3, 4), rng=st.randoms(use_true_random=False))
def test_the_general_route_agrees_with_the_census(g, rng):
    directed = [edge if rng.random() < 0.7 else edge[::-1] for edge in g.directed if rng.random() < 0.8]
    other = MixedGraph.from_edges(g.n, directed, g.bidirected)
    inner, outer = (Model.from_graph(NamedGraph.numbered(each)) for each in (other, g))
    stored = census.compare(inner, outer, timeout=0)
    try:
        answer = lies_in(inner, outer, len(set(stored["degrees_of_freedom"])) == 1, quick=True)
    except LimitReached:
        assert len(set(stored["degrees_of_freedom"])) == 2
    else:
        assert answer == stored["first_in_second"]
    assert sympy.isprime(PARTNER_PRIME)


def test_models_that_cannot_be_compared():
    with pytest.raises(InputError, match="only the first has g"):
        census.compare(ONE, "g =~ a + b + c + d + e")
    with pytest.raises(InputError, match="the first has 2 groups and the second 1"):
        census.compare("y ~ c(p, p)*x", "y ~ x")


def test_in_python_it_is_a_dictionary_that_prints_as_its_report(cli):
    result = census.compare('"<b>" -> y', '(u) -> "<b>", (u) -> y')
    arguments = "compare", '"<b>" -> y', '(u) -> "<b>", (u) -> y'
    assert isinstance(result, dict) and json.loads(json.dumps(result)) == json.loads(cli(*arguments, "--json").stdout)
    assert str(result) == cli(*arguments).stdout.strip()
    page = result._repr_html_()
    assert page.count("<svg") == 2 and "<table" in page and "<b>" not in page
