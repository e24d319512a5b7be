"""What a benchmark reports, and its clocks."""

import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

CENSUS = [sys.executable, "-m", "census"]
# Importing the bundled Singular sets a variable that would point the system's one at the wrong libraries.
SINGULAR = ["env", "-u", "SINGULAR_BIN_DIR", "Singular", "-q"]
BARE_DUCKDB = [sys.executable, "-c", "import duckdb, typer; duckdb.sql('SELECT 1').fetchall()"]


@dataclass(frozen=True)
class Figure:
    """One measurement, beside that of a peer or baseline on the same input if there is one."""

    task: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    unit: str = "s"
    note: str = ""


def cpu_seconds(action: Callable[[], Any]) -> float:
    """The CPU time of one call, with that of the child processes that it waits for."""

    def used() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = used()
    action()
    return used() - start


def process_seconds(command: Sequence[Any], repeats: int = 5, **options: Any) -> float:
    """The median wall time of a whole process, which must succeed."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True, **options)
        times.append(time.perf_counter() - start)
    return statistics.median(times)
