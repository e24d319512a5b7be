"""Read the graphs of networkx, and the files that it reads for us: GML and GraphML."""

import re
import warnings
from collections.abc import Callable
from typing import Any

from census.errors import InputError, excerpt
from census.formats.attributes import add_node, edge_arrow
from census.formats.builder import Builder, check_token_count
from census.model.table import Model


def read_graph(graph: Any, naming: tuple[str, ...] = ()) -> Model:
    """Return the model of a DiGraph or MultiDiGraph. The first attribute in `naming` that a node has is its name."""
    if not graph.is_directed():
        raise InputError("an undirected graph is outside the model; use a DiGraph or MultiDiGraph, or `directed 1`")
    builder, names = Builder(), {}
    for node, attributes in graph.nodes(data=True):
        names[node] = str(next((attributes[key] for key in naming if attributes.get(key) not in (None, "")), node))
        builder.declare(names[node])
        add_node(builder, names[node], dict(graph.graph.get("node_default", {})) | attributes)
    defaults = dict(graph.graph.get("edge_default", {}))
    for tail, head, *key, attributes in graph.edges(data=True, **{"keys": True} if graph.is_multigraph() else {}):
        attributes = defaults | {"key": key[0] if key else None} | attributes
        builder.edge(names[tail], edge_arrow(builder, attributes, names[tail], names[head]), names[head])
    return builder.build()


def _parsed(parser: Callable[[str], Any], text: str, language: str) -> Model:
    try:
        with warnings.catch_warnings(action="ignore"):
            return read_graph(parser(text), ("name", "label"))
    except InputError:
        raise
    except Exception as error:  # On bad input, the parsers raise errors of many types.
        raise InputError(f"networkx cannot read the input as {language}: {excerpt(str(error), 200)}") from error


def read_gml(text: str) -> Model:
    import networkx

    check_token_count(text, "GML")
    # An effect and confounding may join one pair of nodes, which networkx allows only in a multigraph.
    if not re.search(r"\bmultigraph\s", text):
        text = re.sub(r"\bgraph\s*+\[", r"\g<0> multigraph 1 ", text, count=1)
    return _parsed(lambda text: networkx.parse_gml(text, label=None), text, "GML")


def read_graphml(text: str) -> Model:
    import networkx

    if "<!ENTITY" in text or len(re.findall(r"<graph[\s>]", text)) > 1:
        raise InputError("GraphML is read only if it has one graph, with none nested in it, and no `<!ENTITY`")
    if found := re.search(r'<y:Arrows\b[^<>]*?(?:source="(?!none)|target="none)[^<>]*+>', text):
        raise InputError(f"networkx drops yEd's {excerpt(found[0])}; give each edge an attribute `type`, or save GML")
    return _parsed(lambda text: networkx.parse_graphml(text.strip()), text, "GraphML")
