"""The server's workers make their lookups with these functions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from census.formats.options import DEFAULTS, ReadOptions
from census.formats.read import model_from_text
from census.formats.write import write_text
from census.model.table import Model
from census.render.data import json_text
from census.report.question import Question, question_of
from census.report.record import build_record
from census.report.subject import Subject
from census.store.reader import Census
from census.web.pool import MEMORY_LIMIT
from census.web.resident import ResidentCensus
from census.worker import Worker


class Costly(Exception):
    """A lookup that was sent to the workers for stored graphs turns out to need a long computation."""


class _NoWorker(Worker):
    def run(self, seconds: float, function: Callable[..., Any], *arguments: Any) -> NoReturn:
        raise Costly


@dataclass(frozen=True)
class Site:
    """A worker needs to know this much of the server."""

    directory: Path
    scratch: Path | None
    timeout: float

    @property
    def census(self) -> Census:
        return _census(self)

    def subject(
        self, model: Model, question: Question | None = None, thorough: bool = False, quick: bool = False
    ) -> Subject:
        return Subject(model, self.census, worker(quick), self.timeout, question, thorough)


class Asked(NamedTuple):
    """These are the arguments of a lookup."""

    text: str
    reading: ReadOptions = DEFAULTS
    only: tuple[str, ...] | None = None
    effects: tuple[str, ...] = ()
    adjust: str | tuple[str, ...] | None = None
    full: bool = False


@cache
def _census(site: Site) -> Census:
    return ResidentCensus(site.directory, site.scratch) if site.scratch else Census(site.directory)


@cache
def worker(quick: bool) -> Worker:
    return _NoWorker() if quick else Worker(MEMORY_LIMIT)


def lookup_json(site: Site, asked: Asked, quick: bool) -> bytes:
    """With `quick`, raise Costly rather than start a computation that may take seconds."""
    model = model_from_text(asked.text, asked.reading)
    question = question_of(model, asked.effects, asked.adjust)
    subject = site.subject(model, question, asked.full or asked.only is not None, quick)
    if quick and not subject.row:
        raise Costly
    return json_text(build_record(subject, asked.only)).encode()


def converted(text: str, reading: ReadOptions, format: str) -> str:
    return write_text(model_from_text(text, reading), format)
