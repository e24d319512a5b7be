"""Write the flags and the ranks of one shard of the classes on 6 nodes."""

from collections.abc import Mapping
from math import factorial
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from census.constraints.ranks import tested_freedoms_of_each
from census.graph.bulk import relabel_codes, relabelling_numbers
from census.graph.label import bidirected_bit, edge_bits, pair_count
from census.kernels.minors import square_pairs
from census.kernels.native import compiled
from census.stages import job
from census.stages.constraints import SUMMARIES
from census.store.schema import Table
from census.store.shards import read_shards, write_shard
from census.store.tables.class_properties import CLASS_PROPERTIES
from census.store.tables.six_nodes import SIX_NODE_CLASSES
from census.store.views import parquet_scan


def _write(table: Table, ids: np.ndarray, columns: Mapping[str, object], path: Path) -> None:
    empty = {column.name: pa.nulls(len(ids)) for column in table.stored_columns}
    write_shard(table, {**empty, **columns, "class_id": ids}, path)


def _skeleton_counts(n: int, connection: duckdb.DuckDBPyConnection, classes: Path) -> pa.ChunkedArray:
    """Count for each class the skeletons of the bow-free graphs that have its representative's ideal."""
    members = connection.sql("SELECT class_id, id, class_permutation::INTEGER AS move FROM graphs WHERE simple")
    found = members.fetchnumpy()
    codes = relabel_codes(n, found["id"], relabelling_numbers(n, found["move"]))
    # A skeleton is written as the code of the graph that has a bidirected edge for each of its edges.
    skeletons = codes & (1 << pair_count(n)) - 1
    for edge, bit in edge_bits(n)[0].items():
        skeletons |= (codes >> bit & 1) << bidirected_bit(n, *edge)
    connection.register("seen", pa.table({"class_id": found["class_id"], "skeleton": skeletons}))
    listed = f"(SELECT DISTINCT * FROM seen) JOIN {parquet_scan([classes])} USING (class_id)"
    found = connection.sql(f"SELECT class_id, skeleton, unnest(symmetries)::INTEGER AS move FROM {listed}").fetchnumpy()
    images = relabel_codes(n, found["skeleton"], relabelling_numbers(n, found["move"]))
    connection.register("seen", pa.table({"class_id": found["class_id"], "skeleton": images}))
    counts = f"count(DISTINCT skeleton) FROM {parquet_scan([classes])} LEFT JOIN seen USING (class_id)"
    return connection.sql(f"SELECT {counts} GROUP BY class_id ORDER BY class_id").to_arrow_table()[0]


def run(n: int, ranks: Path, properties: Path, classes: Path, fingerprints: Path, graphs: list[Path]) -> None:
    rows = read_shards([classes], ["class_id", "dimension", "labelled_classes"])
    ids, dimensions, labelled = (np.array(column) for column in rows.columns)
    with duckdb.connect(config={"threads": 1, "memory_limit": "1GB"}) as connection:
        source = f"SELECT *, num_directed + num_bidirected AS edges FROM {parquet_scan(graphs)}"
        ours = f"dimension BETWEEN {dimensions.min()} AND {dimensions.max()}"
        connection.execute(f"CREATE VIEW graphs AS {source} WHERE {ours}")
        summary = connection.sql(f"{SUMMARIES} ORDER BY class_id", params={"order": factorial(n)}).to_arrow_table()
        skeletons = _skeleton_counts(n, connection, classes)

    independence_ranks, minor_ranks, separable = compiled(tested_freedoms_of_each)(n, ids, np.array(square_pairs(n)))
    columns = {"independence_rank": independence_ranks, "minor_rank": minor_ranks, "bow_free_skeletons": skeletons}
    _write(SIX_NODE_CLASSES, ids, columns | {"fingerprint": read_shards([fingerprints])["fingerprint"]}, ranks)

    flags = dict(zip(summary.column_names, summary.columns, strict=True))
    flags["labelled_members"] = np.array(summary["relabellings"]) // labelled
    # An ancestral graph's separable pairs are among those without an edge, and it is maximal if they are all.
    flags["has_maximal_ancestral"] = np.array(flags["most_ancestral_edges"].fill_null(-1)) == pair_count(n) - separable
    _write(CLASS_PROPERTIES, ids, flags, properties)


if __name__ == "__main__":
    job.main(run)
