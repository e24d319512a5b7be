"""Run a stage as a command: `python -m census.stages.NAME`, with the arguments of its `run`."""

import faulthandler
import gc
import signal
import sys
import time
from collections.abc import Callable
from typing import TypeVar

import pyarrow as pa
import typer

from census.errors import CensusError

Items = TypeVar("Items", list, pa.Table)


def main(run: Callable[..., None]) -> None:
    """A job's log ends with its cost, and then the cause of any failure."""
    faulthandler.enable()
    # Python would put off Ctrl-C until a kernel returns.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The libraries' objects stay to the end, and scanning them for cycles is a tenth of compiling.
    gc.freeze()
    gc.set_threshold(50_000)
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(run)
    try:
        app()
    except MemoryError:
        sys.exit("The job ran out of memory.")
    except (CensusError, OSError) as error:
        sys.exit(f"The job failed: {error}")
    finally:
        print(f"{time.process_time():.1f} s of CPU", flush=True)
        gc.freeze()


def share(items: Items, shard: int, shards: int) -> Items:
    """Return one shard's run of consecutive items. A lookup then finds an id in one file."""
    return items[len(items) * shard // shards : len(items) * (shard + 1) // shards]
