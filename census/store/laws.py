"""Conditions that every class must meet, for the checks."""

from collections.abc import Iterator, Mapping

from census.store.reader import Census


def broken_laws(census: Census, source: str, laws: Mapping[str, str]) -> Iterator[str]:
    """A message for the first rows of `source` of which an SQL condition is not true; its key says what is wrong."""
    for fault, law in laws.items():
        for row in census.select(f"SELECT class_id FROM {source} WHERE ({law}) IS NOT TRUE ORDER BY 1 LIMIT 3"):
            yield f"class {row['class_id']} {fault}"
