"""Describe one shard of the graphs with latent factors on some number of observed nodes."""

from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import pyarrow as pa

from census.errors import CensusError
from census.graph import latent
from census.graph.canonical import bit_images, relabellings
from census.graph.enumeration import list_digraphs, stabiliser
from census.graph.label import encode, pair_count
from census.graph.latent import PATTERN_SIZE, LatentGraph, graph_of_latent_id, most_factors
from census.graph.mixed import MixedGraph
from census.identify import batch
from census.identify.factors import COLUMNS, describe_each
from census.identify.general.factor_models import effects_among_observed, model_of
from census.identify.general.verdict import Verdict
from census.identify.solutions import INFINITE, UNDECIDED
from census.kernels.bits import members
from census.kernels.field import PRIME, SECOND_PRIME
from census.kernels.native import compiled
from census.stages import job
from census.store.shards import write_shard
from census.store.tables.latent import LATENT_GRAPHS

WORK_LIMIT = 200_000_000


def shard_ids(nodes: int, shard: int, shards: int) -> np.ndarray:
    if nodes == PATTERN_SIZE:
        ids = compiled(latent.pattern_ids)(nodes, np.array(latent.factor_orders()))
        return np.array_split(np.array(ids), shards)[shard]
    table, images = np.array(bit_images(nodes)), np.array(relabellings(nodes))
    dags = np.array_split(compiled(list_digraphs)(nodes, table, True, pair_count(nodes))[0], shards)[shard]
    return np.concatenate(
        [compiled(latent.ids_over_dag)(dag, images[compiled(stabiliser)(dag, table)]) for dag in dags]
    )


def _verdict(graph: LatentGraph) -> Verdict:
    return Verdict(model_of(graph), unlimited=True)


@cache
def _loadings_degree(nodes: int, factors: tuple[int, ...]) -> int:
    """Return the number of values of the loadings up to sign, once the effects are known."""
    verdict = _verdict(LatentGraph((0,) * nodes, factors))
    if verdict.identified is None:
        raise CensusError(f"the loadings of the factors {factors} could not be counted: {verdict.limit}")
    return verdict.degree_up_to_sign or INFINITE


def _projected_degrees(nodes: int, ids: np.ndarray, slots: list[np.ndarray]) -> np.ndarray:
    """Return the degree of each mixed graph that joins the children of each factor by bidirected edges.

    It can be finite where the effects are not, since factors give special covariances, on which a formula may fail.
    """
    if nodes == PATTERN_SIZE:
        return np.ones_like(ids)
    pairs = [combinations(members(children), 2) for children in range(1 << nodes)]
    cliques = np.array([encode(MixedGraph.from_edges(nodes, (), each)) for each in pairs])
    directed = (ids & (1 << latent.SIZE_BIT) - 1) >> nodes * len(slots) << pair_count(nodes)
    codes, places = np.unique(directed | cliques[slots[0]] | cliques[slots[1]], return_inverse=True)
    found, sparse = np.full(len(codes), INFINITE), np.bitwise_count(codes) <= 1 + pair_count(nodes)
    found[sparse] = batch.degrees(nodes, codes[sparse])
    return found[places]


def describe(nodes: int, ids: np.ndarray) -> dict[str, np.ndarray | pa.Array]:
    found = np.zeros((len(COLUMNS), len(ids)), np.int64)
    compiled(describe_each)(ids, PRIME, SECOND_PRIME, WORK_LIMIT, found)
    dimension, effects, criterion = found
    # The few systems whose monomials outgrow a machine word, or that pass the limit, go to the general solver.
    for index in np.flatnonzero(effects == UNDECIDED):
        effects[index] = effects_among_observed(_verdict(graph_of_latent_id(int(ids[index]))))[1].degree or UNDECIDED
    if len(undecided := ids[effects == UNDECIDED]):
        raise CensusError(f"the effects of graph {undecided[0]} could not be counted")
    slots = [ids >> nodes * slot & (1 << nodes) - 1 for slot in range(most_factors(nodes))]
    loadings = sum(np.bitwise_count(children).astype(np.int64) for children in slots)
    directed = np.bitwise_count(ids & (1 << latent.SIZE_BIT) - 1) - loadings
    # Each value of the effects gives one generic Ω, so the degrees multiply.
    degree = effects * (dimension == nodes + directed + loadings)
    for index in np.flatnonzero(degree):
        degree[index] *= _loadings_degree(nodes, tuple(int(each[index]) for each in slots if each[index]))
    projected = _projected_degrees(nodes, ids, slots)
    degrees = {"effects_degree": effects, "degree_up_to_sign": degree, "projected_degree": projected}
    return {
        "id": ids,
        "observed": np.full(len(ids), nodes),
        "factors": np.count_nonzero(slots, axis=0),
        "num_directed": directed,
        "dimension": dimension,
        "lf_htc": criterion.astype(bool),
    } | {name: pa.array(values, mask=values == INFINITE) for name, values in degrees.items()}


def run(nodes: int, shard: int, shards: int, output: Path) -> None:
    write_shard(LATENT_GRAPHS, describe(nodes, shard_ids(nodes, shard, shards)), output)


if __name__ == "__main__":
    job.main(run)
