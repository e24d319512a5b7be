"""Check `likelihood`. The sample is recomputed from other members of the classes, so from other equations."""

from collections.abc import Iterator

from census.graph.label import LARGEST_CLASSIFIED, decode
from census.ml_degree.degree import ml_degree
from census.ml_degree.value import Method
from census.store.laws import Unchecked, first_faults
from census.store.reader import Census
from census.store.sample import sample_rows

USES = ("graphs", "classes", "likelihood")
# Each range of degrees from one power of two to the next has a sample of its own. The cost grows with the cube.
SAMPLES = {"ml_degree < 256": 3, "ml_degree >= 256": 1}
_SURPLUS = 30

_METHODS = ", ".join(f"'{method}'" for method in Method)
_FAULTS = {
    "is not a class, or has two rows": "nodes IS NULL OR copies > 1",
    "has no ML degree, though all classes on up to 4 nodes do": f"nodes < {LARGEST_CLASSIFIED} AND ml_degree IS NULL",
    "has a degree, bound and method that do not fit together": (
        f"""copies > 0 AND NOT coalesce(lower_bound >= 1 AND method IN ({_METHODS})
        AND (method <> '{Method.REGRESSION}' OR lower_bound = 1)
        AND CASE method WHEN '{Method.LOWER_BOUND}' THEN ml_degree IS NULL ELSE ml_degree = lower_bound END, false)"""
    ),
    "has a DAG or no constraint, so its ML degree is 1": (
        "(has_dag OR 2 * dimension = nodes * (nodes + 1)) AND lower_bound > 1"
    ),
}


def problems(census: Census) -> Iterator[str]:
    rows = "(SELECT *, count(*) OVER (PARTITION BY class_id) AS copies FROM likelihood)"
    yield from first_faults(census, f"classes FULL JOIN {rows} USING (class_id)", _FAULTS, "class_id")

    stored = {
        row["class_id"]: row["ml_degree"]
        for where, count in SAMPLES.items()
        for row in sample_rows(census, "likelihood", "class_id", count, where, per="floor(log2(ml_degree))")
    }
    members = census.execute(
        f"""SELECT class_id, arg_min(id, (id = class_id, num_directed + num_bidirected, hash(id))) FROM graphs
        WHERE class_id IN ({", ".join(map(str, stored)) or "NULL"}) GROUP BY class_id ORDER BY class_id"""
    ).fetchall()
    for class_id, member in sorted(members, key=lambda pair: stored[pair[0]]):
        degree = ml_degree(decode(member), stored[class_id] + _SURPLUS)
        if degree.at_least > stored[class_id] or degree.exact not in (None, stored[class_id]):
            yield f"class {class_id} has {stored[class_id]}, but graph {member} gives {degree.at_least}"
        elif degree.exact is None:
            yield Unchecked(f"the ML degree of class {class_id}, as graph {member} gave only a lower bound")
    if census.select("FROM likelihood WHERE ml_degree IS NULL LIMIT 1"):
        yield Unchecked("`likelihood.lower_bound` where the ML degree is unknown, as another search finds other points")
