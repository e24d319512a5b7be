"""Count the graphs of one size by their properties, and set the inconclusive ones on 6 nodes apart."""

from math import factorial
from pathlib import Path

import duckdb

from census.stages import job
from census.store.shards import write_shard
from census.store.tables.coverage import SIX_NODE_INCONCLUSIVE, SUMMARISED, SUMMARY
from census.store.views import parquet_scan


def run(nodes: int, population: str, output: Path, graphs: list[Path], inconclusive: Path | None = None) -> None:
    connection = duckdb.connect(config={"threads": 1, "memory_limit": "1GB"})
    counts = f"""
        SELECT {", ".join(SUMMARISED)}, $population AS population, count(*) AS graphs,
            sum({factorial(nodes)} // automorphisms)::BIGINT AS labelled_graphs, min(id) AS example
        FROM {parquet_scan(graphs)} GROUP BY ALL ORDER BY ALL
    """
    write_shard(SUMMARY, connection.sql(counts, params={"population": population}).to_arrow_table(), output)
    if inconclusive:
        rows = connection.sql(f"FROM {parquet_scan(graphs)} WHERE htc = 'inconclusive'").to_arrow_table()
        write_shard(SIX_NODE_INCONCLUSIVE, rows, inconclusive)


if __name__ == "__main__":
    job.main(run)
