"""The sweep against C++, and degrees against the survey's Example 8.1 in Singular."""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import SINGULAR, Figure, cpu_seconds
from census.graph.canonical import bit_images
from census.graph.enumeration import list_digraphs
from census.graph.label import decode, pair_count
from census.graph.mixed import MixedGraph
from census.identify.batch import degrees
from census.kernels.native import compiled
from census.stages.sweep import swept
from census.store.reader import Census
from census.store.sample import sample_rows

SINGULAR_LIMIT = 4


def sweep_against_cpp(task: str, nodes: int, acyclic: bool, step: int, program: Path) -> Figure:
    ours, theirs, most = {}, [], 3 * pair_count(nodes)

    def digraphs() -> np.ndarray:
        return compiled(list_digraphs)(nodes, np.array(bit_images(nodes)), acyclic, most)[0][::step]

    text = " ".join(map(str, [nodes, *digraphs()]))
    swept(nodes, digraphs()[:1], most)
    seconds = cpu_seconds(lambda: ours.update(swept(nodes, digraphs(), most)))
    peer = cpu_seconds(lambda: theirs.extend(subprocess.check_output([program], input=text, text=True).split()))
    assert [ours["dimension"].sum(), *np.bincount(ours["htc"])] == list(map(int, theirs))
    return Figure(task, seconds, "C++ -O3", peer, note=f"{len(ours['id']):,} graphs, CPU; equal results")


def example_8_1(graph: MixedGraph) -> str:
    """A Gröbner basis over the field of the parameters, saturated by the determinant."""
    n, nodes = graph.n, range(graph.n)
    errors = {*graph.bidirected, *((v, v) for v in nodes)}

    def structure(letter: str) -> str:
        return ",".join(
            f"-{letter}{i}{j}" if (i, j) in graph.directed else str(int(i == j)) for i in nodes for j in nodes
        )

    omega = ",".join(
        f"w{min(i, j)}{max(i, j)}" if (min(i, j), max(i, j)) in errors else "0" for i in nodes for j in nodes
    )
    parameters = [f"k{i}{j}" for i, j in graph.directed] + [f"w{i}{j}" for i, j in sorted(errors)]
    equations = ",".join(f"W[{i + 1},{j + 1}]" for j in nodes for i in range(j) if (i, j) not in errors)
    return f"""LIB "linalg.lib"; option(redSB);
        ring R = (0,{",".join(parameters)}),({",".join(f"l{i}{j}" for i, j in graph.directed)}),dp;
        matrix L[{n}][{n}] = {structure("l")}; matrix K[{n}][{n}] = {structure("k")}; matrix O[{n}][{n}] = {omega};
        matrix W = transpose(L) * inverse(transpose(K)) * O * inverse(K) * L;
        mult(std(sat(ideal({equations}), det(L))[1])); quit;"""


def degrees_against_singular() -> Figure:
    rows = sample_rows(Census(), "graphs", "id", 12, "nodes = 5 AND htc = 'inconclusive' AND finite_to_one")
    ids, stopped = np.array([row["id"] for row in rows]), []

    def singular() -> None:
        for row in rows:
            try:
                script = example_8_1(decode(row["id"]))
                answer = subprocess.check_output(SINGULAR, input=script, text=True, timeout=SINGULAR_LIMIT)
                assert int(answer.split()[-1]) == row["degree"]
            except subprocess.TimeoutExpired:
                stopped.append(row)

    degrees(5, ids)
    ours, theirs = cpu_seconds(lambda: degrees(5, ids)), cpu_seconds(singular)
    note = f"{len(rows)} graphs, CPU; Singular was stopped at {SINGULAR_LIMIT} s on {len(stopped)}"
    return Figure("degree of a 5-node graph", ours / len(rows), "Singular, Example 8.1", theirs / len(rows), note=note)


def measure() -> Iterator[Figure]:
    if shutil.which("g++"):
        with TemporaryDirectory() as scratch:
            program = Path(scratch, "sweep")
            subprocess.run(
                ["g++", "-O3", "-march=native", Path(__file__).with_name("sweep.cpp"), "-o", program], check=True
            )
            yield sweep_against_cpp("enumeration, dimension and half-trek tests, 5 nodes", 5, False, 1, program)
            yield sweep_against_cpp("the same over every 50th DAG on 6 nodes", 6, True, 50, program)
    if shutil.which("Singular"):
        yield degrees_against_singular()
