"""The subject of a lookup is its model, with that model's place in the census and the limits on the search."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from census.errors import LimitReached
from census.graph.canonical import Canonical, canonical
from census.graph.label import LARGEST_CLASSIFIED, LARGEST_WITH_ID
from census.graph.mixed import MixedGraph, NamedGraph, inverse_permutation
from census.model.table import Model
from census.report.question import Question
from census.store.reader import Census, Row
from census.store.tables.graphs import permutation_images
from census.worker import Budget, Result, Worker

DEFAULT_TIMEOUT = 20.0
# The usual limits on work add up to about this many seconds, so a shorter timeout lowers them.
_SECONDS_OF_WORK = 5
# The message of a limit that grows with the timeout has these words.
ON_WORK = "on work"
NOT_QUICK = "a quick report leaves out what takes seconds"


class Subject:
    """The sections of a lookup share one subject. If it is `thorough`, they also try what takes seconds."""

    def __init__(
        self,
        model: Model | NamedGraph,
        census: Census,
        worker: Worker,
        timeout: float = DEFAULT_TIMEOUT,
        question: Question | None = None,
        thorough: bool = False,
    ) -> None:
        self.model = model if isinstance(model, Model) else Model.from_graph(model)
        # This is the mixed graph that has the model's covariances, if there is one.
        self.mixed = self.model.without_free_means.mixed if isinstance(model, Model) else model
        self.census, self.timeout, self.thorough = census, timeout, thorough
        self.question = question or Question()
        self.budget = Budget(worker, timeout)
        # Each section but the last leaves some of the time to those after it.
        self.keeps_time_back = True
        # This is true in the worker, where the limits on time and memory can stop a whole section.
        self.stoppable = False
        self._shared: dict[Callable[..., Any], Any] = {}

    @property
    def named(self) -> NamedGraph:
        assert self.mixed, "only a section that covers mixed graphs may ask for one"
        return self.mixed

    @property
    def graph(self) -> MixedGraph:
        return self.named.graph

    @cached_property
    def canonical(self) -> Canonical | None:
        """Return the graph's id and its relabelling into the census, at sizes that have ids."""
        return canonical(self.graph) if self.mixed and self.graph.n <= LARGEST_WITH_ID else None

    def graph_row(self, table: str) -> Row | None:
        """Return the graph's row in a table keyed by graph id, if any. Its labels are those of `canonical`."""
        return self.census.row(table, self.canonical.id) if self.canonical else None

    @cached_property
    def row(self) -> Row | None:
        """Return the graph's row of `graphs`, if this census has it."""
        return self.graph_row("graphs")

    @property
    def class_id(self) -> int | None:
        """Return the graph's class at the sizes that have all its tables. `placement` finds it on 6 nodes too."""
        return self.row["class_id"] if self.row and self.graph.n <= LARGEST_CLASSIFIED else None

    def class_row(self, table: str) -> Row | None:
        """Return the row of the graph's class in a table keyed by class id, if any. Its labels are the class's."""
        return self.census.row(table, self.class_id) if self.class_id else None

    @cached_property
    def from_class(self) -> tuple[int, ...]:
        """Return the user's node for each node of the class. The graph must have a `class_id`."""
        assert self.row and self.canonical
        labels = permutation_images(self.row["class_permutation"])
        return inverse_permutation([labels[image] for image in self.canonical.images])

    @property
    def effort(self) -> float:
        """Return the factor that scales the limits on work. It exceeds 1 only in the worker, which can be stopped.

        So a section that such a limit stopped is tried again in the worker, if the timeout is a long one.
        """
        if self.stoppable and self.timeout > DEFAULT_TIMEOUT:
            return min(self.timeout / DEFAULT_TIMEOUT, 1000)
        return min(max(self.timeout / _SECONDS_OF_WORK, 0.2), 1)

    def attempt(self, function: Callable[..., Result], *arguments: Any, share: float = 1, here: bool = False) -> Result:
        """Call `function` in the worker, for at most `share` of the time left; else raise LimitReached.

        A call that is sure to be quick is made `here`, in this process, and so does not wait for the worker to start.
        """
        if here:
            return function(*arguments)
        return self.budget.attempt(function, *arguments, share=share if self.keeps_time_back else 1.0)

    def quick_first(self, function: Callable[..., Result], *arguments: Any, share: float, here: bool = True) -> Result:
        """Try `function` with `quick=True` in this process, if `here`. If that hits its limit, `attempt` it in full."""
        if here:
            with suppress(LimitReached):
                return function(*arguments, quick=True)
        return self.attempt(function, *arguments, share=share)

    def induced(self, nodes: Sequence[int]) -> "Subject":
        """Return the subgraph on these nodes, under the same limits."""
        named = NamedGraph.numbered(self.graph.induced(nodes))
        part = Subject(named, self.census, self.budget.worker, self.timeout, thorough=self.thorough)
        part.budget, part.keeps_time_back = self.budget, self.keeps_time_back
        return part

    def require_thorough(self) -> None:
        """Raise LimitReached in a quick lookup. Call it before work that is sure to take a second or more."""
        if not self.thorough:
            raise LimitReached(NOT_QUICK)

    def shared(self, function: Callable[["Subject"], Result]) -> Result:
        """Return `function(self)`, or raise the limit that stopped it. It is tried once, however many sections ask."""
        if function not in self._shared:
            try:
                self._shared[function] = function(self)
            except LimitReached as limit:
                self._shared[function] = limit
        if isinstance(found := self._shared[function], LimitReached):
            raise found
        return found

    def known(self, function: Callable[["Subject"], Result]) -> Result | None:
        """Return the `shared` value of `function`, or None if a limit stopped it."""
        with suppress(LimitReached):
            return self.shared(function)
        return None
