"""Read some members of each class, in the class's labels, for the stages that compute from a member."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from census.algebra.substitution import Plan, ordered_plans
from census.graph.label import decode
from census.graph.mixed import MixedGraph
from census.store.shards import read_shards
from census.store.tables.graphs import permutation_images

_SOLVED_MEMBERS = 16


def first_members(graphs: list[Path], where: Any, order: dict[str, str], count: int) -> dict[int, list[MixedGraph]]:
    """Return by class the first `count` graphs that satisfy a pyarrow expression, as sorted by some columns."""
    rows = read_shards(graphs, ["id", "class_id", "class_permutation", *order], where)
    found: dict[int, list[MixedGraph]] = defaultdict(list)
    for row in rows.sort_by([*order.items(), ("id", "ascending")]).to_pylist():
        if len(found[row["class_id"]]) < count:
            found[row["class_id"]].append(decode(row["id"]).relabel(permutation_images(row["class_permutation"])))
    return found


def plans_by_class(graphs: list[Path], class_ids: Collection[int]) -> dict[int, list[Plan]]:
    """Return the plans of each class's finite-to-one members of low degree with few directed edges."""
    if not class_ids:
        return {}
    wanted = pc.field("finite_to_one") & pc.field("class_id").isin(list(class_ids))
    found = first_members(graphs, wanted, {"degree": "ascending", "num_directed": "ascending"}, _SOLVED_MEMBERS)
    return {class_id: ordered_plans(members) for class_id, members in found.items()}
