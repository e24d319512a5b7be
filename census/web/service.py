"""Decide where each request runs. The server's own process only passes requests on, so nothing can stall it."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated

from fastapi import Depends, Request

from census.formats.options import DEFAULTS, ReadOptions
from census.formats.read import model_from_text
from census.graph.label import LARGEST_CLASSIFIED
from census.store.reader import Census
from census.web.lookups import Asked, Costly, Site, converted, lookup_json
from census.web.pool import Pool
from census.web.resident import shared_path, unpack

# The server itself reads a text of up to this many characters, to choose a worker for it.
_SHORT_TEXT = 600
_QUEUE = 64
_KEPT_ANSWERS = 2000
_KEPT_BYTES = 30_000


class Service:
    """Stored lookups, other graphs, queries and pages have separate workers, so no kind holds up another."""

    def __init__(self, directory: Path | None, timeout: float, workers: int) -> None:
        self.census = Census(directory)
        self._scratch = TemporaryFile()  # noqa: SIM115
        self.site = Site(self.census.directory, shared_path(self._scratch), timeout)
        # A lookup spends `timeout` on what it may leave undecided, and has as long again for the rest.
        seconds = 2 * timeout + 5
        patience = max(30, 3 * timeout)
        self.stored = Pool(min(os.cpu_count() or 1, 2 * workers), 256, patience, seconds)
        self.pages = Pool(workers, _QUEUE, patience, seconds)
        self.computing = Pool(workers, _QUEUE, patience, seconds, background=True)
        self.queries = Pool(workers, _QUEUE, patience, timeout, background=True)
        self._answers: dict[Asked, bytes] = {}
        # The first visitors should not wait for imports, which the workers make while the tables are unpacked.
        importing = self.stored.prepare(converted, "a -> b", DEFAULTS, "edges")
        if self.site.scratch:
            unpack(self.census, self._scratch)
        list(importing)
        list(self.stored.prepare(lookup_json, self.site, Asked("a -> b <-> a, c"), False))

    def is_small(self, text: str, reading: ReadOptions = DEFAULTS) -> bool:
        """Say whether the text is of a mixed graph of a size that the census holds."""
        if len(text) > _SHORT_TEXT:
            return False
        model = model_from_text(text, reading)
        return model.n <= LARGEST_CLASSIFIED and model.mixed is not None

    async def lookup(self, asked: Asked) -> bytes:
        if asked in self._answers or (not asked.effects and self.is_small(asked.text, asked.reading)):
            with suppress(Costly):
                return self._answers.get(asked) or await self._quick_lookup(asked)
        return await self.computing.run(lookup_json, self.site, asked, False)

    async def _quick_lookup(self, asked: Asked) -> bytes:
        answer = await self.stored.run(lookup_json, self.site, asked, True)
        if len(answer) <= _KEPT_BYTES:
            self._answers[asked] = answer
            if len(self._answers) > _KEPT_ANSWERS:
                del self._answers[next(iter(self._answers))]
        return answer

    def close(self) -> None:
        for pool in self.stored, self.computing, self.pages, self.queries:
            pool.close()
        self._scratch.close()


async def _service(request: Request) -> Service:
    return request.app.state.service


Served = Annotated[Service, Depends(_service)]
