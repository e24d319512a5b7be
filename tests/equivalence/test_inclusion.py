from functools import cache
from itertools import permutations

import networkx as nx
import pytest

from census.algebra.evaluation import evaluator
from census.algebra.polynomial import covariance_ring, evaluate, from_text
from census.algebra.substitution import ordered_plans
from census.algebra.terms import read_terms
from census.algebra.unexpanded import Unexpanded
from census.equivalence.inclusion import ClassIdeal, covers
from census.graph.canonical import canonical
from census.graph.label import decode
from census.graph.mixed import MixedGraph
from census.kernels.field import PRIME
from census.model.modular import generic_covariance


def digits(text):
    return tuple(int(digit) - 1 for digit in text)


def labelled(row, images):
    """A name for a relabelled class that its symmetries do not change."""
    return row["class_id"], min(tuple(images[v] for v in digits(symmetry)) for symmetry in row["symmetries"])


def all_pairs_covers(rows, n):
    @cache
    def point(class_id, images):
        return generic_covariance(decode(class_id).relabel(images))

    order = nx.DiGraph()
    models = {labelled(row, images): row for row in rows for images in permutations(range(n))}
    for large in rows:
        generators = [from_text(text, covariance_ring(n)) for text in large["generators"]]
        for (class_id, images), small in models.items():
            sigma = point(class_id, images)
            if small["dimension"] < large["dimension"] and not any(evaluate(g, sigma, PRIME) for g in generators):
                for outer in permutations(range(n)):
                    order.add_edge(labelled(small, [outer[v] for v in images]), labelled(large, outer))
    return set(nx.transitive_reduction(order).edges)


def unexpanded(row):
    """Where it can, this stands in for the generators, as it does for an ideal that is too large."""
    plans = ordered_plans([decode(row["class_id"])])
    codimension = row["nodes"] * (row["nodes"] + 1) // 2 - row["dimension"]
    return Unexpanded(plans) if codimension == 2 or codimension == 1 == plans[0].unknowns else None


@pytest.mark.parametrize(("n", "expanded"), [(3, True), (4, True), (4, False)])
def test_covers_are_those_of_testing_all_pairs(release, n, expanded):
    rows = release.select(f"SELECT * FROM classes JOIN ideals USING (class_id, dimension) WHERE nodes = {n}")
    by_id = {row["class_id"]: row for row in rows}
    models = [
        ClassIdeal(
            row["class_id"],
            row["dimension"],
            list(map(digits, row["symmetries"])),
            [evaluator(read_terms(*pair, n), n) for pair in zip(row["generators"], row["terms"], strict=True)],
        )
        for row in rows
    ]
    for place, row in enumerate([] if expanded else rows):
        if stand_in := unexpanded(row):
            models[place] = models[place]._replace(generators=[], unexpanded=stand_in)
    found, pairs = sorted(covers(n, models)), []
    for cover in found:
        small, large = by_id[cover.smaller], by_id[cover.larger]
        orbit = {
            (labelled(small, outer), labelled(large, [outer[v] for v in cover.images]))
            for outer in permutations(range(n))
        }
        assert (
            len(orbit) == cover.supermodels * small["labelled_classes"] == cover.submodels * large["labelled_classes"]
        )
        pairs += orbit
    assert sorted(pairs) == sorted(all_pairs_covers(rows, n))
    stored = release.select(f"SELECT inclusions.* FROM inclusions JOIN classes USING (class_id) WHERE nodes = {n}")
    assert sorted((a, b, digits(text), *copies) for a, b, text, *copies in map(dict.values, stored)) == found


def test_deleting_an_edge_of_a_dag_gives_a_covered_model(release):
    """The dimension falls by 1, so nothing lies between."""
    for row in release.select("SELECT * FROM classes WHERE nodes = 5 AND has_dag AND dimension > 5 LIMIT 25"):
        mixed = decode(row["class_id"])
        smaller = MixedGraph.from_edges(5, mixed.directed[1:])
        place = canonical(smaller)
        small = release.row("graphs", place.id)
        to_class = [digits(small["class_permutation"])[image] for image in place.images]
        symmetries = release.row("classes", small["class_id"])["symmetries"]
        above = {
            labelled(row, [digits(symmetry)[v] for v in digits(cover["permutation"])])
            for cover in release.rows("inclusions", small["class_id"])
            if cover["supermodel_id"] == row["class_id"]
            for symmetry in symmetries
        }
        assert labelled(row, to_class) in above
