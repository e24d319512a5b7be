"""Claim and lock the folder of a build, and clear away what a fault left in it."""

import sys
from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from census.build.estimate import estimate, require_space
from census.build.plan import Plan
from census.errors import CensusError, InputError
from census.store.files import file_hash
from census.store.manifest import MANIFEST, VIEWS, UnknownFormat, read_manifest, read_receipt

MARKER = ".sem-census"
PUBLISHED_FLAG = "shards/published"
_OUR_NAMES = (MANIFEST, VIEWS, "tables", "shards", "logs")


def claim(directory: Path) -> BaseFileLock:
    """Lock a folder until this process ends, however it ends. Other files in it are left alone."""
    if directory.exists() and not directory.is_dir():
        raise InputError(f"{directory} is a file, not a folder")
    taken = [name for name in _OUR_NAMES if (directory / name).exists() or (directory / name).is_symlink()]
    if taken and not (directory / MARKER).is_dir():
        raise InputError(
            f"{directory} holds `{taken[0]}`, which no build made and this one would write to; choose another folder"
        )
    (directory / MARKER).mkdir(parents=True, exist_ok=True)
    lock = FileLock(directory / MARKER / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise CensusError(f"another build is running in {directory}") from error
    return lock


def _refuse_unknown_format(directory: Path) -> None:
    try:
        read_manifest(directory)
    except UnknownFormat:
        raise
    except CensusError:
        pass  # A missing or damaged manifest is what a build replaces.


def _is_intact(shard: Path) -> bool:
    try:
        return read_receipt(shard).sha256 == file_hash(shard)
    except (FileNotFoundError, ValueError, TypeError):
        return False


def clear_damage(directory: Path) -> list[Path]:
    """Remove the shards that do not match their receipts, so that the workflow makes them again; return them.

    Publication is made due as well, which replaces any damaged file of the census from its shard.
    """
    damaged = [shard for shard in sorted(directory.glob("shards/*/[1-9]-*.parquet")) if not _is_intact(shard)]
    partial = [*directory.glob("shards/*/.*.partial"), *directory.glob("tables/*/.*.partial")]
    for path in [*damaged, *partial, directory / PUBLISHED_FLAG]:
        path.unlink(missing_ok=True)
    return damaged


@cache
def prepare(plan: Plan, directory: Path) -> BaseFileLock:
    """Do all that comes before a build's first job. It happens once, and the cache keeps the lock alive."""
    lock = claim(directory)
    _refuse_unknown_format(directory)
    if needed := estimate(plan):
        print(f"This build has {needed}.", file=sys.stderr)
        require_space(needed, directory)
    for shard in clear_damage(directory):
        print(f"{shard} was damaged, and will be computed again.", file=sys.stderr)
    return lock
