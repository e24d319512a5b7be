import doctest
import inspect
import pickle
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import networkx as nx
import pytest
import sympy

import census
from census.errors import InputError


def test_lookup_takes_text_an_id_a_path_and_a_networkx_graph(tmp_path):
    drawn = nx.MultiDiGraph([("z", "x"), ("x", "y")])
    drawn.add_edge("x", "y", type="bidirected")
    (tmp_path / "model.lav").write_text("x ~ z\ny ~ x\nx ~~ y\n")
    for graph in ("z -> x, x -> y, x <-> y", 801, tmp_path / "model.lav", drawn):
        report = census.lookup(graph)
        assert (report.id, report["degree"], report.globally_identifiable) == (801, 1, False)
    with pytest.raises(InputError, match="not list"):
        census.lookup([("a", "b")])


def test_a_report_has_sympy_expressions_text_and_a_picture():
    report = census.lookup("1 -> 2, 2 -> 3, 2 <-> 3, 4", effects="1 -> 3")
    s_1_1, s_1_2, s_1_3, s_1_4, s_2_4, s_3_4 = sympy.symbols("s_1_1 s_1_2 s_1_3 s_1_4 s_2_4 s_3_4")
    formulas = {p.nodes: p.formula for p in report.parameters if p.kind == "directed"}
    assert formulas == {("1", "2"): s_1_2 / s_1_1, ("2", "3"): s_1_3 / s_1_2}
    assert [effect.degree for effect in report.effects] == [1]
    assert set(report.generators) == {s_1_4, s_2_4, s_3_4}
    assert str(report).startswith("Graph: 1 -> 2")
    assert ElementTree.fromstring(report._repr_svg_()).tag.endswith("svg")


def test_altering_a_report_alters_no_later_one():
    census.lookup("a -> b, c")["ideal"]["degrees"].clear()
    assert census.lookup("a -> b, c")["ideal"]["degrees"] == [1, 1]


def test_connect_and_the_other_functions():
    assert census.connect().sql("SELECT count(*) FROM graphs").fetchall() == [(9_055_927,)]
    assert census.compare("a -> b, b -> c", "c -> b, b -> a")["same_model"] == "yes"
    assert census.convert("a -> b", "edges").strip() == "a -> b"
    assert all(callable(getattr(census, name)) for name in census.__all__)


def test_keys_effects_and_nodes_in_the_forms_that_python_users_write():
    for only in "degree, HTC", (key for key in ["degree", "htc"]):
        assert list(census.lookup("a -> b", only=only)) == ["graph", "degree", "htc", "undecided"]
    assert census.lookup('a -> "b c"', effects=[("a", "b c")]).effects[0].nodes == ("a", "b c")
    for wrong, cause in (("a", "a"), "different outcome"), (("a",), "different outcome"), (("a", "q"), "names 'q'"):
        with pytest.raises(InputError, match=cause):
            census.lookup("a -> b", effects=[wrong])
    chain = nx.path_graph(3, nx.DiGraph)
    assert census.d_separation(graph=chain, first=0, second=[2], given={1})["separated"]
    assert census.trek_separation(chain, [0, 1], 2)["rank"] == 1
    assert census.trek_rule(chain, (0, 1))["covariances"][0]["formula"] == "l_1_2*w_1_1"
    assert census.convert(census.lookup("b <- a", only="id"), "edges") == "b, a, a -> b\n"


def test_what_was_left_out_is_not_an_attribute():
    report = census.lookup("a -> b", only="degree")
    assert not any(hasattr(report, name) for name in ("htc", "parameters", "effects", "generators"))


def test_a_truth_value_is_not_an_id():
    with pytest.raises(InputError, match="not bool"):
        census.lookup(True)


@pytest.mark.parametrize("given", [{"covariance": [[1, 0], [0, 1]]}, {"at": {("a", "b"): 1}}])
def test_a_fibre_refuses_what_is_not_exact_text(given):
    with pytest.raises(InputError, match="exact numbers"):
        census.fibre("a -> b", **given)


FUNCTIONS = [name for name in census.__all__ if name.islower()]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_function_has_named_typed_arguments_and_an_example_that_runs(name):
    function = getattr(census, name)
    for argument in inspect.signature(function).parameters.values():
        assert argument.kind not in (argument.VAR_KEYWORD, argument.VAR_POSITIONAL)
        assert argument.annotation is not argument.empty
    example = doctest.DocTestParser().get_doctest(function.__doc__, {"census": census}, name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(example)
    assert attempted and not failed


def test_a_report_whose_keys_wait_equals_one_that_was_computed_at_once():
    text = "a -> b -> c -> a, c -> d, c <-> d"
    eager, pickled = census.lookup(text, full=True), pickle.loads(pickle.dumps(census.lookup(text)))
    waiting = census.lookup(text)
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(waiting.get, ["repairs", "ideal"])) == [eager["repairs"], eager["ideal"]]
    assert list(waiting.items()) == list(pickled.items()) == list(eager.items())
    assert "Vanishing ideal" in str(eager) and "Vanishing ideal" not in str(waiting)


def test_a_lookup_takes_lavaans_options_and_an_adjustment_set():
    assert census.lookup("f =~ a + b + c", std_lv=True).degree == 2
    assert census.lookup("f =~ a + b + c", groups=2, group_equal="loadings").degrees_of_freedom == 2
    assert census.lookup("y ~ b*x; twice := 2*b").defined[0].formula == sympy.sympify("2*s_1_2/s_2_2")
    for adjust, valid in ("c", True), (["c"], True), ([], False), (None, None):
        [effect] = census.lookup("x <- c -> y, x -> y", effects="x -> y", adjust=adjust).effects
        assert effect.adjustment_valid is valid


def test_a_reports_json_is_a_model_and_its_formulas_up_to_sign_are_sympy():
    report = census.lookup("f =~ a + b + c", only="degree,parameters", std_lv=True)
    for graph in dict(report), report["graph"]:
        assert census.lookup(graph, only="degree").degree == 2
    s_2_3, s_2_4, s_3_4 = sympy.symbols("s_2_3 s_2_4 s_3_4")
    assert sympy.simplify(report.parameters[0].formula_up_to_sign ** 2 - s_2_3 * s_2_4 / s_3_4) == 0


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"std_lv": True}, "already read"), ({"groups": 2}, "already read"), ({"groups": 0}, "number of groups")]
    + [({"groups": "sex"}, "number of groups"), ({"timeout": "3"}, "seconds"), ({"only": [1]}, "no key")],
)
def test_an_option_that_cannot_be_obeyed_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        census.lookup(census.lookup("f =~ a + b + c", only="dimension"), **options)
