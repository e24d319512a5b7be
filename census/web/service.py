"""Where each request runs. The server itself answers only what takes a millisecond or two."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NoReturn

from fastapi import Depends, Request

from census.formats.read import read_text
from census.report.record import build_record
from census.report.subject import Subject
from census.web.lookups import Site, lookup_json, record_json
from census.web.pool import Pool
from census.web.resident import ResidentCensus
from census.worker import Worker

_SHORT_TEXT = 600  # characters that the server parses itself


class _NeedsWorker(Exception):
    pass


class _NoWorker(Worker):
    def run(self, seconds: float, function: Callable[..., Any], *arguments: Any) -> NoReturn:
        raise _NeedsWorker


class Service:
    """Queries, graphs beyond the census and pages have separate workers, so that none of them holds up another."""

    def __init__(self, directory: Path | None, timeout: float, workers: int) -> None:
        self.census = ResidentCensus(directory)
        self.site = Site(self.census.directory, timeout)
        self.queries = Pool(workers, 2 * workers, timeout)
        # A lookup spends `timeout` on what it may leave undecided, and has as long again for the rest.
        self.live = Pool(workers, 2 * workers, 2 * timeout + 5)
        self.pages = Pool(workers, 10 * workers, 2 * timeout + 5)
        self._no_worker = _NoWorker()

    def stored(self, text: str) -> Subject | None:
        """The graph of this text, if it is short and the census has it."""
        if len(text) <= _SHORT_TEXT:
            subject = Subject(read_text(text), self.census, self._no_worker)
            if subject.graph.n <= self.census.manifest.config["nodes"] and subject.row:
                return subject
        return None

    async def lookup(self, text: str, only: list[str] | None, effects: tuple[str, ...]) -> bytes:
        subject = self.stored(text)
        if subject and not effects:
            with suppress(_NeedsWorker):
                return record_json(build_record(subject, only))
        return await (self.pages if subject else self.live).run(lookup_json, self.site, text, only, effects)

    def close(self) -> None:
        for pool in self.queries, self.live, self.pages:
            pool.close()


async def _service(request: Request) -> Service:
    return request.app.state.service


Served = Annotated[Service, Depends(_service)]
