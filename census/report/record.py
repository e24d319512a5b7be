"""A lookup's record: all that is known of one graph, as plain data for JSON, text and web pages."""

import importlib
import pkgutil
from collections.abc import Collection
from functools import cache
from typing import Any, Protocol

from census.errors import InputError
from census.formats.edges import graph_record
from census.report import sections
from census.report.subject import Subject

Record = dict[str, Any]


class Section(Protocol):
    """What each module of `report.sections` provides. It imports heavy libraries only when it needs them."""

    ORDER: int
    KEYS: tuple[str, ...]

    def compute(self, subject: Subject, keys: Collection[str]) -> Record:
        """The values of at least `keys`, which are among `KEYS`."""

    def describe(self, record: Record) -> list[str]:
        """Lines of the text report in the user's names, from a record that has all keys."""


@cache
def all_sections() -> list[Section]:
    modules: list[Any] = [
        importlib.import_module(f"{sections.__name__}.{found.name}")
        for found in pkgutil.iter_modules(sections.__path__)
    ]
    return sorted(modules, key=lambda section: section.ORDER)


def checked_keys(only: Collection[str] | None) -> list[str]:
    """The keys that sections must compute for `only`; all of them for None."""
    known = [key for section in all_sections() for key in section.KEYS]
    if unknown := [key for key in only or () if key not in [*known, "graph", "notes", "undecided"]]:
        raise InputError(f"there is no key {unknown[0][:80]!r}; the keys are {', '.join(known)}")
    return [key for key in known if only is None or key in only]


def build_record(subject: Subject, only: Collection[str] | None = None) -> Record:
    """The record, or its keys `only`. `graph` and `undecided` are always there."""
    wanted = checked_keys(only)
    subject.requested += tuple(only or ())
    record: Record = {"graph": graph_record(subject.named)}
    if only is None or "notes" in only:
        record["notes"] = list(subject.named.notes)
    for section in all_sections():
        if keys := [key for key in section.KEYS if key in wanted]:
            values = section.compute(subject, keys)
            record |= {key: values[key] for key in keys}
    return record | {"undecided": [key for key in wanted if key in subject.undecided]}
