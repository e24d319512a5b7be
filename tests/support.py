"""Graphs for tests: written out, exhaustive, random and published."""

import csv
import gzip
import random
import re
from itertools import combinations, permutations
from pathlib import Path

import pytest
from hypothesis import strategies as st

from census.graph.label import decode, empty_code
from census.graph.mixed import MixedGraph

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the folder ../shared of published results is absent")


def graph(edges, n=None):
    """The graph of text such as "1->2, 2<->3", whose node 1 is node 0."""
    found = [(int(a) - 1, mark, int(b) - 1) for a, mark, b in re.findall(r"(\d+) ?(<?->) ?(\d+)", edges)]
    return MixedGraph.from_edges(
        n or max(map(int, re.findall(r"\d+", edges))),
        [(a, b) for a, mark, b in found if mark == "->"],
        [(a, b) for a, mark, b in found if mark == "<->"],
    )


def labelled_graphs(n):
    return [decode(code) for code in range(empty_code(n), 2 * empty_code(n))]


def random_graph(seed, n, directed=0.3, bidirected=0.2, acyclic=False):
    """Each edge is present with the given probability; an acyclic graph's nodes come in shuffled order."""
    rng = random.Random(seed)
    order = rng.sample(range(n), n)
    arrows = [edge for edge in (combinations if acyclic else permutations)(order, 2) if rng.random() < directed]
    return MixedGraph.from_edges(n, arrows, [e for e in combinations(range(n), 2) if rng.random() < bidirected])


@st.composite
def mixed_graphs(draw, min_nodes=2, max_nodes=5, acyclic=False):
    n = draw(st.integers(min_nodes, max_nodes))
    densities = st.sampled_from([0.15, 0.3, 0.45])
    return random_graph(draw(st.integers(0, 2**32)), n, draw(densities), draw(densities), acyclic)


def published(name):
    """Pairs (graph, row) from a table in ../shared/published."""
    with (gzip.open if name.endswith(".gz") else open)(SHARED / "published" / name, "rt") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [(graph(f"{row['directed']} {row['bidirected']}", int(row["nodes"])), row) for row in rows]
