from itertools import combinations, product

import pytest

from census.graph.canonical import canonical
from census.graph.label import decode
from census.graph.mixed import MixedGraph
from census.identify import smallest
from census.identify.degree import identification
from census.store.sample import sample_rows
from tests.identify.formulas.exact import look_up
from tests.support import graph, random_graph


def parts_of(census, subject):
    return look_up(census, subject, ["repairs"])["repairs"]


def edge_of(entry):
    return entry["kind"], *(int(name) - 1 for name in entry["nodes"])


def edges_of(subject):
    return [("directed", *e) for e in subject.directed] + [("bidirected", *e) for e in subject.bidirected]


def removed(subject, gone):
    kept = [edge for edge in edges_of(subject) if edge not in gone]
    return MixedGraph.from_edges(subject.n, *([e[1:] for e in kept if e[0] == k] for k in ("directed", "bidirected")))


def instrumented(subject, nodes):
    new = [(subject.n + i, node) for i, node in enumerate(nodes)]
    return MixedGraph.from_edges(subject.n + len(new), [*subject.directed, *new], subject.bidirected)


def joined(parts, kind, convert):
    """The sets that repair the whole graph: one from each part."""
    choices = product(*(part[kind]["sets"] for part in parts))
    return {frozenset(convert(change) for chosen in choice for change in chosen) for choice in choices}


def by_brute_force(changes, works):
    for size in range(len(changes) + 1):
        if found := {frozenset(chosen) for chosen in combinations(changes, size) if works(chosen)}:
            return found


def test_a_bow_and_a_feedback_loop_are_repaired_apart(release):
    bow, loop = parts_of(release, graph("1->2, 1<->2, 3->4, 4->3, 3<->4"))
    assert [edge_of(edge) for (edge,) in bow["remove"]["sets"]] == [("directed", 0, 1), ("bidirected", 0, 1)]
    assert (bow["instrument"]["sets"], loop["instrument"]["sets"]) == ([["1"]], [["3", "4"]])
    assert [len(edges) for edges in loop["remove"]["sets"]] == [2, 2, 2]
    assert all(
        part[kind]["smallest"] and part[kind]["complete"] for part in (bow, loop) for kind in part.keys() - {"nodes"}
    )


def test_an_identified_model_needs_none(release):
    assert parts_of(release, graph("1->2, 2->3, 2<->3")) == parts_of(release, graph("1->2", 9)) == []


@pytest.mark.parametrize("where", ["degree > 1", "NOT finite_to_one AND num_directed + num_bidirected <= 9"])
def test_against_brute_force(release, where):
    degrees = {row["id"]: row["degree"] for row in release.select("SELECT id, degree FROM graphs WHERE nodes = 4")}
    for row in sample_rows(release, "graphs", "id", 30, f"nodes = 4 AND {where}"):
        subject = decode(row["id"])
        parts = parts_of(release, subject)
        best = {
            "remove": by_brute_force(edges_of(subject), lambda e, g=subject: degrees[canonical(removed(g, e)).id] == 1),
            "instrument": by_brute_force(range(4), lambda v, g=subject: identification(instrumented(g, v)).degree == 1),
        }
        for kind, convert in ("remove", edge_of), ("instrument", lambda name: int(name) - 1):
            ours = joined(parts, kind, convert)
            assert all(part[kind]["smallest"] for part in parts)
            assert ours == best[kind] if all(part[kind]["complete"] for part in parts) else ours <= best[kind]
            assert all(part[kind]["complete"] for part in parts if part[kind]["at_least"] == 1)


@pytest.mark.parametrize("where", ["acyclic", "NOT acyclic AND degree = 2"])
def test_no_single_change_is_overlooked_where_solutions_are_finitely_many(release, where):
    for row in sample_rows(release, "graphs", "id", 12, f"nodes = 5 AND degree > 1 AND {where}"):
        subject = decode(row["id"])
        (part,) = parts_of(release, subject)
        edges = {frozenset([e]) for e in edges_of(subject) if identification(removed(subject, [e])).degree == 1}
        nodes = {frozenset([v]) for v in range(5) if identification(instrumented(subject, [v])).degree == 1}
        for kind, convert, expected in ("remove", edge_of, edges), ("instrument", lambda name: int(name) - 1, nodes):
            assert {chosen for chosen in joined([part], kind, convert) if len(chosen) == 1} == expected


def test_changes_far_from_the_second_solution_are_not_tried(release, monkeypatch):
    monkeypatch.setattr(smallest, "WORK_LIMIT", 20_000)
    chain = ", ".join(f"{v}->{v + 1}, {v}<->{v + 2}" for v in range(5, 20))
    (part,) = parts_of(release, graph(f"1->2, 1->3, 1->4, 1<->2, 1<->3, 1<->4, 4<->5, 4<->6, {chain}"))
    assert part["remove"]["complete"] and part["instrument"]["complete"]
    assert part["instrument"]["sets"] == [["1"]]


@pytest.mark.parametrize("work", [smallest.WORK_LIMIT, 1500, 0])
def test_every_listed_set_works_whatever_the_limit(release, monkeypatch, work):
    monkeypatch.setattr(smallest, "WORK_LIMIT", work)
    unproved = 0
    for subject in (random_graph(seed, 9, 0.4, 0.45, acyclic=True) for seed in range(6)):
        parts = parts_of(release, subject)
        unproved += sum(not part["remove"]["smallest"] or not part["remove"]["complete"] for part in parts)
        for edges in joined(parts, "remove", edge_of):
            assert identification(removed(subject, edges)).degree == 1
        for nodes in joined(parts, "instrument", lambda name: int(name) - 1):
            assert identification(instrumented(subject, nodes)).degree == 1
    assert work or unproved
