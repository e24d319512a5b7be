"""Test conditions on every row of a relation, for the checks. Each mapping's keys say what is wrong with a row."""

from collections.abc import Iterator, Mapping

from census.graph.label import LARGEST_CLASSIFIED
from census.store.reader import Census

# These classes have a row in every table of classes. Those on 6 nodes have only a few.
SMALL_CLASSES = f"(FROM classes WHERE nodes <= {LARGEST_CLASSIFIED}) classes"


class Unchecked(str):
    """A check yields this for values that it could not recompute. It names their column as `table.column`."""


def first_faults(census: Census, source: str, faults: Mapping[str, str], key: str = "id") -> Iterator[str]:
    """Yield a message for each SQL condition that is true of some row of `source`, naming the first such row."""
    # No id is 0, and `min` would pass over a row without one.
    examples = ", ".join(f"min(coalesce({key}, 0)) FILTER ({condition})" for condition in faults.values())
    for fault, example in zip(faults, census.execute(f"SELECT {examples} FROM {source}").fetchall()[0], strict=True):
        if example is not None:
            yield f"{'graph' if key == 'id' else 'class'} {example} {fault}"


def broken_laws(census: Census, source: str, laws: Mapping[str, str], key: str = "class_id") -> Iterator[str]:
    """Yield a message for each SQL condition that some row of `source` does not meet. NULL does not meet one."""
    return first_faults(census, source, {fault: f"({law}) IS NOT TRUE" for fault, law in laws.items()}, key)
