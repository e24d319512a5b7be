"""Check `formulas`: which edges have rows, a sample's values at a new point, and a recomputed sample."""

from collections.abc import Iterator

from census.algebra.formula import Formula
from census.graph.label import LARGEST_CLASSIFIED, decode
from census.identify.formulas.expression import Symbol
from census.identify.formulas.point import FormulaPoint
from census.identify.formulas.trees import ratio_of
from census.stages.formulas import rows_of
from census.store.reader import Census, Row
from census.store.sample import sample_rows

USES = ("graphs", "formulas")
EVALUATED, RECOMPUTED = 400, 150

_MISSED = f"degree = 1 AND htc = 'inconclusive' AND nodes <= {LARGEST_CLASSIFIED}"
# The search and its own check use other seeds.
_SEED = 7


def problems(census: Census) -> Iterator[str]:
    query = f"SELECT min(id) FROM formulas WHERE id NOT IN (SELECT id FROM graphs WHERE {_MISSED})"
    if stray := census.execute(query).fetchall()[0][0]:
        yield f"graph {stray} has a row, but not degree 1 and an inconclusive half-trek criterion"
    for row in sample_rows(census, "formulas", "id", EVALUATED):
        if not _holds(row):
            yield f"the formula for {row['tail']} -> {row['head']} in graph {row['id']} is wrong"
    for graph in sample_rows(census, "graphs", "id", RECOMPUTED, _MISSED):
        if census.select(f"FROM formulas WHERE id = {graph['id']}") != rows_of(graph["id"]):
            yield f"the rows of graph {graph['id']} differ from recomputed ones"


def _holds(row: Row) -> bool:
    try:
        graph, edge = decode(row["id"]), (row["tail"] - 1, row["head"] - 1)
        point = FormulaPoint(graph, _SEED, range(graph.n))
        tree = Formula.stored(row["formula"]).tree
        numerator, denominator = ratio_of(tree, lambda name: Symbol(name, point.value(name)))
        return edge in graph.directed and numerator.value / denominator.value == point.coefficient_value(*edge)
    except (SyntaxError, ValueError, IndexError, ZeroDivisionError):
        return False
