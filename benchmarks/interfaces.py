"""Lookups and queries through the command line, SQL and Python."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import census
from benchmarks.timing import BARE_DUCKDB, CENSUS, Figure, cpu_seconds, process_seconds
from census.formats.edges import edge_text
from census.graph.mixed import NamedGraph
from census.store.queries import saved_queries
from census.store.reader import Census
from census.store.sample import sample_rows
from tests.support import random_graph

BARE = "DuckDB and typer, `SELECT 1`"
# typer loads pydantic only when it runs a command, which the bare process does not.
_BARE_COMMAND = [sys.executable, "-c", "import duckdb, typer; typer.run(lambda: duckdb.sql('SELECT 1').fetchall())"]
IDENTIFICATION = "dimension,finite_to_one,degree,htc"


def random_text(seed: int, nodes: int, directed: float = 0.3, bidirected: float = 0.2, acyclic: bool = True) -> str:
    return edge_text(NamedGraph.numbered(random_graph(seed, nodes, directed, bidirected, acyclic)))


def commands(scratch: Path) -> Iterator[Figure]:
    bare = process_seconds(BARE_DUCKDB, 9)
    yield Figure("A typer command that runs `SELECT 1`", process_seconds(_BARE_COMMAND, 9), BARE, bare)
    for task, arguments in {
        "`lookup`, the instrument model": ["lookup", "z -> x, x -> y, x <-> y"],
        "`sql`, a grouped count over all graphs": ["sql", "SELECT degree, count(*) FROM graphs GROUP BY ALL"],
        "`sql`, one graph's edges from `parameters`": ["sql", "FROM parameters WHERE id = 1905152002"],
        "`--help`": ["--help"],
    }.items():
        yield Figure(task, process_seconds([*CENSUS, *arguments]), BARE, bare)
    for stratum in ("degree = 1", "degree = 1 AND htc = 'inconclusive'", "degree > 1", "degree IS NULL"):
        rows = sample_rows(Census(), "graphs", "id", 7, f"nodes = 5 AND {stratum}")
        times = sorted(process_seconds([*CENSUS, "lookup", row["edges"]], 1) for row in rows)
        yield Figure(
            f"`lookup`, 5 nodes, `{stratum}`", times[3], BARE, bare, note=f"median of 7; slowest {times[-1]:.2f} s"
        )
    for nodes, directed, bidirected in [(10, 0.3, 0.2), (50, 0.3, 0.2), (500, 0.006, 0.002), (500, 0.3, 0.2)]:
        (scratch / "graph.txt").write_text(random_text(nodes, nodes, directed, bidirected))
        for report, only in [("identification", ["--only", IDENTIFICATION]), ("full report", [])]:
            seconds = process_seconds([*CENSUS, "lookup", scratch / "graph.txt", "--json", *only], 1)
            yield Figure(
                f"`lookup`, {nodes} nodes, {report}", seconds, note=f"edge probabilities {directed}, {bidirected}"
            )
    for count, nodes, only in [(1000, 10, "degree"), (2000, 5, "degree"), (20_000, 5, "degree"), (500, 5, "")]:
        (scratch / "batch.txt").write_text(
            "\n".join(random_text(seed, nodes, acyclic=nodes > 5) for seed in range(count))
        )
        command = [*CENSUS, "lookup", "--batch", scratch / "batch.txt", "--json", *(["--only", only] if only else [])]
        yield Figure(
            f"`lookup --batch`, {count:,} graphs on {nodes} nodes, {only or 'full reports'}",
            process_seconds(command, 1),
        )
    times = {query.name: process_seconds([*CENSUS, "query", query.name], 1) for query in saved_queries()}
    ordered = sorted(times, key=times.__getitem__)
    yield Figure(f"`query`, the median of {len(times)}", times[ordered[len(ordered) // 2]], BARE, bare)
    for name in ordered[-2:]:
        yield Figure(f"`query {name}`", times[name], BARE, bare, note="one of the two slowest")
    yield Figure("`verify`", process_seconds([*CENSUS, "verify"], 1))
    script = "import census; census.lookup('z -> x, x -> y, x <-> y')"
    yield Figure("Python: import and a first `lookup`", process_seconds([sys.executable, "-c", script]), BARE, bare)


def in_process() -> Iterator[Figure]:
    texts = [random_text(seed, 5, acyclic=False) for seed in range(200)]
    census.lookup(texts.pop())
    yield Figure(
        "Python: `lookup`, 5 nodes", cpu_seconds(lambda: list(map(census.lookup, texts))) / len(texts), note="CPU"
    )
    connection = census.connect()
    scans = {
        name: cpu_seconds(lambda name=name: connection.sql(f"SELECT max(hash(v)) FROM {name} v").fetchall())
        for name in Census().relations
    }
    for name in sorted(scans, key=scans.__getitem__)[-3:]:
        yield Figure(
            f"SQL: every value of `{name}`", scans[name], note=f"CPU; one of the three slowest of {len(scans)} views"
        )


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as scratch:
        yield from commands(Path(scratch))
    yield from in_process()
