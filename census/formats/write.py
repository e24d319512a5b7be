"""Write a model for another tool."""

from census.errors import InputError, excerpt
from census.formats.edges import beyond_diagram
from census.formats.read import format_name, function_of, require_mixed
from census.graph.mixed import NamedGraph
from census.model.table import Model

# Each format has a module and a function, and holds any model, a graph with latent nodes, or only a mixed graph.
_WRITERS = {
    "edges": ("edges.write", "graph"),
    "lavaan": ("lavaan_export.write", "model"),
    "dagitty": ("dagitty.write", "graph"),
    "dot": ("dot.write", "graph"),
    "semid": ("documents.write_semid", "mixed"),
    "macaulay2": ("macaulay2.write", "mixed"),
    "singular": ("singular.write", "mixed"),
    "tikz": ("tikz.write", "model"),
    "json": ("documents.write_json", "model"),
    "networkx": ("documents.write_networkx", "graph"),
    "svg": ("svg.svg", "model"),
}
FORMATS = tuple(_WRITERS)


def formats_for(model: Model) -> list[str]:
    """Return the formats that can hold the model."""
    held = {"model": True, "graph": not beyond_diagram(model), "mixed": model.without_free_means.mixed is not None}
    return [format for format, (_, holds) in _WRITERS.items() if held[holds]]


def omissions(model: Model, format: str) -> list[str]:
    """Return a note on each thing that leaves the covariances as they are, and that the format has no place for."""
    chosen, notes = format_name(format), []
    if model.definitions and chosen not in ("lavaan", "json"):
        notes.append(f"The format {chosen} leaves out the definitions (:=).")
    if model.has_means and chosen not in ("lavaan", "json"):
        notes.append(f"The format {chosen} leaves out the means.")
    if any(model.roles) and chosen not in ("dagitty", "dot", "networkx", "svg"):
        notes.append(f"The format {chosen} leaves out which variables are exposures, outcomes or adjusted.")
    return notes


def write_text(model: Model | NamedGraph, format: str) -> str:
    """Return the model in one of `FORMATS`, ending in a line break. A format that cannot hold it refuses."""
    model = model if isinstance(model, Model) else Model.from_graph(model)
    if (chosen := format_name(format)) not in _WRITERS:
        raise InputError(f"cannot write {excerpt(format)}; the formats are {', '.join(FORMATS)}")
    path, holds = _WRITERS[chosen]
    if holds == "graph" and (reason := beyond_diagram(model)):
        raise InputError(
            f"the format {chosen} holds only a graph, and this model has {reason}; "
            f"it can be written as {', '.join(formats_for(model))}"
        )
    return function_of(path)(require_mixed(model, f"the format {chosen}") if holds == "mixed" else model) + "\n"
