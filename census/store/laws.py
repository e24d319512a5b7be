"""Conditions on every row of a relation, for the checks. Each mapping's keys say what is wrong with a row."""

from collections.abc import Iterator, Mapping

from census.store.reader import Census


def first_faults(census: Census, source: str, faults: Mapping[str, str], key: str = "id") -> Iterator[str]:
    """For each SQL condition that is true of some row of `source`, a message that names the first. One scan."""
    # No id is 0, and `min` would pass over a row without one.
    examples = ", ".join(f"min(coalesce({key}, 0)) FILTER ({condition})" for condition in faults.values())
    for fault, example in zip(faults, census.execute(f"SELECT {examples} FROM {source}").fetchall()[0], strict=True):
        if example is not None:
            yield f"{'graph' if key == 'id' else 'class'} {example} {fault}"


def broken_laws(census: Census, source: str, laws: Mapping[str, str], key: str = "class_id") -> Iterator[str]:
    """The same for conditions that must be true of every row, so that NULL breaks them too."""
    return first_faults(census, source, {fault: f"({law}) IS NOT TRUE" for fault, law in laws.items()}, key)
