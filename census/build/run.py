"""Run the workflow for `census build`, with a lock that a kill cannot leave behind, repairs, and a verdict."""

import errno
import logging
import os
import shlex
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import chdir, closing, contextmanager, redirect_stderr, suppress
from io import StringIO
from pathlib import Path
from threading import Event

from rich.console import Console
from snakemake.cli import args_to_api, parse_args

from census.build.comparison import compare_with_release
from census.build.folder import PUBLISHED_FLAG, prepare
from census.build.plan import Plan
from census.build.progress import Display
from census.errors import CensusError, InputError
from census.resources import RELEASE, WORKFLOW
from census.store.manifest import MANIFEST, read_manifest

_RESUMES = "the same command resumes it"
_SHOWN_LINES = 20


@contextmanager
def _noting_interrupts() -> Iterator[Event]:
    """Snakemake reports Ctrl-C as it does a failure, so the signal is noted on its way there."""
    interrupted, previous = Event(), signal.getsignal(signal.SIGINT)

    def note(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, note if callable(previous) else previous)
    try:
        with suppress(KeyboardInterrupt):
            yield interrupted
    finally:
        signal.signal(signal.SIGINT, previous)


def _failure(errors: list[logging.LogRecord], said: str, directory: Path) -> str:
    """Return one message for a failed build, from Snakemake's errors and all that it said."""
    logs = [directory / path for error in errors for path in getattr(error, "log", ())]
    texts = {path: path.read_text(errors="replace") for path in logs if path.is_file()}
    for cause in map(os.strerror, (errno.ENOSPC, errno.EDQUOT)):
        if any(cause in text for text in (said, *texts.values())):
            return f"the build stopped as a disk is full ({cause}); make room, and {_RESUMES}"
    for path, text in texts.items():
        return "\n".join([f"a job of the build failed; {_RESUMES}. {path} ends:", *text.splitlines()[-_SHOWN_LINES:]])
    reason = errors[0].getMessage().strip() if errors else said.strip()
    return f"the build stopped; {_RESUMES}. Snakemake says:\n{reason}"


def _run_workflow(arguments: list[str], directory: Path) -> None:
    """Snakemake runs in this process, so that the lock ends exactly when it does."""
    parser, options = parse_args(arguments)
    # Under a rate limit, Snakemake 9.27 wakes once a second for each job that has ever finished, which soon takes a
    # whole core. No argument turns its default limit off.
    if (options.max_jobs_per_timespan.max_jobs, options.max_jobs_per_timespan.timespan) == (100, 1):
        options.max_jobs_per_timespan = None
    ready = f"`graphs` and `classes` can now be queried with --data {shlex.quote(str(directory))}"
    notes = {} if (directory / MANIFEST).exists() else {"publish_graphs": ready}
    said, succeeded = StringIO(), False
    with (
        _noting_interrupts() as interrupted,
        closing(Display(Console(file=sys.stderr), notes)) as display,
        chdir(Path.cwd()),
        redirect_stderr(sys.stderr if options.verbose else said),
    ):
        # Snakemake clears the handlers of its own logger, which is a child of this one.
        logging.getLogger("snakemake").addHandler(display)
        succeeded = args_to_api(options, parser)
    if interrupted.is_set():
        raise CensusError(f"the build was interrupted; {_RESUMES}")
    if not succeeded:
        raise CensusError(_failure(display.errors, said.getvalue(), directory))
    if not display.forecast:
        # No job ran, as with `--lint`, so Snakemake's own words are the answer.
        sys.stderr.write(said.getvalue())


def build(plan: Plan, directory: Path, cores: int | None, snakemake_arguments: Sequence[str] = ()) -> list[str]:
    """Build or resume a census, and return lines that compare it with the release."""
    if any(argument.startswith(("--config", "-C", "--directory", "-d")) for argument in snakemake_arguments):
        raise InputError("set the configuration and the folder with the options of `census build`, before the `--`")
    directory = directory.resolve()
    prepare(plan, directory)
    arguments = ["--snakefile", str(WORKFLOW / "Snakefile"), "--directory", str(directory)]
    # Snakemake's `all` counts only the cores that this process may use, as in a container or a cluster job.
    arguments += ["--cores", str(cores or "all")]
    arguments += ["--config", *(f"{key}={value}" for key, value in plan.config().items())]
    # The default scheduler solves an integer program over all ready jobs whenever one ends.
    arguments += ["--scheduler", "greedy", "--scheduler-subsample", "500"]
    _run_workflow([*arguments, "--nolock", "--rerun-incomplete", *snakemake_arguments], directory)
    if not (directory / PUBLISHED_FLAG).exists():
        return []
    lines = compare_with_release(read_manifest(directory), read_manifest(RELEASE))
    return [f"The census is in {directory}.", *lines]
