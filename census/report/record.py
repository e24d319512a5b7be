"""A lookup's record: all that is known of one graph, as plain data for JSON, text and web pages."""

import importlib
import pkgutil
from collections.abc import Collection, Iterable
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


@cache
def _section_keys() -> tuple[str, ...]:
    return tuple(key for section in all_sections() for key in section.KEYS)


def _check_keys(only: Iterable[str]) -> None:
    for key in only:
        if key not in _section_keys() and key not in ("graph", "notes", "undecided"):
            raise InputError(f"there is no key {key[:80]!r}; the keys are {', '.join(_section_keys())}")


def listed_keys(only: str | Iterable[str] | None) -> tuple[str, ...] | None:
    """The keys that a user asked for, in a list or with commas between them. None stands for all."""
    if only is None:
        return None
    written = only.split(",") if isinstance(only, str) else only
    keys = tuple(dict.fromkeys(key.strip().lower() for key in written if key.strip()))
    _check_keys(keys)
    return keys


def build_record(subject: Subject, only: Collection[str] | None = None) -> Record:
    """The record, or its keys `only`. `graph` and `undecided` are always there, and so are effects asked for."""
    _check_keys(only or ())
    if only is not None and subject.effects:
        only = (*only, "effects")
    wanted = [key for key in _section_keys() if only is None or key in only]
    subject.requested += tuple(only or ())
    record: Record = {"graph": graph_record(subject.named)}
    if only is None or "notes" in only:
        record["notes"] = list(subject.named.notes)
    for section in all_sections():
        if keys := [key for key in section.KEYS if key in wanted]:
            values = section.compute(subject, keys)
            record |= {key: values[key] for key in keys}
    return record | {"undecided": [key for key in wanted if key in subject.undecided]}
