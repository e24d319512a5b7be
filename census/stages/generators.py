"""Read the ideals of one size for the stages that build on them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from census.algebra.multiplicity import LOWEST_DIMENSION
from census.algebra.terms import Terms, read_terms
from census.algebra.unexpanded import Unexpanded
from census.stages.members import plans_by_class
from census.store.shards import read_shards


def known_ideals(
    classes: Path, ideals: list[Path], graphs: list[Path]
) -> Iterator[tuple[dict[str, Any], list[Terms], Unexpanded | None]]:
    """Yield a class's row of `classes` and `ideals` with its generators, or else with what stands in for them.

    A class that has neither is left out. One shard is in memory at a time.
    """
    by_id = {row["class_id"]: row for row in read_shards([classes]).to_pylist()}
    has_stand_in = pc.field("equations").is_valid() & (pc.field("dimension") >= LOWEST_DIMENSION)
    known = (pc.field("status") == "complete") | has_stand_in
    too_large = read_shards(ideals, ["class_id"], known & (pc.field("status") != "complete"))
    plans = plans_by_class(graphs, too_large["class_id"].to_pylist())
    for shard in ideals:
        for row in read_shards([shard], where=known).to_pylist():
            row |= by_id[class_id := row["class_id"]]
            texts = zip(row["generators"] or (), row["terms"] or (), strict=True)
            generators = [read_terms(text, count, row["nodes"]) for text, count in texts]
            yield row, generators, Unexpanded(plans[class_id]) if class_id in plans else None
