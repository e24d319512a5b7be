"""Find the covering relations among the classes of one size."""

from pathlib import Path

import typer

from census.algebra.evaluation import evaluator
from census.equivalence.inclusion import ClassIdeal, covers
from census.graph.label import node_count
from census.stages import job
from census.stages.generators import known_ideals
from census.store.shards import write_shard
from census.store.tables.graphs import permutation_images, permutation_text
from census.store.tables.inclusions import INCLUSIONS


def run(output: Path, classes: Path, ideals: list[Path], graphs: list[Path] = typer.Option()) -> None:
    models = [
        ClassIdeal(
            row["class_id"],
            row["dimension"],
            list(map(permutation_images, row["symmetries"])),
            [evaluator(terms, row["nodes"]) for terms in generators],
            unexpanded,
        )
        for row, generators, unexpanded in known_ideals(classes, ideals, graphs)
    ]
    names = [column.name for column in INCLUSIONS.columns]
    rows = [
        dict(zip(names, (smaller, larger, permutation_text(images), *copies), strict=True))
        for smaller, larger, images, *copies in sorted(covers(node_count(models[0].class_id), models))
    ]
    write_shard(INCLUSIONS, rows, output)


if __name__ == "__main__":
    job.main(run)
