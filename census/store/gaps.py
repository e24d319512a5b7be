"""Add a note to a query about graphs that the census has not gone through, so that 0 is not taken for their count."""

import re
from contextlib import suppress

from census.errors import InputError
from census.graph.label import node_count
from census.store.reader import Census
from census.store.schema import View, relations
from census.store.views import quote

_NODES = r'(?:\w+\.)?"?\b(?:nodes|observed)\b"?'
_NUMBER = r"'?(\d{1,18})'?"
_SIGN = r"\s*([<>=]=?)\s*"
# `nodes > 5` asks about 6 nodes, and `nodes < 6` does not.
_SHIFTS = {">": 1, "<": -1}
_INCONCLUSIVE_ONLY = ("criteria", "six_node_inconclusive")


def _asked_sizes(query: str) -> set[int]:
    """Return the numbers of nodes that the query compares `nodes` with, and those of the ids that it names."""
    sizes = {int(size) + _SHIFTS.get(sign, 0) for sign, size in re.findall(_NODES + _SIGN + _NUMBER, query)}
    sizes |= {int(size) - _SHIFTS.get(sign, 0) for size, sign in re.findall(_NUMBER + _SIGN + _NODES, query)}
    for listed in re.findall(rf"{_NODES}\s+(in\s*[(\[][\d\s,']*|between\s+\d+\s+and\s+\d+)", query):
        sizes |= set(map(int, re.findall(_NUMBER, listed)))
    for listed in re.findall(r'id"?\s*(=\s*\d+|in\s*[(\[][\d\s,]*)', query):
        for code in re.findall(_NUMBER, listed):
            with suppress(InputError):
                sizes.add(node_count(int(code)))
    return sizes - {-1, 0}


def coverage_notes(census: Census, query: str) -> list[str]:
    """Return a sentence for each view of the query that lacks a size which the query asks about, or has it in part."""
    asked, notes = _asked_sizes(re.sub(r"--.*", "", query.lower())), []
    ((tree,),) = census.connect(()).execute(f"SELECT lower(json_serialize_sql({quote(query)}))").fetchall()
    named = set(re.findall(r'"table_name":"(\w+)"', tree)).intersection(census.relations) - {"completeness"}
    for name in sorted(named):
        table = relations()[name]
        while isinstance(table, View):
            table = relations()[table.uses[0]]
        held = census.manifest.sizes_of(table.name)
        for size in sorted(asked - held):
            counted = name == "graphs" and size in census.manifest.sizes_of("summary")
            elsewhere = "; see `summary` and `six_node_inconclusive`" if counted else ""
            notes.append(f"`{name}` was not computed for graphs on {size} nodes, and has no rows for them{elsewhere}")
        # A sum over all rows would silently include a size that was built in part.
        everything = name == "graphs" or (named == {name} and name in ("classes", "criteria") and not asked)
        for size in sorted(held if everything else held & asked):
            for row in census.rows("completeness", size):
                if row["table_name"] == table.name and row["population"] != "all graphs":
                    scope = " that the half-trek criterion leaves inconclusive" * (table.name in _INCONCLUSIVE_ONLY)
                    notes.append(f"on {size} nodes `{name}` holds only {row['population'].removeprefix('all ')}{scope}")
    return notes
