"""Seeded samples of a census's rows, for checks that recompute."""

from census.store.reader import Census, Row


def sample_rows(census: Census, relation: str, key: str, count: int, where: str = "true") -> list[Row]:
    """The rows of `count` keys that satisfy `where`: the same ones on every run."""
    keys = census.select(f"SELECT DISTINCT {key} FROM {relation} WHERE {where} ORDER BY hash({key}) LIMIT {count}")
    listed = ", ".join(str(row[key]) for row in keys) or "NULL"
    return census.select(f"SELECT * FROM {relation} WHERE {key} IN ({listed}) AND ({where}) ORDER BY {key}")
