"""Keep a fixed number of processes with a bounded queue, so that costly requests cannot pile up or stall the server."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from census.errors import CensusError
from census.worker import Result, Worker

MEMORY_LIMIT = 1 << 30
_BACKGROUND_NICENESS = 10
# A new worker takes about this long to start.
_GRACE_SECONDS = 1


class Overloaded(CensusError):
    """Every worker is busy. The same request may succeed later."""

    def __init__(self) -> None:
        super().__init__("the server is busy with other requests of this kind; try again shortly")


def _interrupt(workers: list[Worker]) -> None:
    for worker in workers.copy():
        worker.interrupt()


class Pool:
    """Each job may wait for `patience` and run for `seconds`. A pool in the `background` yields the processor."""

    def __init__(self, size: int, queue: int, patience: float, seconds: float, background: bool = False) -> None:
        self._threads = ThreadPoolExecutor(size)
        self._workers = [Worker(MEMORY_LIMIT, _BACKGROUND_NICENESS if background else 0) for _ in range(size)]
        self._idle = list(self._workers)
        self._places = size + queue
        self._patience = patience
        self._seconds = seconds

    def _call(self, busy: list[Worker], function: Callable[..., Result], *arguments: Any) -> Result:
        busy.append(self._idle.pop())  # There are as many workers as threads.
        try:
            return busy[0].run(self._seconds, function, *arguments)
        finally:
            self._idle.append(busy.pop())

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call a module-level function in a worker. Raise Overloaded, or LimitReached if the worker was killed.

        Cancelling the call takes it off the queue. A worker that has begun it is killed, unless it ends soon.
        """
        if not self._places:
            raise Overloaded
        self._places -= 1
        busy: list[Worker] = []
        job = self._threads.submit(self._call, busy, function, *arguments)
        answer = asyncio.wrap_future(job)
        try:
            await asyncio.wait([answer], timeout=self._patience)
            if job.cancel():  # Only a job that has not started can be cancelled.
                raise Overloaded
            return await answer
        except asyncio.CancelledError:
            answer.cancel()
            asyncio.get_running_loop().call_later(_GRACE_SECONDS, _interrupt, busy)
            raise
        finally:
            self._places += 1

    def prepare(self, function: Callable[..., Result], *arguments: Any) -> Iterator[Result]:
        """Start a call in each worker of an idle pool. Iterating waits for the results."""
        return self._threads.map(lambda worker: worker.run(self._seconds, function, *arguments), self._workers)

    def close(self) -> None:
        _interrupt(self._workers)
        self._threads.shutdown(wait=False, cancel_futures=True)
