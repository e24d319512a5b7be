import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from census.criteria.search import CriteriaSearch
from census.errors import InputError
from census.graph.canonical import canonical
from census.scoring.score import score
from tests.support import ROOT, graph

INSTRUMENT, CYCLE, BOW = (
    canonical(graph(edges)).id for edges in ("1->2, 2->3, 2<->3", "1->2, 2->3, 3->1", "1->2, 1<->2")
)


def scored(tmp_path, text, **options):
    path = tmp_path / "verdicts.csv"
    path.write_text(text, newline="")
    return score(path, **options)


def test_the_half_trek_criterion_scores_as_foygel_draisma_and_drton_found():
    result = score(lambda model: CriteriaSearch(model).verdict("htc"), nodes=4)
    assert (result.unit, result.false_claims, result.unlisted) == ("graphs", 0, 0)
    four = [(row["identifiable"], row["identified"], row["new"]) for row in result.coverage if row["nodes"] == 4]
    assert four == [(343, 343, 0), (239, 230, 0)]
    sizes = [row["edges"].count(">") for row in result.smallest_missed]
    assert len(sizes) == 5 and sizes == sorted(sizes)
    assert not any(CriteriaSearch(graph(row["edges"])).verdict("htc") for row in result.smallest_missed)


def test_a_function_may_name_edges():
    result = score(lambda model: model.directed, nodes=3, examples=100)
    assert result.unit == "edges" and result.identified == result.identifiable > 0
    assert result.claims == result.identified + result.false_claims
    assert [row["degree"] for row in result.smallest_false_claims if row["id"] == CYCLE] == [2, 2, 2]


@pytest.mark.parametrize(
    ("function", "fault"), [(lambda model: 1 / 0, "ZeroDivisionError"), (lambda model: [(7, 8)], r"returned \(7, 8\)")]
)
def test_a_failing_function_is_told_on_which_graph(function, fault):
    with pytest.raises(InputError, match=f"graph 1 .*{fault}"):
        score(function, nodes=2)


@pytest.mark.parametrize(
    "text",
    [
        f"id,verdict\n{INSTRUMENT},true\n{CYCLE},true\n",
        f"\ufeffMy criterion\r\n\r\nID;Mine\r\n{INSTRUMENT}.0; YES\r\n;\r\n{CYCLE};1\r\nTotal;\r\n",
        f'"","id","nodes","identified"\n"1",{INSTRUMENT},3,TRUE\n"2",{CYCLE},3,TRUE\n"3",{CYCLE},3,TRUE\n',
        'edges\tverdict\n"z -> x, x -> y, x <-> y"\tT\nb -> a, a -> c, c -> b\tT',
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    result = scored(tmp_path, text)
    assert (result.claims, result.identified, result.identifiable, result.unlisted) == (2, 1, 19, 18)
    assert result.smallest_false_claims == [{"id": CYCLE, "edges": "1 -> 2, 2 -> 3, 3 -> 1", "degree": 2}]


def test_parquet_and_ids_that_end_in_zero(tmp_path, release):
    rows = release.select("SELECT id, degree IS NOT NULL AS finite, nodes FROM graphs WHERE nodes = 4")
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "finite.parquet")
    result = score(tmp_path / "finite.parquet", column="finite", acyclic=True)
    assert (result.false_claims, result.identified, result.identifiable) == (4 + 75, 343, 343)


def test_single_edges_in_the_users_names(tmp_path):
    model = '"w -> y, x -> y, x <-> y"'
    result = scored(tmp_path, f"edges,tail,head,verdict\n{model},w,y,yes\n{model},x,y,yes\n")
    assert (result.unit, result.claims, result.false_claims, result.identified) == ("edges", 2, 1, 1)
    (wrong,) = result.smallest_false_claims
    assert wrong["degree"] is None and set(wrong["edge"].split(" -> ")) == set(wrong["edges"][-7:].split(" <-> "))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "header"),
        ("id,verdict\n", "no verdicts"),
        (f"id\n{BOW}\n", "one column must hold the verdicts"),
        (f"id,a,b\n{BOW},1,0\n", "--column"),
        (f"id,id,verdict\n{BOW},1,0\n", "two columns"),
        (f"id,tail,verdict\n{BOW},1,0\n", "both or neither"),
        (f"id,verdict\n{BOW},maybe\n", "maybe.* is not true or false"),
        (f"id,verdict\n{BOW},1,1\n", "Expected 2 columns"),
        ("id,verdict\n1.9e9,1\n", "not a whole number"),
        ("id,verdict\n5,1\n", "5 is not a census id"),
        ("id,verdict\n10,1\n", "10 is not a census id"),
        (f"id,tail,head,verdict\n{BOW},2,1,1\n", "has no edge 2 -> 1"),
        ("edges,verdict\na -> b,1\nb -> a,0\n", "disagree"),
        ("edges,tail,head,verdict\na -> b,a,c,1\n", "has no node"),
        ('edges,verdict\n"a,b,c,d,e,f,g",1\n', "more nodes"),
    ],
)
def test_bad_files_are_refused_with_the_cause(tmp_path, text, fault):
    with pytest.raises(InputError, match=fault):
        scored(tmp_path, text)


def test_the_command(cli, tmp_path):
    example = ROOT / "docs" / "examples" / "bow_free.py"
    result = json.loads(cli("score", f"{example}:bow_free", "--nodes", 3, "--json").stdout)
    assert [row["id"] for row in result["smallest_false_claims"]] == [CYCLE]
    assert "defines no function" in cli("score", f"{example}:other", status=2).stderr
    assert "No such file" in cli("score", tmp_path / "absent.csv", status=2).stderr


def test_a_function_may_give_each_edge_its_verdict():
    assert score(lambda model: dict.fromkeys(model.directed, False), nodes=3).claims == 0
    assert score(lambda model: dict.fromkeys(model.directed, True), nodes=3) == score(lambda g: g.directed, nodes=3)


def test_columns_by_name_are_scored_as_a_file_is(tmp_path):
    from_file = scored(tmp_path, f"id,verdict\n{INSTRUMENT},1\n{CYCLE},1\n")
    assert score({"id": [INSTRUMENT, CYCLE], "verdict": [True, True]}) == from_file
    with pytest.raises(InputError, match="columns by name"):
        score(7)


def test_an_id_and_edges_must_be_one_graph(tmp_path):
    assert scored(tmp_path, f'id,edges,verdict\n{CYCLE},"c->b,b->a,a->c",true\n').false_claims == 1
    with pytest.raises(InputError, match=f"whose id is {CYCLE}"):
        scored(tmp_path, f'id,edges,verdict\n{INSTRUMENT},"a->b,b->c,c->a",true\n')


def test_a_graph_beyond_the_truth_is_named(tmp_path):
    with pytest.raises(InputError, match=r"\(1 -> 2, 2 -> 1, 3, 4, 5, 6\) cannot be scored"):
        scored(tmp_path, 'edges,verdict\n"a->b->a,c,d,e,f",true\n')


def test_acyclic_graphs_on_six_nodes_are_scored_from_the_release():
    # The half-trek criterion identifies the first graph and refutes the second. The third has degree 2.
    decided = [canonical(graph(edges, 6)).id for edges in ("1->2", "1->2, 1<->2")]
    found = score({"id": [*decided, 53055731036160, 66247723590721], "verdict": [True] * 4})
    assert (found.claims, found.false_claims, found.identified, found.identifiable) == (4, 2, 1, 298_835)
    assert found.coverage[0]["new"] == 1


def test_a_function_can_neither_print_into_the_result_nor_end_the_command(cli, tmp_path):
    (tmp_path / "f.py").write_text("def loud(g):\n    print('hi')\n\ndef leaving(g):\n    raise SystemExit(0)\n")
    assert json.loads(cli("score", f"{tmp_path}/f.py:loud", "--nodes", 2, "--json").stdout)["claims"] == 0
    assert "SystemExit" in cli("score", f"{tmp_path}/f.py:leaving", "--nodes", 2, status=2).stderr
