"""Find the distinct chains of decompositions among the members of a class."""

from collections.abc import Iterator

import numpy as np

from census.constraints.verma import Chain, blocks_on_the_way, chain_to
from census.graph.bulk import Array
from census.graph.canonical import relabellings
from census.graph.decompose import block_links
from census.graph.label import decode, decode_parents, decode_siblings
from census.graph.mixed import MixedGraph
from census.graph.structure import union_over
from census.identify.tian import ancestors_in_block
from census.kernels.bits import mask_of, members
from census.kernels.jit import Matrix, Vector, kernel, matrix, vector
from census.kernels.native import compiled
from census.kernels.sampling import mix


@kernel
def chain_fingerprints(n: int, codes: Vector) -> Matrix:
    """Return for each graph and set of nodes a hash of the steps of the chain to that set, or 0 if it has none."""
    fingerprints, parents, siblings = matrix(len(codes), 1 << n), vector(n), vector(n)
    for index in range(len(codes)):
        decode_parents(codes[index], parents)
        decode_siblings(codes[index], siblings)
        joined = block_links(parents, siblings)
        for target in range(3, 1 << n):
            fingerprint, within = 0, (1 << n) - 1
            for block in blocks_on_the_way(parents, joined, target):
                for node in members(block | union_over(parents, block)):
                    above = ancestors_in_block(parents, node, block, within)
                    fingerprint = mix(fingerprint, (block << n | above) * n + node)
                within = block
            fingerprints[index][target] = fingerprint
    return fingerprints


def member_chains(n: int, codes: Array, symmetries: Array) -> Iterator[list[tuple[MixedGraph, Chain]]]:
    """Yield the chains that each member is the first to have, with their images under the class's symmetries."""
    fingerprints, firsts = np.unique(compiled(chain_fingerprints)(n, codes), return_index=True)
    targets: dict[int, list[int]] = {}
    for first in sorted(firsts[fingerprints != 0].tolist()):
        targets.setdefault(int(codes[first >> n]), []).append(first % (1 << n))
    for code, blocks in targets.items():
        group = []
        for images in (relabellings(n)[number] for number in symmetries):
            graph = decode(code).relabel(images)
            chains = (chain_to(graph, mask_of(images[node] for node in members(block))) for block in blocks)
            group += [(graph, chain) for chain in chains if chain]
        yield group
