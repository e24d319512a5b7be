"""A section of a lookup declares its keys and its needs, and hands back findings."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from census.errors import LimitReached
from census.report.subject import Subject


class Findings(NamedTuple):
    """A section found these `values`, by key. `stopped` has the limit that left a key null or incomplete."""

    values: Mapping[str, Any]
    stopped: Mapping[str, LimitReached] = {}


def is_mixed_graph(subject: Subject) -> bool:
    """Say whether the model's covariances are those of a mixed graph, for which the census answers."""
    return subject.mixed is not None


def is_beyond_mixed_graphs(subject: Subject) -> bool:
    return subject.mixed is None


def is_any_model(subject: Subject) -> bool:
    return True


class Section(NamedTuple):
    """A section gives some keys, for the models that it `covers`. A key that no section gives for a model is null.

    `compute` is a module's function of a subject and the keys wanted. It changes nothing, and imports heavy libraries
    only when it needs them. If it raises LimitReached, all its keys are undecided.
    """

    keys: tuple[str, ...]
    compute: Callable[[Subject, Collection[str]], Findings]
    covers: Callable[[Subject], bool] = is_mixed_graph
    # The section needs these keys of earlier ones. If a limit leaves one of them undecided, it is not tried.
    needs: tuple[str, ...] = ()
    # An instant section takes no time to speak of at any size. The others run in the worker if the model is large.
    instant: bool = False
    # Of the time left, the share that a large model's costly steps may take here.
    share: float = 0.5


def nothing(subject: Subject, keys: Collection[str]) -> Findings:
    """Give an empty list for each key."""
    return Findings({key: [] for key in keys})


def keys_of(result_type: type) -> tuple[str, ...]:
    """Return the keys of a TypedDict."""
    return tuple(result_type.__annotations__)
