"""Check the classes against their members, and a sample of members against their representatives."""

from collections.abc import Iterator

from census.equivalence.algebraic import same_ideal
from census.graph.label import decode
from census.store.reader import Census
from census.store.sample import sample_rows
from census.store.tables.graphs import permutation_images

USES = ("graphs", "classes")

_MISMATCHED = """
    SELECT class_id FROM (FROM classes WHERE nodes IN ({sizes})) FULL JOIN (
        SELECT class_id, count(*) AS found, min(dimension) AS low, max(dimension) AS high, bool_or(acyclic) AS acyclic,
            bool_or(acyclic AND num_bidirected = 0) AS dag, bool_or(id = class_id) AS represented
        FROM graphs WHERE class_id IS NOT NULL GROUP BY class_id
    ) USING (class_id)
    WHERE (found = members AND low = dimension AND high = dimension AND acyclic = has_acyclic AND dag = has_dag
        AND represented AND representative = class_id
        AND labelled_classes * len(symmetries) = factorial(nodes)) IS NOT TRUE
"""


def problems(census: Census) -> Iterator[str]:
    for row in census.select(_MISMATCHED.format(sizes=", ".join(map(str, census.manifest.sizes_of("graphs"))))):
        yield f"class {row['class_id']} does not match its members in `graphs`"
    for row in sample_rows(census, "graphs", "id", 100, "class_id != id AND dimension < nodes * (nodes + 1) / 2"):
        relabelled = decode(row["id"]).relabel(permutation_images(row["class_permutation"]))
        if not same_ideal(relabelled, decode(row["class_id"])):
            yield f"graph {row['id']} does not have the ideal of class {row['class_id']}"
