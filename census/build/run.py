"""`census build`: the workflow, with a lock that a kill cannot leave behind, repairs, and a verdict."""

from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path

from census.build.comparison import compare_with_release
from census.build.folder import PUBLISHED_FLAG, prepare
from census.build.plan import Plan
from census.errors import CensusError, InputError
from census.resources import RELEASE, WORKFLOW
from census.store.manifest import read_manifest


def build(plan: Plan, directory: Path, cores: int | None, snakemake_arguments: Sequence[str] = ()) -> list[str]:
    """Build or resume a census, and return lines that compare it with the release."""
    from snakemake.cli import args_to_api, parse_args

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
    # Snakemake runs in this process, so that the lock ends exactly when it does.
    arguments += ["--nolock", "--rerun-incomplete", "--show-failed-logs", *snakemake_arguments]
    parser, options = parse_args(arguments)
    # Under a rate limit, Snakemake 9.27 wakes once a second for each job that has ever finished, which soon takes a
    # whole core. No argument turns its default limit off.
    if (options.max_jobs_per_timespan.max_jobs, options.max_jobs_per_timespan.timespan) == (100, 1):
        options.max_jobs_per_timespan = None
    with chdir(Path.cwd()):
        if not args_to_api(options, parser):
            raise CensusError(
                f"the build failed; the logs are in {directory / 'logs'}, and the same command resumes it"
            )
    if not (directory / PUBLISHED_FLAG).exists():
        return []
    lines = compare_with_release(read_manifest(directory), read_manifest(RELEASE))
    return [f"The census is in {directory}.", *lines]
