"""Draw seeded samples of a census's rows, for checks that recompute."""

from census.store.reader import Census, Row


def sample_rows(census: Census, relation: str, key: str, count: int, where: str = "true", per: str = "") -> list[Row]:
    """Return the rows of `count` keys that satisfy `where`: the same ones on every run.

    With the SQL expression `per`, each of its values gets that many, so that a fault in rare values shows too.
    """
    chosen = f"FROM {relation} WHERE {where}"
    keys = census.select(
        f"SELECT unnest(arg_min({key}, hash({key}), {count})) AS {key} {chosen} GROUP BY {per}"
        if per
        else f"SELECT DISTINCT {key} {chosen} ORDER BY hash({key}) LIMIT {count}"
    )
    listed = ", ".join(str(row[key]) for row in keys) or "NULL"
    return census.select(f"SELECT * FROM {relation} WHERE {key} IN ({listed}) AND ({where}) ORDER BY {key}")
