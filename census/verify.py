"""Checks a census: its files against the manifest, then each module of `census.checks`."""

import importlib
import pkgutil
from collections.abc import Iterator

import pyarrow.parquet as pq

from census import checks
from census.store.reader import Census
from census.store.shards import content_hash


def _file_problems(census: Census) -> Iterator[str]:
    for part in census.manifest.parts:
        if damage := census.damage(part):
            yield damage
            continue
        rows = pq.ParquetFile(census.directory / part.path).read()
        if (len(rows), content_hash(rows)) != (part.rows, part.content):
            yield f"{census.directory / part.path} does not hold the rows that the manifest records"


def verify(census: Census) -> Iterator[tuple[str, list[str] | None]]:
    """Each check's name and problems; None where the census lacks its tables. Damaged files end the checks."""
    damage = list(_file_problems(census))
    yield "checksums", damage
    for found in () if damage else pkgutil.iter_modules(checks.__path__):
        check = importlib.import_module(f"{checks.__name__}.{found.name}")
        yield found.name, list(check.problems(census)) if set(check.USES) <= set(census.relations) else None
