"""Score a criterion for the effects in graphs with latent factors against `latent_graphs`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from census.errors import InputError
from census.graph.latent import DAG_SIZES, SIZE_BIT, LatentGraph, graph_of_latent_id
from census.scoring.result import Score, scored
from census.scoring.verdicts import WHOLE_GRAPHS_ONLY
from census.store.reader import Census, Row

# A function in Python would take minutes over the nine million graphs of the next size.
_USUAL_SIZE = 5


def require_size(census: Census, nodes: int | None) -> None:
    census.connect(["latent_graphs"])
    held = census.manifest.sizes_of("latent_graphs").intersection(DAG_SIZES)
    if nodes is not None and nodes not in held:
        raise InputError(
            f"the census has DAGs with factors on {min(held)} to {max(held)} observed nodes, not on {nodes}"
        )


def _edges(census: Census, ids: list[int]) -> dict[int, str]:
    listed = ", ".join(map(str, ids)) or "NULL"
    return dict(census.execute(f"SELECT id, edges FROM latent_graphs WHERE id IN ({listed})").fetchall())


def function_verdicts(census: Census, function: Callable[[LatentGraph], Any], nodes: int | None) -> pa.Table:
    query = f"SELECT id FROM latent_graphs WHERE observed <= {nodes or _USUAL_SIZE:d} ORDER BY id"
    ids = census.execute(query).fetchnumpy()["id"]
    claimed = np.zeros(len(ids), bool)
    for index, code in enumerate(map(int, ids)):
        try:
            answer = function(graph_of_latent_id(code))
            if answer is not None and not isinstance(answer, int | np.bool_):
                raise ValueError(WHOLE_GRAPHS_ONLY)
        except (Exception, SystemExit) as error:
            text = _edges(census, [code])[code]
            raise InputError(f"the criterion failed on graph {code} ({text}): {error!r}") from error
        claimed[index] = bool(answer)
    return pa.table({"id": ids, "claimed": claimed})


def _smallest(census: Census, count: int, where: str) -> list[Row]:
    chosen = census.select(
        f"SELECT id, degree FROM cases WHERE {where} ORDER BY nodes, size, id LIMIT {max(count, 0):d}"
    )
    texts = _edges(census, [row["id"] for row in chosen])
    return [{"id": row["id"], "edges": texts[row["id"]]} | row for row in chosen]


def score(census: Census, verdicts: pa.Table, nodes: int | None, examples: int) -> Score:
    """Coverage is of the graphs on up to `nodes` observed nodes, or else of the sizes that the verdicts have."""
    if "tail" in verdicts.column_names:
        raise InputError(WHOLE_GRAPHS_ONLY)
    sizes = set(np.unique(verdicts["id"].to_numpy() >> SIZE_BIT).tolist())
    counted = range(nodes + 1) if nodes else sizes
    census.execute(
        "CREATE TEMPORARY TABLE cases AS SELECT id, observed AS nodes, factors, num_directed + num_loadings AS size, "
        f"effects_degree AS degree, lf_htc AS published, claimed, observed IN {[*counted]} AS counted "
        "FROM latent_graphs LEFT JOIN (SELECT DISTINCT id, claimed FROM verdicts) USING (id) "
        f"WHERE observed <= {max(*sizes, *counted)} AND (claimed IS NOT NULL OR counted AND degree = 1)"
    )
    for row in census.select("SELECT id FROM verdicts ANTI JOIN cases USING (id) LIMIT 1"):
        raise InputError(f"{row['id']} is not the id of a graph with latent factors in this census")
    return scored(census, "graphs", "cases", "factors", partial(_smallest, census, examples))
