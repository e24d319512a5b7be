"""A fixed number of processes with a short queue, so that costly requests cannot pile up or stall the server."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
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


def _at_niceness(niceness: int, function: Callable[..., Result], *arguments: Any) -> Result:
    os.nice(max(0, niceness - os.nice(0)))
    return function(*arguments)


class Pool:
    """Each job may take `seconds`. A pool in the `background` yields the processor to the others."""

    def __init__(self, size: int, queue: int, seconds: float, background: bool = True) -> None:
        self.size = size
        self._niceness = _NICENESS if background else 0
        self._threads = ThreadPoolExecutor(size)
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
                job = partial(worker.run, self._seconds, _at_niceness, self._niceness, function, *arguments)
                return await asyncio.get_running_loop().run_in_executor(self._threads, job)
            finally:
                self._idle.append(worker)
                self._free.release()
        finally:
            self._places += 1

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
