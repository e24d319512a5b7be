"""Check the parameters' numbers of values against the graphs' degrees, and recompute a sample."""

from collections.abc import Iterator

from census.graph.label import decode
from census.identify.parameters import parameter_degrees
from census.store.laws import broken_laws
from census.store.reader import Census
from census.store.sample import sample_rows
from census.store.tables.parameters import DIGIT_ZERO

USES = ("graphs", "parameter_degrees", "parameters")

# The values of a parameter generate a subfield, so their number divides the degree.
_LAWS = {
    "has parameters that do not fit its degree": f"""
        length(coefficients) = num_directed AND length(errors) = nodes + num_bidirected
        AND CASE WHEN NOT finite_to_one THEN contains(coefficients, '0')
            ELSE (degree = 1) = (trim(coefficients, '1') = '')
            AND list_bool_and([degree % nullif(ascii(mark) - {DIGIT_ZERO}, 0) IS NOT DISTINCT FROM 0
                FOR mark IN string_split(coefficients || errors, '')]) END"""
}


def problems(census: Census) -> Iterator[str]:
    yield from broken_laws(census, "parameter_degrees LEFT JOIN graphs USING (id)", _LAWS, "id")
    for pattern in ("^0+$", "0.*1", "0.*[2-9]", "^[^0]*[2-9][^0]*$"):
        for row in sample_rows(census, "parameter_degrees", "id", 15, f"regexp_matches(coefficients, '{pattern}')"):
            edges = census.select(f"FROM parameters WHERE id = {row['id']}")
            stored = {(edge["tail"] - 1, edge["head"] - 1): edge["degree"] for edge in edges}
            if stored != parameter_degrees(decode(row["id"])).coefficients:
                yield f"recomputing the parameters of graph {row['id']} gives other degrees"
