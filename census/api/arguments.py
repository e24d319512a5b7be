"""The functions of the interface read their arguments here, and share one census and one worker in each thread."""

import json
import os
import threading
from collections.abc import Iterable
from numbers import Integral
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from census.errors import InputError
from census.formats.options import DEFAULTS, ReadOptions
from census.formats.read import model_from_file, model_from_networkx, model_from_text, read_model, require_mixed
from census.graph.mixed import NamedGraph
from census.model.table import Model
from census.store.reader import Census, census_directory
from census.worker import Worker

if TYPE_CHECKING:
    import networkx


GraphLike: TypeAlias = "str | int | os.PathLike[str] | dict | networkx.DiGraph | HasModel | Model | NamedGraph"
Directory: TypeAlias = str | os.PathLike[str] | None
Node: TypeAlias = str | int
Nodes: TypeAlias = Node | Iterable[Node]


class Frame(Protocol):
    """A frame gives its columns by name, as a dict or a data frame of pandas, Polars or Arrow does."""

    def __getitem__(self, name: str, /) -> Any: ...


class HasModel:
    """Such a result can be passed in place of the model that it is about."""

    _model: Model


def model_of(graph: GraphLike, reading: ReadOptions = DEFAULTS) -> Model:
    if reading.groups is not None and not (isinstance(reading.groups, Integral) and reading.groups > 0):
        raise InputError(f"`groups` is the number of groups, from 1, and not {reading.groups!r}")
    if isinstance(graph, NamedGraph):
        graph = Model.from_graph(graph)
    if isinstance(graph, Model | HasModel):
        model = graph if isinstance(graph, Model) else graph._model
        if reading not in (DEFAULTS, ReadOptions(groups=model.groups)):
            raise InputError("a report's model is already read; for other options or groups, give its text or file")
        return model
    if isinstance(graph, dict):
        return model_from_text(json.dumps(graph, default=str), reading._replace(format="json"))
    if isinstance(graph, os.PathLike):
        return model_from_file(graph, reading)
    if isinstance(graph, str):
        return read_model(graph, reading)
    if isinstance(graph, Integral) and not isinstance(graph, bool):
        return model_from_text(str(graph), reading)
    if hasattr(graph, "is_directed"):
        return model_from_networkx(graph, reading)
    raise InputError(
        f"a graph is text, an id, a path, a report, a dict or a networkx graph, not {type(graph).__name__}"
    )


def named_graph(graph: GraphLike, user: str = "this function") -> NamedGraph:
    return require_mixed(model_of(graph), user)


def node_names(nodes: Nodes) -> list[str]:
    return [str(node) for node in nodes] if isinstance(nodes, Iterable) and not isinstance(nodes, str) else [str(nodes)]


def effect_list(effects: str | Iterable[str | tuple[Node, Node]] | None) -> list[str | list[str]]:
    """Return a list of the effects, each as its text or as the names of its cause and outcome."""
    given = [effects] if isinstance(effects, str) else effects or ()
    return [each if isinstance(each, str) else node_names(each) for each in given]


class _Resources(threading.local):
    """Each thread has its own worker, and keeps the census that it last used."""

    def __init__(self) -> None:
        self.worker = Worker()
        self._opened: Census | None = None

    def census(self, data: Directory) -> Census:
        if not self._opened or self._opened.directory != census_directory(data) or self._opened.is_outdated():
            self._opened = Census(data)
        return self._opened


resources = _Resources()
