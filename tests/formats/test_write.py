import json
import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.timing import SINGULAR
from census.formats.edges import edge_triples
from census.formats.layout import lay_out
from census.formats.read import read_graph, read_text
from census.formats.svg import svg
from census.formats.write import write_text
from census.graph.mixed import MixedGraph, NamedGraph
from tests.formats.support import ODD_NAMES, content, needs, oddly_named, run, sets
from tests.support import mixed_graphs, random_graph

READABLE = ["edges", "lavaan", "dagitty", "dot", "semid", "macaulay2", "json", "networkx"]
SVG = "{http://www.w3.org/2000/svg}"
names = st.one_of(st.sampled_from(ODD_NAMES), st.text(st.characters(categories="LMNPS"), min_size=1, max_size=6))


@pytest.mark.parametrize("format", READABLE)
@given(mixed_graphs(1, 6), st.lists(names, min_size=6, max_size=6, unique=True))
def test_round_trip(format, graph, names):
    for named in NamedGraph(graph, tuple(names[: graph.n])), NamedGraph.numbered(graph):
        assert read_text(write_text(named, format)) == named


@pytest.mark.parametrize("format", READABLE)
def test_each_odd_name_round_trips_alone(format):
    for name in ODD_NAMES:
        named = NamedGraph(MixedGraph.from_edges(1), (name,))
        assert read_graph(write_text(named, format).strip()) == named


@needs("M2")
def test_macaulay2_reads_our_export_as_the_same_graph(tmp_path):
    graphs = [NamedGraph.numbered(random_graph(0, 4)), read_text("a"), *(oddly_named(seed, 12) for seed in range(8))]
    show = """
    rows = lists -> demark("\\n", apply(lists, row -> demark("|", toString \\ toList row)));
    print demark("\\f", {rows {vertices G}, rows edges digraph G, rows edges bigraph G}); print "\\r";
    """
    ring = write_text(read_text("a -> b -> c"), "macaulay2") + "print numgens gaussianVanishingIdeal gaussianRing G"
    (tmp_path / "all.m2").write_text("".join(write_text(named, "macaulay2") + show for named in graphs) + ring)
    *printed, generators = run("M2", "--script", tmp_path / "all.m2").replace("\n\n", "\r").split("\r")
    for named, text in zip(graphs, printed, strict=True):
        nodes, *edges = ([row.split("|") for row in part.split("\n") if row] for part in text.split("\f"))
        assert sets(nodes[0], *edges) == content(named)
    assert generators.strip() == "1"


@needs("Singular")
@pytest.mark.parametrize(
    ("edges", "generators"),
    [
        ('"a\\\\" -> "quit;" -> c', ["s_1_3*s_2_2-s_1_2*s_2_3"]),
        ("1 -> 2 -> 3, 2 <-> 3", ["0"]),
        ("1 -> 2 -> 1, 3", ["s_1_3", "s_2_3"]),
        ("1", ["0"]),
    ],
)
def test_singular_finds_the_vanishing_ideal(edges, generators):
    printed = run(*SINGULAR, stdin=write_text(read_text(edges), "singular"))
    assert sorted(re.sub(r"vanishing\[\d+\]=", "", printed).split()) == generators


def test_tikz_escapes_names():
    text = write_text(read_text(r'"\\input{x} $_5%" -> b, b <-> "~^&#"'), "tikz")
    assert r"{\textbackslash{}input\{x\} \$\_5\%}" in text
    assert r"{\textasciitilde{}\textasciicircum{}\&\#}" in text
    assert re.findall(r"draw\[(.*)\] \((v\d)\).*\((v\d)\);", text) == [("->", "v1", "v2"), ("<->, dashed", "v2", "v3")]


def test_names_stay_text_in_svg():
    root = ElementTree.fromstring(svg(NamedGraph(random_graph(0, len(ODD_NAMES), 0.02, 0.02), tuple(ODD_NAMES))))
    assert [text.text for text in root.iter(f"{SVG}text")] == ODD_NAMES
    tags = {node.tag.removeprefix(SVG) for node in root.iter()}
    assert tags == {"svg", "g", "title", "rect", "text", "path", "polygon"}


def test_svg_shows_status_without_colour():
    parameters = [
        {"kind": "directed", "nodes": ["a", "b"], "finite": True, "degree": 1},
        {"kind": "directed", "nodes": ["b", "c"], "finite": True, "degree": 3},
        {"kind": "directed", "nodes": ["c", "b"], "finite": True, "degree": None},
        {"kind": "bidirected", "nodes": ["b", "a"], "finite": False, "degree": None},
    ]
    root = ElementTree.fromstring(svg(read_text("a -> b -> c -> b <-> a"), parameters))
    assert len({path.get("stroke-dasharray") for path in root.iter(f"{SVG}path")}) == 4
    assert [text.text for text in root.iter(f"{SVG}text")] == ["3", "?", "∞", "a", "b", "c"]
    assert len(list(root.iter(f"{SVG}polygon"))) == 5


@pytest.mark.parametrize("seed", range(24))
def test_edges_keep_clear_of_nodes_and_of_their_twins(seed):
    n = [2, 3, 4, 5, 6, 9, 14, 20][seed % 8]
    graph = random_graph(seed, n, min(0.6, 1.3 / n), min(0.6, 1 / n))
    named = oddly_named(seed, n) if seed < 8 else NamedGraph.numbered(graph)
    layout = lay_out(named)
    assert all(one.distance(other.centre) > 30 for one, other in combinations(layout.boxes, 2))
    for arc in layout.arcs:
        assert min(box.distance(arc.at(step / 40)) for box in layout.boxes for step in range(41)) > 0
    for (first, one), (second, other) in combinations(zip(edge_triples(named), layout.arcs, strict=True), 2):
        assert {*first[::2]} != {*second[::2]} or abs(one.at(0.5) - other.at(0.5)) > 12


def test_convert(cli):
    done = cli("convert", "-", "--to", "JSON", stdin="y ~ a + b")
    assert json.loads(done.stdout)["bidirected"] == [["a", "b"]]
    assert "a <-> b" in done.stderr
    assert "lavaan" in cli("convert", "a -> b", "--to", "amos", status=2).stderr
    assert "line 1" in cli("convert", "a -> b", "--from", "dot", "--to", "edges", status=2).stderr
