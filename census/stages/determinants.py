"""Write the constraints of one size's classes as determinants, from the member whose matrices are shortest."""

from pathlib import Path

import pyarrow.compute as pc

from census.constraints.determinants import Determinants, Square, formula, length
from census.constraints.formula_checks import cut_out
from census.graph.label import encode, pair_count
from census.graph.mixed import MixedGraph
from census.stages import job
from census.stages.members import first_members
from census.store.reader import Row
from census.store.shards import write_shard
from census.store.tables.determinants import DETERMINANTS

_MEMBERS_TRIED = 6
_PREFERRED = {"ancestral": "descending", "acyclic": "descending", "num_directed": "ascending"}


def _squares(graph: MixedGraph) -> list[Square]:
    found = Determinants(graph)
    return [found.square(*pair) for pair in found.pairs()]


def _row(class_id: int, members: list[MixedGraph]) -> Row:
    graph, squares = min(zip(members, map(_squares, members), strict=True), key=lambda each: sum(map(length, each[1])))
    formulas, codimension = list(map(formula, squares)), pair_count(graph.n) - len(graph.directed + graph.bidirected)
    assert len(formulas) == codimension and cut_out(formulas, graph, codimension), f"class {class_id} is not cut out"
    return {
        "class_id": class_id,
        "graph": encode(graph),
        "equations": list(map(str, formulas)),
        "orders": list(map(len, squares)),
        "entry_orders": [max(len(entry.rows) for row in square for entry in row if entry) for square in squares],
    }


def run(output: Path, graphs: list[Path]) -> None:
    found = first_members(graphs, pc.field("htc") == "identifiable", _PREFERRED, _MEMBERS_TRIED)
    write_shard(DETERMINANTS, [_row(class_id, members) for class_id, members in found.items()], output)


if __name__ == "__main__":
    job.main(run)
