"""Build the result of a lookup, from an explicit list of sections."""

import time
from collections.abc import Collection, Iterable
from functools import cache
from math import inf
from typing import Any, NotRequired, cast

from census.errors import InputError, LimitReached
from census.formats.edges import GraphRecord, graph_record
from census.report.entries import QuantityKeys
from census.report.large_models import findings_in_worker, is_large, tried_harder
from census.report.section import Findings, Section
from census.report.sections import (
    constraints,
    criteria,
    determinants,
    effects,
    equations,
    equivalents,
    extent,
    general,
    geometry,
    ideal,
    identification,
    latent_graph,
    likelihood,
    parameters,
    repairs,
)
from census.report.subject import DEFAULT_TIMEOUT, ON_WORK, Subject

# Where time is short, the first sections get it.
SECTIONS = (
    *identification.SECTIONS,
    *general.SECTIONS,
    *effects.SECTIONS,
    *parameters.SECTIONS,
    *repairs.SECTIONS,
    *equations.SECTIONS,
    *constraints.SECTIONS,
    *equivalents.SECTIONS,
    *identification.LATER_SECTIONS,
    *latent_graph.SECTIONS,
    *criteria.SECTIONS,
    *determinants.SECTIONS,
    *ideal.SECTIONS,
    *extent.SECTIONS,
    *likelihood.SECTIONS,
    *geometry.SECTIONS,
)
KEYS = tuple(dict.fromkeys(key for section in SECTIONS for key in section.keys))

# Once the time is up, a small model still gets this many seconds of CPU time for what needs no worker.
_GRACE_SECONDS = 1.0


class Lookup(
    identification.IdentificationKeys,
    QuantityKeys,
    general.GeneralKeys,
    equations.EquationKeys,
    repairs.RepairKeys,
    constraints.ConstraintKeys,
    equivalents.EquivalentKeys,
    latent_graph.LatentGraphKeys,
    criteria.CriteriaKeys,
    determinants.DeterminantKeys,
    ideal.IdealKeys,
    extent.ExtentKeys,
    likelihood.LikelihoodKeys,
    geometry.GeometryKeys,
):
    """This is the JSON of `census lookup`, but with formulas as trees. `limits` explains each key of `undecided`."""

    graph: GraphRecord
    notes: NotRequired[list[str]]
    undecided: list[str]
    limits: NotRequired[dict[str, str]]


def listed_keys(only: str | Iterable[str] | None) -> tuple[str, ...] | None:
    """Return the keys that a user asked for, in a list or with commas between them. None stands for all."""
    if only is None:
        return None
    written = only.split(",") if isinstance(only, str) else only
    keys = tuple(dict.fromkeys(filter(None, (str(key).strip().lower() for key in written))))
    for key in keys:
        if key not in KEYS and key not in ("graph", "notes", "undecided"):
            raise InputError(f"there is no key {key[:80]!r}; the keys are {', '.join(KEYS)}")
    return keys


@cache
def _plan(wanted: tuple[str, ...]) -> list[tuple[Section, list[str]]]:
    """Return each section that gives some of these keys, or of those that they need, with its share of them."""
    needed, plan = set(wanted), []
    for section in reversed(SECTIONS):
        if keys := [key for key in section.keys if key in needed]:
            plan.append((section, keys))
            needed.update(section.needs)
    return plan[::-1]


def _computed(section: Section, subject: Subject, keys: list[str], may_start: bool) -> Findings:
    try:
        if section.instant or subject.row:
            return section.compute(subject, keys)
        if is_large(subject.model):
            return findings_in_worker(section, subject, keys)
        if not may_start:
            raise LimitReached("the time limit was reached")
        return section.compute(subject, keys)
    except LimitReached as limit:
        return Findings({}, dict.fromkeys(keys, limit))


def _findings(subject: Subject, wanted: tuple[str, ...]) -> Findings:
    deadline, last_start = time.monotonic() + subject.timeout, inf
    plan = [(section, keys) for section, keys in _plan(wanted) if section.covers(subject)]
    values: dict[str, Any] = {}
    stopped: dict[str, LimitReached] = {}
    for section, keys in plan:
        if lacking := [stopped[key] for key in section.needs if key in stopped]:
            stopped |= dict.fromkeys(keys, lacking[0])
            continue
        subject.budget.seconds, subject.keeps_time_back = deadline - time.monotonic(), section is not plan[-1][0]
        if subject.budget.seconds <= 0:
            last_start = min(last_start, time.thread_time() + _GRACE_SECONDS)
        found = _computed(section, subject, keys, time.thread_time() < last_start)
        if subject.timeout > DEFAULT_TIMEOUT and any(ON_WORK in str(limit) for limit in found.stopped.values()):
            found = tried_harder(section, subject, keys, found)
        values |= found.values
        stopped |= found.stopped
    return Findings(values, stopped)


def build_record(subject: Subject, only: Collection[str] | None = None) -> Lookup:
    """Return the result, or its keys `only`. `graph` and `undecided` are always there, and so are effects asked for."""
    asked = KEYS if only is None else (*only, *["effects"] * bool(subject.question.effects))
    wanted = tuple(key for key in KEYS if key in asked)
    values, stopped = _findings(subject, wanted)
    record: dict[str, Any] = {"graph": graph_record(subject.model)}
    if only is None or "notes" in only:
        record["notes"] = list(subject.model.notes)
    record |= {key: values.get(key) for key in wanted}
    limits = {key: str(stopped[key]) for key in wanted if key in stopped}
    return cast(Lookup, record | {"undecided": list(limits)} | ({"limits": limits} if limits else {}))
