"""Check which classes have determinants, and evaluate a sample of those on their models."""

from collections.abc import Iterator
from math import isqrt

from census.algebra.formula import Formula, Tree
from census.constraints.determinants import Determinants
from census.constraints.formula_checks import cut_out
from census.graph.label import decode
from census.identify.degree import codimension
from census.model.definitions import Call
from census.store.laws import SMALL_CLASSES, broken_laws
from census.store.reader import Census, Row
from census.store.sample import sample_rows

USES = ("classes", "graphs", "determinants")

_JOINED = f"""{SMALL_CLASSES} FULL JOIN determinants USING (class_id)
    LEFT JOIN (SELECT DISTINCT class_id, true AS identified FROM graphs WHERE htc = 'identifiable') USING (class_id)"""
_LAWS = {
    "has determinants but no half-trek identifiable member, or the reverse": (
        "(identified IS NULL) = (equations IS NULL)"
    ),
    "has not one determinant for each degree of freedom": (
        "equations IS NULL OR len(equations) = nodes * (nodes + 1) // 2 - dimension"
    ),
}


def _entries(tree: Tree) -> tuple[Tree, ...]:
    return tree.arguments if isinstance(tree, Call) else (tree,)


def _faults(row: Row) -> Iterator[str]:
    formulas, representative, member = (
        list(map(Formula.stored, row["equations"])),
        decode(row["class_id"]),
        decode(row["graph"]),
    )
    if not cut_out(formulas, representative, freedom := codimension(representative)):
        yield "has determinants that do not cut out its model"
    if member.n != representative.n or not (Determinants(member).complete and cut_out(formulas, member, freedom)):
        yield "has determinants from a graph that is no half-trek identifiable member"
    for formula, *stated in zip(formulas, row["orders"] or (), row["entry_orders"] or (), strict=False):
        entries = _entries(formula.tree)
        found = [isqrt(len(entries)), max(isqrt(len(_entries(entry))) for entry in entries)]
        if found != stated:
            yield "has a determinant of other orders than it states"


def problems(census: Census) -> Iterator[str]:
    yield from broken_laws(census, _JOINED, _LAWS)
    lengths = {"lacks the orders of a determinant": "len(orders) = len(equations) AND len(entry_orders) = len(orders)"}
    yield from broken_laws(census, "determinants", lengths)
    for row in sample_rows(census, "determinants", "class_id", 12, per="length(bin(class_id)) // 8, list_max(orders)"):
        yield from (f"class {row['class_id']} {fault}" for fault in _faults(row))
