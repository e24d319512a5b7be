"""Costly computations run in a second process, which is killed when they pass their limit on time or memory.

Singular cannot be interrupted safely, and starting it takes a second, so one process serves many calls.
loky starts it, since multiprocessing would rerun the caller's script or fork its threads. loky's executor is not
used: it cannot stop one call, and its named semaphores outlive a caller that is killed.
"""

import faulthandler
import gc
import os
import signal
import sys
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from census.errors import LimitReached
from census.libraries import MissingLibrary

Result = TypeVar("Result")

MEMORY_LIMIT = 2 << 30
_POLL_SECONDS = 0.05
_SET_PARENT_DEATH_SIGNAL = 1


class _Process:
    def __init__(self, niceness: int) -> None:
        import psutil
        from loky.backend import get_context

        context = get_context("loky")
        self.owner = os.getpid()
        self.pipe, theirs = context.Pipe()
        # Otherwise the new interpreters would import a user's `random.py` from the working directory.
        unsafe = "PYTHONSAFEPATH" not in os.environ
        os.environ.setdefault("PYTHONSAFEPATH", "1")
        try:
            process = context.Process(target=_serve, args=(theirs, self.owner, niceness))
            # `start` refuses inside a pool's process, and lists ours where a forked child would end it on exit.
            self.handle = process._Popen(process)
        finally:
            theirs.close()
            if unsafe:
                os.environ.pop("PYTHONSAFEPATH", None)
        self.control = psutil.Process(self.handle.pid)

    def is_usable(self) -> bool:
        """Say whether the process is alive and ours. A forked child would read answers that are meant for others."""
        return self.owner == os.getpid() and self.handle.poll() is None

    def kill(self) -> None:
        """Kill the process, and those that its job has started."""
        import psutil

        if self.is_usable():
            with suppress(psutil.Error):
                for member in [self.control, *self.control.children(recursive=True)]:
                    member.kill()

    def end(self) -> None:
        self.kill()
        if self.owner == os.getpid():
            self.handle.wait()
        self.pipe.close()


class Worker:
    """A worker starts at its first call, and again once it was killed. A second thread may only `interrupt` it."""

    def __init__(self, memory_limit: int = MEMORY_LIMIT, niceness: int = 0) -> None:
        self.memory_limit, self._niceness = memory_limit, niceness
        self._process: _Process | None = None
        self._end: Callable[[], object] = lambda: None

    def run(self, seconds: float, function: Callable[..., Result], *arguments: Any) -> Result:
        """Call a module-level function on arguments that pickle, or raise LimitReached."""
        if seconds <= 0:
            raise LimitReached("the time limit was reached")
        deadline = time.monotonic() + seconds
        if not (self._process and self._process.is_usable()):
            self.close()
            self._process = _Process(self._niceness)
            self._end = weakref.finalize(self, self._process.end)
        process = self._process
        try:
            process.pipe.send((seconds, function, arguments))
            while not process.pipe.poll(min(_POLL_SECONDS, max(0, deadline - time.monotonic()))):
                if time.monotonic() >= deadline:
                    raise LimitReached("the time limit was reached")
                if process.control.memory_info().rss > self.memory_limit:
                    raise LimitReached("the memory limit was reached")
            result, error = process.pipe.recv()
        except (EOFError, OSError) as failure:
            self.close()
            raise LimitReached(f"the computation ended with status {process.handle.returncode}") from failure
        except BaseException:
            self.close()
            raise
        if error:
            raise error
        return result

    def close(self) -> None:
        self._end()

    def interrupt(self) -> None:
        """Make the call that is running raise LimitReached."""
        if process := self._process:
            process.kill()


@dataclass
class Budget:
    """A budget holds the seconds that several calls of a worker share. `missing` names a library that one lacked."""

    worker: Worker
    seconds: float
    missing: str | None = None

    def attempt(self, function: Callable[..., Result], *arguments: Any, share: float = 1.0) -> Result:
        """Call `function` in the worker, for at most `share` of the time left; else raise LimitReached."""
        started = time.monotonic()
        try:
            return self.worker.run(self.seconds * share, function, *arguments)
        except MissingLibrary as error:
            self.missing = str(error)
            raise LimitReached(self.missing) from error
        finally:
            self.seconds -= time.monotonic() - started


def _detach(owner: int, niceness: int) -> None:
    """Leave the terminal's Ctrl+C and output to the owner, and end when the owner does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    if sys.platform != "win32":
        # Singular brings its own handler for Ctrl+C, which a process group of our own keeps away from it.
        os.setpgid(0, 0)
        os.nice(niceness)
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
        if os.getppid() != owner:
            sys.exit()


def _serve(pipe: Any, owner: int, niceness: int) -> None:
    _detach(owner, niceness)
    # Most objects here are short-lived lists without cycles, which the default threshold keeps scanning.
    gc.set_threshold(50_000)
    with suppress(EOFError, ConnectionError):
        while True:
            seconds, function, arguments = pipe.recv()
            # Only Linux tells a process that its owner has died. Elsewhere this timer ends an orphan, even in Singular.
            faulthandler.dump_traceback_later(min(seconds + 1, 1e6), exit=True, file=1)
            try:
                pipe.send((function(*arguments), None))
            except MemoryError:
                pipe.send((None, LimitReached("the memory limit was reached")))
            except Exception as error:
                pipe.send((None, error))
            faulthandler.cancel_dump_traceback_later()
