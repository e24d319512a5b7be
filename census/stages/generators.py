"""Reads the complete ideals of one size for the stages that build on them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from census.algebra.terms import Terms, read_terms
from census.store.shards import read_shards


def complete_ideals(classes: Path, ideals: list[Path]) -> Iterator[tuple[dict[str, Any], list[Terms]]]:
    """Each class's row of `classes` and `ideals`, with its generators. One shard is in memory at a time."""
    by_id = {row["class_id"]: row for row in read_shards([classes]).to_pylist()}
    for shard in ideals:
        for row in read_shards([shard], where=pc.field("status") == "complete").to_pylist():
            row |= by_id[row["class_id"]]
            texts = zip(row["generators"], row["terms"], strict=True)
            yield row, [read_terms(text, count, row["nodes"]) for text, count in texts]
