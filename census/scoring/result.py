"""This is the result of `census score`. Each row is a dictionary, with the columns that the report prints."""

from collections.abc import Callable
from dataclasses import dataclass

from census.store.reader import Census, Row


@dataclass(frozen=True)
class Score:
    """`unit` is what was judged: `graphs` or `edges`. A claim is false unless the degree is 1.

    `coverage` has, by size and acyclicity, the number of degree 1 (`identifiable`), those claimed (`identified`),
    those that the published criteria combined solve (`published`), and those claimed beyond them (`new`).
    `unlisted` counts those of degree 1 that have no verdict; they are among the missed.
    """

    unit: str
    claims: int
    false_claims: int
    smallest_false_claims: list[Row]
    identifiable: int
    identified: int
    unlisted: int
    coverage: list[Row]
    smallest_missed: list[Row]


def scored(census: Census, unit: str, published: str, kinds: str, smallest: Callable[[str], list[Row]]) -> Score:
    """Score the table `cases`, whose rows have a `degree`, are `claimed` or not, and may be `counted` for coverage.

    The relation `published` adds the column of that name to the cases. Coverage is by `nodes` and then by the sort key
    `kinds`. `smallest` returns the smallest cases that meet an SQL condition.
    """
    is_false, identifiable = "claimed AND degree IS DISTINCT FROM 1", "counted AND degree = 1"
    query = f"SELECT count(*) FILTER (claimed), count(*) FILTER ({is_false}) FROM cases"
    claims, false_claims = census.execute(query).fetchall()[0]
    coverage = census.select(
        f"SELECT nodes, {kinds.split()[0]}, count(*) AS identifiable, count(*) FILTER (claimed) AS identified, "
        "count(*) FILTER (published) AS published, count(*) FILTER (claimed AND NOT published) AS new, "
        f"count(*) FILTER (claimed IS NULL) AS unlisted FROM {published} WHERE {identifiable} "
        f"GROUP BY ALL ORDER BY nodes, {kinds}"
    )
    missed = smallest(f"{identifiable} AND claimed IS NOT TRUE")
    return Score(
        unit=unit,
        claims=claims,
        false_claims=false_claims,
        smallest_false_claims=smallest(is_false),
        identifiable=sum(row["identifiable"] for row in coverage),
        identified=sum(row["identified"] for row in coverage),
        unlisted=sum(row.pop("unlisted") for row in coverage),
        coverage=coverage,
        smallest_missed=[{name: value for name, value in row.items() if name != "degree"} for row in missed],
    )
