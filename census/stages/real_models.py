"""Decide how much of its variety each model of one size fills, and which graphs have the same model."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from census.equivalence.lattice import Lattice, connect
from census.equivalence.local_changes import removals, reversals
from census.equivalence.partial_models import Images, PartialModel, Sorter, composed
from census.equivalence.real_points import Sampler
from census.errors import CensusError
from census.geometry.explicit_solution import LARGEST_SOLVED, has_explicit_solution
from census.graph.bulk import relabelling_group
from census.graph.canonical import relabellings
from census.graph.label import decode, encode, pair_count
from census.graph.mixed import MixedGraph, inverse_permutation
from census.kernels.linalg import principal_block
from census.stages import job
from census.store.shards import read_shards, write_shard
from census.store.tables import real_models as tables
from census.store.tables.existence import EXPLICIT, SUBGRAPH
from census.store.tables.graphs import permutation_images, permutation_text

# The points of a variety are drawn from this many graphs of its class.
SAMPLED_MEMBERS = 200


class _KnownExtents:
    """This holds the graphs of one size and what is known of their models so far. Graphs are positions in `ids`."""

    def __init__(self, n: int, graphs: list[Path], classes: Path) -> None:
        def column(name: str, kind: Any) -> np.ndarray:
            return pc.fill_null(read_shards(graphs, [name])[name].cast(kind), 0).to_numpy()

        self.n, self.ids, self.class_ids = n, column("id", "int64"), column("class_id", "int64")
        self.degrees, self.acyclic = column("degree", "int8"), column("acyclic", "int8") > 0
        self.permutations = read_shards(graphs, ["class_permutation"])["class_permutation"]
        self.symmetries = {row["class_id"]: row["symmetries"] for row in read_shards([classes]).to_pylist()}
        self.lattice = Lattice(n, self.ids, column("dimension", "int8"))
        self.identifiable = self.lattice.spread(column("globally_identifiable", "int8") > 0)
        self.odd = self.lattice.spread(self.degrees % 2 == 1)
        self.whole, self.changed, self.fills = self.identifiable, self.odd, self.odd
        if n <= LARGEST_SOLVED:
            solved = self.odd & ~self.whole & (self.lattice.dimensions == pair_count(n + 1))
            solved[solved] = [has_explicit_solution(decode(int(each))) for each in self.ids[solved]]
            self.whole = self.lattice.spread(self.whole | solved)

    def to_class(self, graph: int) -> Images:
        return permutation_images(self.permutations[int(graph)].as_py())

    def in_class_labels(self, graph: int) -> MixedGraph:
        return decode(int(self.ids[graph])).relabel(self.to_class(graph))

    def join_families(self) -> tuple[np.ndarray, np.ndarray]:
        """Join the graphs that local changes connect. Return each one's leader, and the relabelling into its labels."""
        empty, starts, codes = (0,) * self.n, [], []
        part_code = cache(lambda parents, siblings: encode(MixedGraph(parents, siblings)))
        for position in np.flatnonzero(~self.fills):
            graph = decode(int(self.ids[position]))
            for changed in (*removals(graph), *reversals(graph)):
                starts.append(position)
                codes.append(part_code(changed.parents, empty) | part_code(empty, changed.siblings))
        order = np.lexsort((np.bitwise_count(self.ids >> pair_count(self.n)), self.degrees != 2, self.degrees == 0))
        links = np.array(starts, int), *self.lattice.find(np.array(codes, int))
        leaders, moves = connect(self.n, np.argsort(order), links)
        self.spread_filling(leaders, self.fills)
        return leaders, moves

    def spread_filling(self, leaders: np.ndarray, fills: np.ndarray) -> None:
        """Pass on that some graphs fill their variety: to those with the same leader, and to their supergraphs."""
        while (joined := np.isin(leaders, leaders[fills], kind="table") & ~self.fills).any():
            fills = self.fills = self.lattice.spread(self.fills | joined)

    def variety_sampler(self, members: np.ndarray) -> Sampler:
        """Prefer acyclic members that fill the variety, as their matrices have the smallest entries."""
        odd = members[self.degrees[members] % 2 == 1]
        choices = (
            odd[self.acyclic[odd] & self.whole[odd]],
            odd[self.acyclic[odd]],
            odd,
            members[self.degrees[members] > 0],
        )
        chosen = next(each for each in choices if len(each))
        graphs = list(map(self.in_class_labels, chosen[:: 1 + len(chosen) // SAMPLED_MEMBERS]))
        return Sampler(graphs, beyond=not len(odd))


def _contained_families(
    size: _KnownExtents, leaders: np.ndarray, moves: np.ndarray
) -> dict[int, list[tuple[int, Images]]]:
    """For each leader, return the leaders of its members' subgraphs, with the relabellings that put them within it."""
    after, undo = relabelling_group(size.n)
    larger, smaller, relabelling = size.lattice.subgraphs(np.flatnonzero(~size.fills & (size.degrees[leaders] == 0)))
    inward = after[after[moves[larger], relabelling], undo[moves[smaller]]]
    contained = defaultdict(list)
    for outer, inner, move in np.unique([leaders[larger], leaders[smaller], inward], axis=1).T.tolist():
        images = composed(relabellings(size.n)[move], inverse_permutation(size.to_class(inner)))
        contained[outer].append((inner, composed(size.to_class(outer), images)))
    return contained


def _partial_models(size: _KnownExtents) -> tuple[dict[int, PartialModel], np.ndarray, np.ndarray]:
    """Return the models by their representatives, in class labels; and each graph's representative and relabelling."""
    leaders, moves = size.join_families()
    contained, others = _contained_families(size, leaders, moves), np.unique(leaders[~size.fills])
    others = others[np.lexsort((np.bitwise_count(size.ids[others]), size.degrees[others] != 2))]
    representatives: dict[PartialModel, int] = {}
    placed: dict[int, tuple[PartialModel, Images]] = {}
    merged, merged_moves = np.arange(len(leaders)), np.zeros_like(moves)
    for class_id in np.unique(size.class_ids[others]):
        variety = size.variety_sampler(np.flatnonzero(size.class_ids == class_id))
        filler = decode(int(class_id)) if size.fills[np.searchsorted(size.ids, class_id)] else None
        sorter = Sorter(variety, list(map(permutation_images, size.symmetries[class_id])), filler)
        for leader in others[size.class_ids[others] == class_id].tolist():
            within = [
                (placed[inner][0], composed(images, placed[inner][1]))
                for inner, images in contained[leader]
                if inner in placed
            ]
            own = PartialModel(size.in_class_labels(leader), int(size.degrees[leader]) or None)
            model, images = placed[leader] = sorter.place(own, within)
            merged[leader] = representative = representatives.setdefault(model, leader)
            back = inverse_permutation(composed(images, size.to_class(representative)))
            merged_moves[leader] = relabellings(size.n).index(composed(back, size.to_class(leader)))
    size.changed = size.fills
    size.spread_filling(
        merged[leaders], size.fills | np.isin(merged, [representatives[each] for each in representatives if each.fills])
    )
    if any(model.witness and size.fills[position] for model, position in representatives.items()):
        raise CensusError("a model with a witness was found to fill its variety")
    models = {position: model for model, position in representatives.items() if not size.fills[position]}
    return models, merged[leaders], relabelling_group(size.n)[0][merged_moves[leaders], moves]


def _partial_row(model: PartialModel, to_class: Images) -> dict[str, Any]:
    """Return the columns of `model_classes` that depend on labels, in the representative's own."""
    back = inverse_permutation(to_class)
    return {
        "inequality": model.quadratic and model.quadratic.inequality().relabelled(back).text,
        "witness": model.witness and principal_block(model.witness, to_class),
        "symmetries": sorted(permutation_text(composed(back, composed(each, to_class))) for each in model.symmetries),
    }


def _names(choices: list[str | None], chosen: np.ndarray) -> pa.Array:
    return pa.array(choices, pa.string()).take(chosen)


def run(n: int, extents: Path, model_classes: Path, classes: Path, graphs: list[Path], thorough: bool = False) -> None:
    """Without `thorough`, only the graphs that have a subgraph of odd degree and of their dimension are decided."""
    size = _KnownExtents(n, graphs, classes)
    nothing = np.zeros(len(size.ids), np.int8)
    models, positions, moves = _partial_models(size) if thorough else ({}, nothing, nothing)

    # The models that fill one variety are one class. Its representative is that of the algebraic class, if it can be.
    class_ids, first, numbers = np.unique(size.class_ids[size.fills], return_index=True, return_inverse=True)
    preferred = np.searchsorted(size.ids, class_ids)
    filling = np.where(size.fills[preferred], preferred, np.flatnonzero(size.fills)[first])
    positions = positions.astype(int)
    positions[size.fills] = filling[numbers]
    sought = size.fills | thorough
    members, rows = np.bincount(positions[sought]), []
    for position in sorted([*filling.tolist(), *models]):
        graph_id, model = int(size.ids[position]), models.get(position)
        row = {"representative": graph_id, "model_class_id": graph_id if not model or model.distinct else None}
        row |= {"class_id": int(size.class_ids[position]), "nodes": n, "members": int(members[position])}
        rows.append(defaultdict(lambda: None, row | (_partial_row(model, size.to_class(position)) if model else {})))
    write_shard(tables.MODEL_CLASSES, rows, model_classes)

    found: dict[str, np.ndarray] = {
        SUBGRAPH: size.identifiable,
        EXPLICIT: size.whole,
        tables.ODD_SUBGRAPH: size.odd,
        tables.LOCAL_CHANGES: size.changed,
        tables.REAL_ROOTS: size.fills,
    }
    for grounds in tables.GROUNDS[tables.PART]:
        found[grounds] = np.isin(positions, [each for each, model in models.items() if model.grounds == grounds])
    chosen = np.select(list(found.values()), np.arange(len(found), dtype=np.int8), len(found))
    extent_of = {grounds: extent for extent in tables.GROUNDS for grounds in tables.GROUNDS[extent]}
    permutations = [*map(permutation_text, relabellings(n)), None]
    columns = {
        "id": size.ids,
        "extent": _names([*map(extent_of.get, found), None], chosen),
        "grounds": _names([*found, None], chosen),
        "representative": pa.array(size.ids[positions], mask=~sought),
        "model_permutation": _names(permutations, np.where(sought & ~size.fills, moves, len(permutations) - 1)),
    }
    write_shard(tables.EXTENTS, columns, extents)


if __name__ == "__main__":
    job.main(run)
