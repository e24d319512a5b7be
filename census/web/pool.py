"""A fixed number of processes with a short queue, so that costly requests cannot pile up or stall the server."""

import asyncio
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from subprocess import Popen
from typing import Any

import psutil

from census.errors import CensusError
from census.worker import Result, Worker

MEMORY_LIMIT = 1 << 30
_BACKGROUND_NICENESS = 10


class Overloaded(CensusError):
    """Every worker is busy. The same request may succeed later."""

    def __init__(self) -> None:
        super().__init__("the server is busy with other requests of this kind; try again shortly")


class _PoolWorker(Worker):
    """A worker whose jobs may start workers of their own, which have its priority and end with it."""

    def __init__(self, niceness: int) -> None:
        super().__init__(MEMORY_LIMIT)
        self._niceness = niceness

    def _start(self) -> tuple[Popen[bytes], Connection]:
        process, pipe = super()._start()
        os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + self._niceness)
        return process, pipe

    def close(self) -> None:
        if self._running:
            with suppress(psutil.Error):
                for child in psutil.Process(self._running[0].pid).children():
                    child.kill()
        super().close()


class Pool:
    """Each job may wait for `patience` and run for `seconds`. A pool in the `background` yields the processor."""

    def __init__(self, size: int, queue: int, patience: float, seconds: float, background: bool = False) -> None:
        self._threads = ThreadPoolExecutor(size)
        self._workers = [_PoolWorker(_BACKGROUND_NICENESS if background else 0) for _ in range(size)]
        self._idle = list(self._workers)
        self._places = size + queue
        self._patience = patience
        self._seconds = seconds

    def _call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        worker = self._idle.pop()  # there are as many workers as threads
        try:
            return worker.run(self._seconds, function, *arguments)
        finally:
            self._idle.append(worker)

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call a module-level function in a worker. Raises Overloaded, or LimitReached if the worker was killed."""
        if not self._places:
            raise Overloaded
        self._places -= 1
        try:
            job = self._threads.submit(self._call, function, *arguments)
            answer = asyncio.wrap_future(job)
            await asyncio.wait([answer], timeout=self._patience)
            if job.cancel():  # only a job that has not started can be cancelled
                raise Overloaded
            return await answer
        finally:
            self._places += 1

    def prepare(self, function: Callable[..., Result], *arguments: Any) -> Iterator[Result]:
        """Start a call in each worker of an idle pool. Iterating waits for the results."""
        return self._threads.map(lambda worker: worker.run(self._seconds, function, *arguments), self._workers)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()
