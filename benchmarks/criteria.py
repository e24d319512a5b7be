"""The criteria and `lookup` against the R package SEMID, on the same seeded graphs. Times are CPU time a graph."""

import json
import random
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice, permutations, starmap
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.timing import Figure, cpu_seconds
from census.criteria.batch import missed_edges
from census.criteria.definitions import CRITERIA
from census.criteria.latent_halftrek import is_latent_half_trek_identifiable
from census.criteria.search import CriteriaSearch
from census.formats.documents import write_semid
from census.graph.label import decode, encode
from census.graph.mixed import MixedGraph, NamedGraph
from census.identify.degree import dimension, half_trek_unsolved, parameter_count
from census.kernels import native
from census.render.data import json_text
from census.report.record import build_record
from census.report.subject import Subject
from census.store.reader import Census
from census.worker import Worker

LIMIT = 20
SEMID_KEYS = ["dimension", "finite_to_one", "degree", "htc", "globally_identifiable"]


class Peer(NamedTuple):
    seconds: float | None
    verdicts: list[bool | None]


def semid(method: str, graphs: list[MixedGraph], observed: int = 0) -> Peer:
    """SEMID's mean time and its verdicts; no time where it is not installed."""
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(SEMID)"], capture_output=True).returncode
    ):
        return Peer(None, [])
    matrices = [json.loads(write_semid(NamedGraph.numbered(graph))) for graph in graphs]
    matrices = [each | {"observed": observed} for each in matrices]
    job = json.dumps({"method": method, "limit": LIMIT, "graphs": matrices})
    script = Path(__file__).with_name("semid.R")
    done = subprocess.run(["Rscript", script], input=job, stdout=subprocess.PIPE, text=True, check=True)
    runs = json.loads(done.stdout)
    return Peer(sum(run["seconds"] for run in runs) / len(runs), [run["verdict"] for run in runs])


def _agreement(peer: Peer, ours: list[bool | None]) -> str:
    if peer.seconds is None:
        return "SEMID is not installed"
    same = sum(theirs == mine for theirs, mine in zip(peer.verdicts, ours, strict=True))
    return f"{same} of {len(ours)} verdicts agree; SEMID stopped at {LIMIT} s on {peer.verdicts.count(None)}"


def with_edges(rng: random.Random, n: int, edges: int, acyclic: bool) -> MixedGraph:
    arrows = [(True, edge) for edge in (combinations if acyclic else permutations)(range(n), 2)]
    chosen = rng.sample(arrows + [(False, edge) for edge in combinations(range(n), 2)], edges)
    return MixedGraph.from_edges(n, *([edge for kind, edge in chosen if kind == wanted] for wanted in (True, False)))


def _five_nodes() -> Iterator[Figure]:
    rng = random.Random(5)
    codes = np.array([encode(with_edges(rng, 5, rng.randint(8, 10), False)) for _ in range(1000)])
    verdicts = [not mask for mask in missed_edges(5, codes)["htc"].tolist()]
    ours = cpu_seconds(lambda: missed_edges(5, np.tile(codes, 20))) / 20 / len(codes)
    peer = semid("htcID", [decode(code) for code in codes.tolist()])
    task = "All nine criteria, compiled, 5 nodes and 8 to 10 edges"
    yield Figure(task, ours, "SEMID `graphID.htcID` (one criterion)", peer.seconds, note=_agreement(peer, verdicts))


def _hard_graphs(acyclic: bool) -> Iterator[MixedGraph]:
    """Graphs on 7 nodes that are finite-to-one, and on which the half-trek criterion fails."""
    rng = random.Random(7)
    while True:
        graph = with_edges(rng, 7, rng.randint(18, 21), acyclic)
        if half_trek_unsolved(graph) and dimension(graph) == parameter_count(graph):
            yield graph


def _hard_seven_nodes() -> Iterator[Figure]:
    graphs = [*islice(_hard_graphs(True), 2), *islice(_hard_graphs(False), 2)]
    searches = [CriteriaSearch(graph) for graph in graphs]
    ours = cpu_seconds(lambda: [search.progress(name) for search in searches for name in CRITERIA]) / len(graphs)
    peer = semid("edgewiseTSID", graphs)
    note = _agreement(peer, [search.verdict("edgewise_trek_separation") for search in searches])
    task = "All nine criteria, interpreted, hard 7-node graphs"
    yield Figure(task, ours, "SEMID `edgewiseTSID`", peer.seconds, note=note)


def _with_factors(rng: random.Random, n: int, factors: int) -> MixedGraph:
    """A DAG with n edges on n observed nodes, and factors with at least 3 children each."""
    edges = rng.sample(list(combinations(range(n), 2)), n)
    for factor in range(n, n + factors):
        edges += [(factor, child) for child in rng.sample(range(n), rng.randint(3, min(n, 10)))]
    return MixedGraph.from_edges(n + factors, edges)


def _latent_factors() -> Iterator[Figure]:
    for n, factors, number in (6, 2, 100), (15, 3, 10), (40, 4, 3):
        rng = random.Random(n)
        graphs = [_with_factors(rng, n, factors) for _ in range(number)]
        masks = [([mask & (1 << n) - 1 for mask in g.parents[:n]], g.children[n:]) for g in graphs]
        peer = semid("lfhtcID", graphs, n)
        note = _agreement(peer, [is_latent_half_trek_identifiable(*each) for each in masks])
        task = f"Latent-factor half-trek criterion, {n} observed nodes and {factors} factors"
        ours = cpu_seconds(lambda masks=masks: [is_latent_half_trek_identifiable(*each) for each in masks * 10])
        yield Figure(f"{task}, interpreted", ours / 10 / number, "SEMID `lfhtcID`", peer.seconds, note=note)
        if n == 6:
            compiled = native.compiled(is_latent_half_trek_identifiable)
            arrays = [tuple(map(np.array, each)) for each in masks]
            compiled(*arrays[0])
            ours = cpu_seconds(partial(list, starmap(compiled, arrays * 1000))) / 1000 / number
            yield Figure(f"{task}, compiled", ours, "SEMID `lfhtcID`", peer.seconds)


def acyclic_graph(seed: int, n: int, directed: float = 0.3, bidirected: float = 0.2) -> MixedGraph:
    rng = random.Random(1000 * n + seed)
    return MixedGraph.from_edges(
        n, *([edge for edge in combinations(range(n), 2) if rng.random() < chance] for chance in (directed, bidirected))
    )


def _lookups() -> Iterator[Figure]:
    census, worker = Census(), Worker()
    samples = {n: [acyclic_graph(seed, n) for seed in range(number)] for n, number in ((10, 10), (25, 10), (50, 5))}
    peers = {n: semid("semID", graphs) for n, graphs in samples.items()}

    def look_up(graphs: list[MixedGraph], only: list[str] | None, records: list[dict]) -> None:
        records += [build_record(Subject(NamedGraph.numbered(graph), census, worker), only) for graph in graphs]
        json_text(records)
        # The worker's time, with that of its start, counts once it has ended.
        worker.close()

    look_up([acyclic_graph(99, 10)], None, [])
    # Between two passes over a graph come more graphs than any cache holds.
    for task, only in ("Dimension, degree, half-trek and global verdicts", SEMID_KEYS), ("The full report", None):
        for n, graphs in samples.items():
            records: list[dict] = []
            ours = cpu_seconds(lambda: look_up(graphs, only, records)) / len(graphs)  # noqa: B023
            undecided = sum(bool(record["undecided"]) for record in records)
            note = f"{len(graphs)} acyclic graphs; {undecided} with an undecided key"
            yield Figure(f"{task}, {n} nodes", ours, "SEMID `semID`", peers[n].seconds, note=note)


def _dense_dimension() -> Iterator[Figure]:
    graph = acyclic_graph(0, 500, 0.5, 0.7)
    yield Figure("Dimension, 500 nodes", cpu_seconds(lambda: dimension(graph)), note="edge probabilities 0.5, 0.7")


def measure() -> Iterator[Figure]:
    yield from _five_nodes()
    yield from _hard_seven_nodes()
    yield from _latent_factors()
    yield from _lookups()
    yield from _dense_dimension()
