import ast
import inspect
import io
import json
from itertools import combinations, permutations

import pytest
from hypothesis import given

from census.criteria import checker
from census.criteria.certificate import Certificate, read_certificate
from census.criteria.checker import Rejected, check
from census.criteria.definitions import CRITERIA
from census.criteria.global_id import is_globally_identifiable
from census.criteria.prove import prove
from census.errors import InputError
from census.graph.mixed import MixedGraph, NamedGraph
from census.identify.parameters import parameter_degrees
from tests.criteria.examples import SEPARATING
from tests.support import graph, mixed_graphs

INSTRUMENT = "1->2, 2->3, 2<->3"
VERMA = "1->2, 1->3, 2->3, 3->4, 2<->4"


def document(edges, criterion=None):
    return json.loads(prove(NamedGraph.numbered(graph(edges)), criterion).model_dump_json())


def check_document(content):
    check(Certificate.model_validate_json(json.dumps(content)))


def test_the_checker_imports_no_search():
    imports = {node.module for node in ast.walk(ast.parse(inspect.getsource(checker))) if hasattr(node, "module")}
    assert {name for name in imports if "census" in name} == {"census.criteria.certificate", "census.errors"}


@given(mixed_graphs(min_nodes=1, max_nodes=6))
def test_every_certificate_is_accepted(model):
    for criterion in CRITERIA:
        certificate = prove(NamedGraph.numbered(model), criterion)
        check(certificate)
    positive = certificate.global_identifiability.kind == "isolations"
    assert positive == is_globally_identifiable(model.parents, model.siblings, model.descendants)


@pytest.mark.parametrize(("stronger", "weaker"), SEPARATING)
def test_a_proof_does_not_pass_for_a_weaker_criterion(stronger, weaker):
    content = document(SEPARATING[stronger, weaker], stronger)
    check_document(content)
    with pytest.raises(Rejected, match=f"not a step of {weaker}"):
        check_document(content | {"criterion": weaker})


@pytest.mark.parametrize(("stronger", "weaker"), SEPARATING)
def test_with_one_more_edge_a_proof_is_rejected_or_still_true(stronger, weaker):
    model, content = graph(SEPARATING[stronger, weaker]), document(SEPARATING[stronger, weaker], stronger)
    additions = [([edge], []) for edge in permutations(range(model.n), 2) if edge not in model.directed]
    additions += [([], [edge]) for edge in combinations(range(model.n), 2) if edge not in model.bidirected]
    rejections = 0
    for arrows, confounded in additions:
        larger = MixedGraph.from_edges(model.n, [*model.directed, *arrows], [*model.bidirected, *confounded])
        truth = json.loads(prove(NamedGraph.numbered(larger), "simple_acyclic").model_dump_json())
        unsolved = content["unsolved"] + [[str(a + 1), str(b + 1)] for a, b in arrows]
        try:
            check_document(truth | {"criterion": "combined", "steps": content["steps"], "unsolved": unsolved})
        except Rejected:
            rejections += 1
            continue
        degrees = parameter_degrees(larger).coefficients
        assert all(degrees[a, b] == 1 for a, b in larger.directed if [str(a + 1), str(b + 1)] not in unsolved)
    assert rejections


def trek(left, right):
    return {"left": list(left), "right": list(right)}


def reduce_to(kind, nodes):
    return {"derivation": [{"kind": kind, "nodes": list(nodes)}]}


@pytest.mark.parametrize(
    ("edges", "criterion", "change", "fault"),
    [
        (INSTRUMENT, "htc", {"treks": [trek("2", "2")]}, "correlated with the error"),
        (INSTRUMENT, "htc", {"treks": [trek("1", "2")]}, "is no trek"),
        (INSTRUMENT, "htc", {"treks": [trek("1", "1")]}, "do not end at their targets"),
        (INSTRUMENT, "htc", {"treks": [trek("21", "12")]}, "not a half-trek"),
        (INSTRUMENT, "htc", {"treks": [trek("9", "2")]}, "has no nodes"),
        (INSTRUMENT, "htc", {"head": "9"}, "edge that is absent"),
        (INSTRUMENT, "htc", {"known": ["2"]}, "not yet solved"),
        (INSTRUMENT, "htc", {"subtracted": {"1": ["3"]}}, "not yet solved"),
        (INSTRUMENT, "recursive", reduce_to("ancestral", "23"), "is not ancestral"),
        (INSTRUMENT, "recursive", reduce_to("component", "3"), "cuts a bidirected edge"),
        ("1->2, 2->3, 3->2, 4->3", "recursive", reduce_to("component", "3"), "cuts a cycle"),
        ("1->2, 1->3, 2->3", "htc", {"treks": [trek("1", "1"), trek("1", "12")]}, "meet on one side"),
        ("1->2, 1->3, 2->3", "edgewise", {"tails": ["2"], "treks": [trek("2", "2")]}, "another unknown"),
        (INSTRUMENT, "instrumental_variables", {"left_cut": ["1"]}, "too large"),
        (INSTRUMENT, "instrumental_variables", {"treks": [trek("2", "2")]}, "avoids both cuts"),
    ],
)
def test_a_falsified_last_step_is_rejected(edges, criterion, change, fault):
    content = document(edges, criterion)
    content["steps"][-1] |= change
    with pytest.raises(Rejected, match=f"step {len(content['steps'])} .*{fault}"):
        check_document(content)


@pytest.mark.parametrize(
    ("edges", "change", "fault"),
    [
        (INSTRUMENT, {"steps": []}, "not those listed"),
        (INSTRUMENT, {"criterion": "mine"}, "no criterion"),
        (INSTRUMENT, {"graph": {"nodes": ["1"], "directed": [["1", "1"]], "bidirected": []}}, "does not join"),
        (INSTRUMENT, {"global_identifiability": {"kind": "cycle", "nodes": ["1", "2"]}}, "cycle is not in"),
        (INSTRUMENT, {"global_identifiability": {"kind": "isolations", "derivations": {}}}, "2 is not isolated"),
        ("1->2, 2->1", {"global_identifiability": {"kind": "isolations", "derivations": {}}}, "1 is not isolated"),
        (VERMA, {"global_identifiability": {"kind": "subgraph", "nodes": ["2", "4"], "sink": "4"}}, "another sink"),
        (VERMA, {"global_identifiability": {"kind": "subgraph", "nodes": ["3", "4"], "sink": "4"}}, "not connected"),
        (VERMA, {"global_identifiability": {"kind": "subgraph", "nodes": ["4", "4"], "sink": "4"}}, "one node"),
    ],
)
def test_a_false_claim_is_rejected(edges, change, fault):
    with pytest.raises(Rejected, match=fault):
        check_document(document(edges) | change)


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff\xfe", b'{"graph": 1}', b"[" * 100_000])
def test_other_files_are_bad_input(content):
    with pytest.raises(InputError):
        read_certificate(io.BytesIO(content))


def test_the_command_prints_and_checks(cli):
    model = 'tax -> "pack years", "pack years" -> weight, "pack years" <-> weight'
    text = cli("certificate", model).stdout
    assert "instrument tax" in text and "pack years, weight are connected" in text
    printed = cli("certificate", model, "--criterion", "htc", "--json").stdout
    assert "valid" in cli("certificate", "--check", "-", stdin=printed).stdout
    content = json.loads(printed)
    content["graph"]["bidirected"].append(["tax", "weight"])
    assert "step 2" in cli("certificate", "--check", "-", stdin=json.dumps(content), status=1).stderr
    assert "the criteria are" in cli("certificate", model, "--criterion", "best", status=2).stderr
    assert "either" in cli("certificate", status=2).stderr
