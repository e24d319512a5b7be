"""A process for costly computations, which is killed when they pass their limit on time or memory.

Singular cannot be interrupted safely, and starting it takes a second, so one process serves many calls.
"""

import atexit
import gc
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from census.errors import LimitReached

Result = TypeVar("Result")

MEMORY_LIMIT = 2 << 30
_POLL_SECONDS = 0.1


class Worker:
    """Starts at its first call, and again after it was killed. Use each instance from one thread."""

    def __init__(self, memory_limit: int = MEMORY_LIMIT) -> None:
        self.memory_limit = memory_limit
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None
        atexit.register(self.close)

    def run(self, seconds: float, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call a module-level function on arguments that pickle, or raise LimitReached."""
        if seconds <= 0:
            raise LimitReached("the time limit was reached")
        process, pipe = self._running or self._start()
        try:
            pipe.send((seconds, function, arguments))
            self._wait(process.pid, pipe, time.monotonic() + seconds)
            result, error = pipe.recv()
        except (EOFError, OSError) as failure:
            self.close()
            raise LimitReached(f"the computation ended with status {process.returncode}") from failure
        except BaseException:
            self.close()
            raise
        if error:
            raise error
        return result

    def close(self) -> None:
        if self._running:
            (process, pipe), self._running = self._running, None
            process.kill()
            process.wait()
            pipe.close()

    def _start(self) -> tuple[subprocess.Popen[bytes], Connection]:
        # multiprocessing's own start methods would rerun the caller's script, or fork its threads.
        ours, theirs = Pipe()
        with theirs:
            command = [sys.executable, "-P", "-m", __name__, str(theirs.fileno())]
            process = subprocess.Popen(
                command,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                # Out of reach of Ctrl+C, but in our session: Linux applies `nice` only within one.
                process_group=0,
            )
        self._running = process, ours
        return self._running

    def _wait(self, pid: int, pipe: Connection, deadline: float) -> None:
        while not pipe.poll(min(_POLL_SECONDS, max(0, deadline - time.monotonic()))):
            import psutil

            if time.monotonic() >= deadline:
                raise LimitReached("the time limit was reached")
            if psutil.Process(pid).memory_info().rss > self.memory_limit:
                raise LimitReached("the memory limit was reached")


@dataclass
class Budget:
    """Seconds that several calls of a worker share."""

    worker: Worker
    seconds: float

    def attempt(self, function: Callable[..., Result], *arguments: Any, share: float = 1.0) -> Result:
        """Call `function` in the worker, for at most `share` of the time left; else raise LimitReached."""
        started = time.monotonic()
        try:
            return self.worker.run(self.seconds * share, function, *arguments)
        finally:
            self.seconds -= time.monotonic() - started


def _serve(pipe: Connection) -> None:
    # Most objects here are short-lived lists without cycles, which the default threshold keeps scanning.
    gc.set_threshold(50_000)
    while True:
        try:
            seconds, function, arguments = pipe.recv()
        except EOFError:
            return
        # The kernel ends this process soon after its deadline even if the caller died without doing so.
        signal.setitimer(signal.ITIMER_VIRTUAL, min(2 * seconds + 5, 1e8))
        try:
            pipe.send((function(*arguments), None))
        except MemoryError:
            pipe.send((None, LimitReached("the memory limit was reached")))
        except Exception as error:
            pipe.send((None, error))


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
