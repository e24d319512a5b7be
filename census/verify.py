"""Check a census: its files against the manifest, then each module of `census.checks`."""

import importlib
import pkgutil
from collections.abc import Iterator
from types import ModuleType
from typing import NamedTuple

import duckdb
import pyarrow.parquet as pq

from census import checks
from census.errors import CensusError
from census.libraries import MissingLibrary
from census.store.laws import Unchecked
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


class _CutShort(Unchecked):
    """A check cannot go on with the libraries that are installed, for this reason."""


class Outcome(NamedTuple):
    """This says what one check found wrong and what it could not examine. `omission` says why it ended early."""

    name: str
    problems: list[str]
    unchecked: list[str]
    omission: str | None = None


def all_checks() -> dict[str, ModuleType]:
    names = [found.name for found in pkgutil.iter_modules(checks.__path__)]
    return {name: importlib.import_module(f"{checks.__name__}.{name}") for name in names}


def findings(check: ModuleType, census: Census) -> Iterator[str]:
    """Yield a check's messages. Rows can be so wrong that it cannot go on, and that is a problem too."""
    try:
        yield from check.problems(census)
    except (ArithmeticError, LookupError, TypeError, ValueError, CensusError, duckdb.Error) as error:
        if isinstance(error, MissingLibrary) or isinstance(error.__cause__, MissingLibrary):
            yield _CutShort(error)
        else:
            yield f"the rows could not be checked: {error!r}"


def verify(census: Census) -> Iterator[Outcome]:
    """Yield the outcome of each check. Damaged files end the checks."""
    damage = list(_file_problems(census))
    yield Outcome("checksums", damage, [])
    for name, check in () if damage else all_checks().items():
        if lacking := [f"`{view}`" for view in check.USES if view not in census.relations]:
            yield Outcome(name, [], [], f"skipped: the census lacks {', '.join(lacking)}")
        else:
            messages = list(findings(check, census))
            omission = f"incomplete: {messages.pop()}" if messages and isinstance(messages[-1], _CutShort) else None
            unchecked: list[str] = [message for message in messages if isinstance(message, Unchecked)]
            yield Outcome(name, [message for message in messages if message not in unchecked], unchecked, omission)
