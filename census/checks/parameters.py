"""The parameters' numbers of values against the graphs' degrees, and a recomputed sample."""

from collections.abc import Iterator

from census.graph.label import decode
from census.identify.parameters import parameter_degrees
from census.store.reader import Census
from census.store.sample import sample_rows

USES = ("graphs", "parameter_degrees", "parameters")

# The values of a parameter generate a subfield, so their number divides the degree.
_MISMATCHED = """
    SELECT min(id) FROM parameter_degrees LEFT JOIN graphs USING (id)
    WHERE (length(coefficients) = num_directed AND length(errors) = nodes + num_bidirected
        AND CASE WHEN NOT finite_to_one THEN contains(coefficients, '0')
            ELSE (degree = 1) = (trim(coefficients, '1') = '')
            AND list_bool_and([degree % nullif(ascii(mark) - 48, 0) IS NOT DISTINCT FROM 0
                FOR mark IN string_split(coefficients || errors, '')]) END) IS NOT TRUE
"""


def problems(census: Census) -> Iterator[str]:
    if (graph_id := census.execute(_MISMATCHED).fetchall()[0][0]) is not None:
        yield f"the parameters of graph {graph_id} do not fit its degree"
    for pattern in ("^0+$", "0.*1", "0.*[2-9]", "^[^0]*[2-9][^0]*$"):
        for row in sample_rows(census, "parameter_degrees", "id", 15, f"regexp_matches(coefficients, '{pattern}')"):
            stored = census.execute(
                f"SELECT tail - 1, head - 1, degree FROM parameters WHERE id = {row['id']}"
            ).fetchall()
            if {(tail, head): degree for tail, head, degree in stored} != parameter_degrees(
                decode(row["id"])
            ).coefficients:
                yield f"recomputing the parameters of graph {row['id']} gives other degrees"
