"""A fixed number of processes with a short queue, so that costly requests cannot pile up or stall the server."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import psutil

from census.errors import CensusError
from census.worker import Result, Worker

MEMORY_LIMIT = 1 << 30
QUEUE_SECONDS = 5
_NICENESS = 10


class Overloaded(CensusError):
    """Every worker is busy. The same request may succeed later."""


class _ParentWorker(Worker):
    """A worker whose jobs may start workers of their own, which end with it."""

    def close(self) -> None:
        if self._running:
            with suppress(psutil.Error):
                for child in psutil.Process(self._running[0].pid).children():
                    child.kill()
        super().close()


def _in_background(function: Callable[..., Result], *arguments: Any) -> Result:
    """Stored lookups, which the server answers itself, get the processor first."""
    os.nice(max(0, _NICENESS - os.nice(0)))
    return function(*arguments)


class Pool:
    def __init__(self, size: int, queue: int, seconds: float) -> None:
        self._workers = [_ParentWorker(MEMORY_LIMIT) for _ in range(size)]
        self._idle = list(self._workers)
        self._free = asyncio.Semaphore(size)
        self._places = size + queue
        self._seconds = seconds

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call a module-level function in a worker. Raises Overloaded, or LimitReached if the worker was killed."""
        self._places -= 1
        try:
            try:
                async with asyncio.timeout(QUEUE_SECONDS if self._places >= 0 else 0):
                    await self._free.acquire()
            except TimeoutError:
                raise Overloaded("the server is busy with other requests of this kind; try again shortly") from None
            worker = self._idle.pop()
            try:
                return await asyncio.to_thread(worker.run, self._seconds, _in_background, function, *arguments)
            finally:
                self._idle.append(worker)
                self._free.release()
        finally:
            self._places += 1

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
