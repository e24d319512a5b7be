"""A large model's sections run whole in the worker, where the limits on time and memory can stop them."""

import pickle
from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

from census.errors import LimitReached
from census.model.table import Model
from census.report.section import Findings, Section
from census.report.subject import Subject
from census.store.reader import Census
from census.worker import Result, Worker

# Up to this size, what a section does outside the worker takes about a second at most.
_SMALL_VARIABLES, _SMALL_CELLS = 130, 800


def is_large(model: Model) -> bool:
    return model.n > _SMALL_VARIABLES or len(model.cells) > _SMALL_CELLS


class _PutOff(LimitReached):
    """A step that may take any time was left for the second round."""


class _PuttingOff(Worker):
    def run(self, seconds: float, function: Callable[..., Result], *arguments: Any) -> Result:
        raise _PutOff("the time limit was reached")


class InPlace(Worker):
    """Within the worker, a costly step needs no further process."""

    def run(self, seconds: float, function: Callable[..., Result], *arguments: Any) -> Result:
        return function(*arguments)


def _packed(subject: Subject) -> bytes:
    """Return what the worker needs of a subject. Pickling a dense model anew takes longer than most sections do."""
    return pickle.dumps((subject.model, subject.census.directory, subject.timeout, subject.question, subject.thorough))


@lru_cache(maxsize=2)
def _unpacked(packed: bytes, worker: Callable[[], Worker]) -> Subject:
    """Return the worker's subject. It is cached, so that later sections find what earlier ones shared."""
    model, directory, timeout, question, thorough = pickle.loads(packed)
    subject = Subject(model, Census(directory), worker(), timeout, question, thorough)
    subject.stoppable = True
    return subject


def _compute(
    compute: Callable[..., Findings], keys: Collection[str], packed: bytes, worker: Callable[[], Worker]
) -> Findings:
    try:
        return compute(_unpacked(packed, worker), keys)
    except _PutOff as limit:
        return Findings({}, dict.fromkeys(keys, limit))


def findings_in_worker(section: Section, subject: Subject, keys: Collection[str]) -> Findings:
    """Run a section in the worker: first without its costly steps, so that a partial answer survives a limit."""
    arguments = section.compute, keys, subject.shared(_packed)
    first = subject.attempt(_compute, *arguments, _PuttingOff)
    if not (put_off := [key for key, limit in first.stopped.items() if isinstance(limit, _PutOff)]):
        return first
    try:
        return subject.attempt(_compute, *arguments, InPlace, share=section.share)
    except LimitReached as limit:
        return Findings(first.values, {**first.stopped, **dict.fromkeys(put_off, limit)})


def tried_harder(section: Section, subject: Subject, keys: Collection[str], found: Findings) -> Findings:
    """Repeat a section in the worker, where its limits on work grow with the timeout, unless it ran there."""
    try:
        return found if is_large(subject.model) else findings_in_worker(section, subject, keys)
    except LimitReached as limit:
        return Findings(found.values, dict.fromkeys(found.stopped, limit))
