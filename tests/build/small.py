"""A census small enough to build many times."""

from contextlib import suppress

from census.store.manifest import read_manifest

SMALL = ("build", "--nodes", "3", "--core")


def contents(directory):
    return {(part.table, part.name): part.content for part in read_manifest(directory).parts}


def shard_times(directory):
    times = {}
    for path in directory.glob("shards/*/*.parquet"):
        with suppress(FileNotFoundError):  # a running build removes the output of a job that it restarts
            times[path.relative_to(directory)] = path.stat().st_mtime_ns
    return times
