"""Check that `completeness` describes the files that the census holds."""

from collections.abc import Iterator

from census.build.plan import Plan
from census.build.publish import completeness_rows
from census.store.reader import Census

USES = ("completeness",)


def problems(census: Census) -> Iterator[str]:
    parts = [part for part in census.manifest.parts if part.table != "completeness"]
    expected = completeness_rows(parts, Plan.from_config(census.manifest.config), census.directory)
    if census.select("FROM completeness ORDER BY nodes, table_name") != expected:
        yield "`completeness` does not describe the census's tables"
