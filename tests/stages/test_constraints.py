"""The tables of constraints and class properties, against theorems, brute force and a rebuild."""

from itertools import combinations, permutations, product

import pytest

from census.constraints.catalogue import catalogue, own_chains
from census.graph.bulk import relabel_codes, relabelling_numbers
from census.graph.canonical import canonical, relabellings
from census.graph.label import decode, encode
from census.graph.mixed import MixedGraph
from census.graph.separation import minimal_separator
from census.stages import constraints, explanations
from census.store.manifest import read_receipt
from census.store.queries import saved_query
from tests.support import graph


def class_of(release, edges):
    return release.row("graphs", canonical(graph(edges)).id)["class_id"]


def paths(release, table, nodes):
    return [release.directory / part.path for part in release.manifest.parts_of(table) if part.nodes == nodes]


def pattern(dag):
    """The adjacencies and unshielded colliders of Theorem 10.2."""
    adjacent = frozenset(map(frozenset, dag))
    pairs = combinations(sorted(dag), 2)
    return adjacent, frozenset((a, c, b) for (a, c), (b, d) in pairs if c == d and frozenset((a, b)) not in adjacent)


def test_labelled_dags_fall_into_8782_classes_by_pattern_by_independences_and_by_ideal(release):
    rows = release.select(
        "SELECT id, class_id, class_permutation, symmetries FROM graphs JOIN classes USING (class_id) "
        "WHERE graphs.nodes = 5 AND acyclic AND num_bidirected = 0"
    )
    rows = [row | {"directed": decode(row["id"]).directed} for row in rows]
    pairs, dags = set(), set()
    for row, images in product(rows, relabellings(5)):
        dag = frozenset((images[tail], images[head]) for tail, head in row["directed"])
        labels = [int(row["class_permutation"][images.index(node)]) - 1 for node in range(5)]
        ideal = row["class_id"], min("".join(symmetry[label] for label in labels) for symmetry in row["symmetries"])
        pairs.add((pattern(dag), ideal))
        dags.add(dag)
    assert len(dags) == 29281
    assert len(pairs) == len({first for first, _ in pairs}) == len({second for _, second in pairs}) == 8782
    for view in "markov_classes", "trek_classes":
        counts = release.execute(
            f"SELECT sum(labelled_classes) FROM {view} WHERE has_dag GROUP BY nodes ORDER BY nodes"
        )
        assert [count for (count,) in counts.fetchall()] == [1, 2, 11, 185, 8782]


def test_labelled_members_add_up_to_all_labelled_graphs(release):
    query = "SELECT nodes, sum(labelled_classes * labelled_members) FROM classes JOIN class_properties USING (class_id)"
    # On 6 nodes only acyclic graphs count: each of the 3,781,503 labelled DAGs with any bidirected edges.
    expected = {n: 8 ** (n * (n - 1) // 2) for n in range(1, 6)} | {6: 3_781_503 * 2**15}
    assert dict(release.execute(f"{query} GROUP BY nodes").fetchall()) == expected


def test_maximal_ancestral_classes_by_the_definition(release):
    def maximal(g):
        joined = set(map(frozenset, g.directed + g.bidirected))
        apart = (pair for pair in combinations(range(g.n), 2) if frozenset(pair) not in joined)
        return all(minimal_separator(g, 1 << a, 1 << b) is not None for a, b in apart)

    ancestral = release.select("SELECT id, class_id FROM graphs WHERE ancestral")
    flagged = release.select(
        "SELECT class_id FROM class_properties JOIN classes USING (class_id) WHERE has_maximal_ancestral AND nodes <= 5"
    )
    expected = {row["class_id"] for row in ancestral if maximal(decode(row["id"]))}
    assert {row["class_id"] for row in flagged} == expected
    assert class_of(release, "1<->2, 2<->3, 3<->4, 2->4, 3->1") not in expected


def test_no_member_shows_more_than_its_class_stores(release):
    rows = release.select(
        "SELECT id, degrees_of_freedom, verma_rank, class_id FROM graphs JOIN constraints USING (class_id) "
        "WHERE nodes = 4 AND minor_rank < degrees_of_freedom"
    )
    best = {}
    for row in rows:
        g = decode(row["id"])
        rank = catalogue(g, row["degrees_of_freedom"], own_chains(g)).ranks[-1]
        best[row["class_id"]] = max(rank, best.get(row["class_id"], 0))
    assert best == {row["class_id"]: row["verma_rank"] for row in rows}


def test_codes_are_relabelled_as_graphs_are():
    g = graph("1->2, 2->3, 3->1, 4->1, 2<->4")
    texts = ["".join(digits) for digits in permutations("1234")]
    expected = [encode(MixedGraph.relabel(g, images)) for images in relabellings(4)]
    assert relabel_codes(4, encode(g), relabelling_numbers(4, texts)).tolist() == expected


@pytest.mark.parametrize("nodes", [1, 2, 4])
def test_the_stages_rebuild_the_release(release, tmp_path, nodes):
    built = {name: tmp_path / f"{name}.parquet" for name in ("constraints", "class_properties", "explanations")}
    (classes,) = paths(release, "classes", nodes)
    constraints.run(nodes, built["constraints"], built["class_properties"], classes, paths(release, "graphs", nodes))
    explanations.run(built["explanations"], built["constraints"], paths(release, "ideals", nodes))
    for table, path in built.items():
        assert [read_receipt(path).content] == [p.content for p in release.manifest.parts_of(table) if p.nodes == nodes]


EXAMPLES = {
    "diamond": ("1->2, 1->3, 2->4, 3->4", "independence", 2),
    "instruments": ("1->2, 1->3, 2->3, 3->4, 3<->4", "minor", 1),
    "verma": ("1->2, 1->3, 2->3, 3->4, 2<->4", "verma", 1),
    "not maximal": ("1<->2, 2<->3, 3<->4, 2->4, 3->1", "other", 1),
    "four-cycle": ("1->2, 2->3, 3->4, 4->1", "independence", 2),
    "three-cycle": ("1->2, 2->3, 3->1", "none", 0),
}


@pytest.mark.parametrize(("edges", "kind", "count"), EXAMPLES.values())
def test_the_surveys_examples_are_explained(release, edges, kind, count):
    class_id = class_of(release, edges)
    assert release.row("explanations", class_id)["explained_by"] == kind
    assert [row["kind"] for row in release.select(f"FROM generators WHERE class_id = {class_id}")] == [kind] * count


def test_the_views_of_the_surveys_examples(release):
    def rows(view, name, columns):
        return release.execute(f"SELECT {columns} FROM {view} WHERE class_id = {class_of(release, EXAMPLES[name][0])}")

    assert rows("independences", "diamond", "statement").fetchall() == [("2 ⊥ 3 | 1",), ("1 ⊥ 4 | 2, 3",)]
    assert rows("minors", "instruments", "row_nodes, column_nodes, rank, right_cut").fetchall() == [
        ([1, 2], [3, 4], 1, [3])
    ]
    assert rows("verma_constraints", "verma", "blocks, row_nodes, column_nodes").fetchall() == [
        ([[2, 4]], [1, 3], [3, 4])
    ]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("beyond_independence", {"instruments", "verma", "not maximal"}),
        ("beyond_trek_separation", {"verma", "not maximal"}),
        ("beyond_verma", {"not maximal"}),
        ("markov_equivalent_different_ideals", {"instruments", "verma", "not maximal"}),
        ("classes_without_acyclic_member", {"four-cycle"}),
        ("classes_without_identifiable_member", {"four-cycle"}),
        ("incomplete_classes", set()),
    ],
)
def test_saved_queries(release, query, expected):
    found = {row["class_id"] for row in release.select(saved_query(query).sql)}
    assert {name for name, (edges, _, _) in EXAMPLES.items() if class_of(release, edges) in found} == expected
    if query == "incomplete_classes":
        assert found >= {
            row["class_id"] for row in release.select("SELECT class_id FROM ideals WHERE status <> 'complete'")
        }
