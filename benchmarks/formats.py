"""Reading and drawing graphs, beside lavaan's parser and Graphviz."""

import random
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import combinations

from benchmarks.timing import Figure, cpu_seconds
from census.formats.read import read_text
from census.formats.write import write_text
from census.graph.mixed import MixedGraph, NamedGraph

_LAVAAN = """
model <- paste(readLines(file("stdin")), collapse = "\\n")
invisible(lavaan::lavaanify("y ~ x"))
cat(sum(system.time(for (i in 1:5) lavaan::lavaanify(model, auto = TRUE))[1:2]) / 5)
"""


def _diagram(seed: int, n: int) -> NamedGraph:
    """An acyclic graph with about 2n directed and n bidirected edges."""
    rng, pairs = random.Random(seed), list(combinations(range(n), 2))
    graph = MixedGraph.from_edges(n, rng.choices(pairs, k=2 * n), rng.choices(pairs, k=n))
    return NamedGraph(graph, tuple(f"v{node}" for node in range(n)))


def _read_seconds(texts: list[str]) -> float:
    read_text(texts[0])
    return cpu_seconds(lambda: [read_text(text) for text in texts]) / len(texts)


def measure() -> Iterator[Figure]:
    lines = [write_text(_diagram(seed, 5), "edges") for seed in range(5000)]
    yield Figure("Read edge text, 5 nodes", _read_seconds(lines))
    for format in "edges", "lavaan", "dagitty", "dot", "semid":
        text = write_text(_diagram(1, 500), format)
        yield Figure(f"Read {format}, 500 nodes", _read_seconds([text]), note=f"{len(text):,} characters")
    if shutil.which("Rscript"):
        model = write_text(_diagram(2, 50), "lavaan")
        done = subprocess.run(["Rscript", "-e", _LAVAAN], input=model, capture_output=True, text=True, check=True)
        yield Figure("Read lavaan, 50 nodes", _read_seconds([model] * 5), "lavaan's lavaanify", float(done.stdout))
    if shutil.which("dot"):
        named = _diagram(3, 20)
        write_text(named, "svg")
        draw = partial(subprocess.run, ["dot", "-Tsvg"], input=write_text(named, "dot"), capture_output=True, text=True)
        ours = cpu_seconds(partial(write_text, named, "svg"))
        yield Figure("Draw SVG, 20 nodes", ours, "Graphviz", cpu_seconds(draw), note="Graphviz's start-up included")
