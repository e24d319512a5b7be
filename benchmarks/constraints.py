"""Separation, constraints and the trek rule, against networkx, sympy and Macaulay2's GraphicalModels."""

import random
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import networkx as nx
import sympy

import census
from benchmarks.timing import BARE_DUCKDB, CENSUS, Figure, cpu_seconds, process_seconds
from census.constraints.minors import vanishing_minors
from census.formats.write import write_text
from census.graph.flow import trek_system
from census.graph.mixed import MixedGraph, NamedGraph
from census.graph.separation import d_separated, minimal_separator
from census.identify.degree import dimension
from census.kernels.bits import mask_of
from census.model.modular import generic_covariance
from census.report.implied import local_constraints
from tests.support import random_graph


def _digraph(graph: MixedGraph) -> nx.DiGraph:
    digraph = nx.empty_graph(graph.n, nx.DiGraph)
    digraph.add_edges_from(graph.directed)
    return digraph


def _d_separation(n: int) -> Iterator[Figure]:
    graph, rng = random_graph(n, n, 5 / n, 0, acyclic=True), random.Random(n)
    digraph, queries = _digraph(graph), [rng.sample(range(n), 7) for _ in range(200)]
    yield Figure(
        f"200 d-separation queries on a DAG with {n} nodes",
        cpu_seconds(lambda: [d_separated(graph, 1 << a, 1 << b, mask_of(given)) for a, b, *given in queries]),
        "networkx is_d_separator",
        cpu_seconds(lambda: [nx.is_d_separator(digraph, a, b, set(given)) for a, b, *given in queries]),
    )
    yield Figure(
        f"200 minimal separators on a DAG with {n} nodes",
        cpu_seconds(lambda: [minimal_separator(graph, 1 << a, 1 << b) for a, b, *_ in queries]),
        "networkx find_minimal_d_separator",
        cpu_seconds(lambda: [nx.find_minimal_d_separator(digraph, a, b) for a, b, *_ in queries]),
    )


def _implications() -> Iterator[Figure]:
    dag = random_graph(0, 50, 0.1, 0, acyclic=True)
    digraph, freedom = _digraph(dag), 50 * 51 // 2 - dimension(dag)
    yield Figure(
        "independences that cover every separable pair of a DAG with 50 nodes",
        cpu_seconds(lambda: local_constraints(NamedGraph.numbered(dag), freedom)),
        "networkx, a separator a pair",
        cpu_seconds(lambda: [nx.find_minimal_d_separator(digraph, *pair) for pair in combinations(range(50), 2)]),
    )
    for n in 50, 500:
        named = NamedGraph.numbered(random_graph(n, n, 4 / n, 2 / n, acyclic=True))
        seconds = cpu_seconds(lambda named=named: local_constraints(named, None))
        yield Figure(f"testable implications of a mixed graph with {n} nodes", seconds)


def _macaulay2_seconds(graph: MixedGraph) -> float:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "separations.m2")
        timed = "\nstart = cpuTime(); trekSeparation G; print(cpuTime() - start);\n"
        script.write_text(write_text(NamedGraph.numbered(graph), "macaulay2") + timed)
        return float(subprocess.run(["M2", "--script", script], check=True, capture_output=True).stdout)


def _trek_separations() -> Figure:
    graphs = [random_graph(seed, 5, 0.4, 0.3, acyclic=True) for seed in range(4)]
    ours = cpu_seconds(
        lambda: [trek_system(g, *minor) for g in graphs for minor in vanishing_minors(generic_covariance(g), 0b11111)]
    )
    theirs = sum(map(_macaulay2_seconds, graphs)) if shutil.which("M2") else None
    task = "all trek separations of 4 acyclic graphs with 5 nodes"
    return Figure(task, ours, "Macaulay2 trekSeparation", theirs, note="without the peer's start-up")


def _sympy_covariance(graph: MixedGraph) -> sympy.Matrix:
    structure, errors = sympy.eye(graph.n), sympy.diag(*sympy.symbols(f"w:{graph.n}"))
    for tail, head in graph.directed:
        structure[tail, head] = -sympy.Symbol(f"l_{tail}_{head}")
    for a, b in graph.bidirected:
        errors[a, b] = errors[b, a] = sympy.Symbol(f"w_{a}_{b}")
    paths = structure.inv()
    return (paths.T * errors * paths).expand()


def _trek_rule() -> Figure:
    graphs = [random_graph(seed, 8, 0.4, 0.2, acyclic=True) for seed in range(5)]
    return Figure(
        "the symbolic covariance matrices of 5 acyclic graphs with 8 nodes",
        cpu_seconds(lambda: [census.trek_rule(NamedGraph.numbered(graph)) for graph in graphs]),
        "sympy",
        cpu_seconds(lambda: list(map(_sympy_covariance, graphs))),
    )


def _large_comparison() -> Figure:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{seed}.txt") for seed in range(2)]
        for seed, path in enumerate(paths):
            path.write_text(write_text(NamedGraph.numbered(random_graph(seed, 500, 0.3, 0.2, acyclic=True)), "edges"))
        seconds = process_seconds([*CENSUS, "compare", *paths], repeats=1)
    return Figure("`census compare` on 500 nodes, the whole process", seconds, note="edge probabilities 0.3, 0.2")


def measure() -> Iterator[Figure]:
    yield from _d_separation(50)
    yield from _d_separation(500)
    yield from _implications()
    yield _trek_separations()
    yield _trek_rule()
    pair = "1->2, 1->3, 2->3, 3->4, 4->5, 2<->4", "1->2, 2->3, 3->4, 4->5, 2<->4"
    yield Figure(
        "`census compare` on 5 nodes, the whole process",
        process_seconds([*CENSUS, "compare", *pair]),
        "a bare DuckDB process",
        process_seconds(BARE_DUCKDB),
    )
    yield _large_comparison()
