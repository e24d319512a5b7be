"""Lookups as the server and its workers make them."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from census.formats.read import read_text
from census.formats.write import write_text
from census.graph.mixed import NamedGraph
from census.report.record import Record, build_record
from census.report.subject import Subject, effect_pairs
from census.store.reader import Census
from census.web.pool import MEMORY_LIMIT
from census.worker import Worker


@dataclass(frozen=True)
class Site:
    """What a worker needs to know of the server."""

    directory: Path
    timeout: float

    @property
    def census(self) -> Census:
        return _census(self.directory)

    def subject(self, named: NamedGraph, effects: tuple[str, ...] = ()) -> Subject:
        return Subject(named, self.census, _worker(), self.timeout, effect_pairs(named, effects))


@cache
def _census(directory: Path) -> Census:
    return Census(directory)


@cache
def _worker() -> Worker:
    return Worker(MEMORY_LIMIT)


def record_json(record: Record) -> bytes:
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode()


def lookup_json(site: Site, text: str, only: list[str] | None, effects: tuple[str, ...]) -> bytes:
    return record_json(build_record(site.subject(read_text(text), effects), only))


def converted(text: str, format: str) -> str:
    return write_text(read_text(text), format)
