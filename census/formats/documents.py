"""Read and write JSON: SEMID's matrices, networkx's node-link data, and the `graph` of a lookup."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from census.errors import InputError, excerpt
from census.formats.attributes import add_node, edge_arrow
from census.formats.builder import BOTH, FORWARD, Builder, check_node_count, refusal
from census.formats.edges import edge_triples, graph_record, is_numbered, node_flags
from census.graph.mixed import NamedGraph
from census.model.table import Model

Document = dict[str, Any]


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else f"a list of {len(value)}"
    return excerpt(value if isinstance(value, str) else json.dumps(value))


def _expect(value: Any, kind: type, where: str) -> Any:
    if not isinstance(value, kind):
        wanted = {"str": "a name", "list": "a list", "dict": "an object"}[kind.__name__]
        raise InputError(f"{where} should be {wanted}, and is {'missing' if value is None else _shown(value)}")
    return value


def _declare(names: Iterable[Any], where: str) -> Builder:
    builder = Builder()
    for position, name in enumerate(names):
        builder.declare(_expect(name, str, f"entry {position + 1} of {where}"))
    return builder


def _read_matrices(document: Document) -> Builder:
    size = len(_expect(document.get("L"), list, "`L`"))
    check_node_count(size)
    names = _expect(document.get("names", [str(row + 1) for row in range(size)]), list, "`names`")
    if len(names) != size:
        raise InputError(f"`names` has {len(names)} entries and `L` has {size} rows")
    builder = _declare(names, "`names`")
    for key, arrow in ("L", FORWARD), ("O", BOTH):
        rows = _expect(document.get(key), list, f"`{key}`")
        if len(rows) != size or any(len(_expect(row, list, f"a row of `{key}`")) != size for row in rows):
            raise InputError(f"`{key}` is not a square matrix with {size} rows")
        for tail, row in zip(names, rows, strict=True):
            for head, cell in zip(names, row, strict=True):
                if cell in ("0", "0.0", False):
                    continue
                if tail == head or cell not in ("1", "1.0", True):
                    rule = "the diagonal must be 0" if tail == head else "an entry is 0 or 1"
                    raise InputError(
                        f"`{key}` has {_shown(cell)} in row {excerpt(tail)}, column {excerpt(head)}; {rule}"
                    )
                builder.edge(tail, arrow, head)
    return builder


def _read_node_link(document: Document) -> Builder:
    if document.get("directed") is not True:
        raise InputError('node-link data without `"directed": true` is an undirected graph, which is outside the model')
    nodes = [_expect(node, dict, "each of `nodes`") for node in _expect(document["nodes"], list, "`nodes`")]
    builder = _declare((node.get("id") for node in nodes), "`nodes`: its `id`")
    if not (keys := [key for key in ("edges", "links") if key in document]):
        raise InputError("node-link data needs its edges under `edges` or `links`")
    names = {node["id"] for node in nodes}
    for node in nodes:
        add_node(builder, node["id"], node)
    for key in keys:
        for number, edge in enumerate(_expect(document[key], list, f"`{key}`"), 1):
            where = f"entry {number} of `{key}`"
            _expect(edge, dict, where)
            ends = [_expect(edge.pop(end, None), str, f"the `{end}` of {where}") for end in ("source", "target")]
            if unknown := [end for end in ends if end not in names]:
                raise InputError(f"{excerpt(unknown[0])} in {where} is not the `id` of a node")
            builder.edge(ends[0], edge_arrow(builder, edge, ends[0], ends[1]), ends[1])
    return builder


def _read_lists(document: Document) -> Builder:
    if unknown := document.keys() - {"nodes", "latent", "directed", "bidirected", "lavaan"}:
        raise InputError(f"the key {excerpt(min(unknown))} is none of `nodes`, `latent`, `directed` and `bidirected`")
    builder = _declare(_expect(document.get("nodes", []), list, "`nodes`"), "`nodes`")
    for name in _expect(document.get("latent", []), list, "`latent`"):
        builder.latent(_expect(name, str, "each of `latent`"))
    for key, arrow in ("directed", FORWARD), ("bidirected", BOTH):
        for number, edge in enumerate(_expect(document.get(key, []), list, f"`{key}`"), 1):
            where = f"entry {number} of `{key}`"
            if len(_expect(edge, list, where)) != 2:
                raise InputError(f"{where} is not a pair of names")
            builder.edge(
                _expect(edge[0], str, f"an end of {where}"), arrow, _expect(edge[1], str, f"an end of {where}")
            )
    return builder


def _read_record(document: Document) -> Model:
    builder = _read_lists(document)
    if "lavaan" not in document:
        return builder.build()
    from census.formats import lavaan

    def edges(record: Mapping[str, Any]) -> tuple[set, set]:
        return set(map(tuple, record.get("directed", ()))), set(map(frozenset, record.get("bidirected", ())))

    model = lavaan.read(_expect(document["lavaan"], str, "`lavaan`"))
    if edges(graph_record(model)) != edges(document):
        raise InputError("the edges differ from those of the model under `lavaan`; change both, or remove that key")
    return model


def _object(pairs: list[tuple[str, Any]]) -> Document:
    document: Document = {}
    for key, value in pairs:
        if document.setdefault(key, value) is not value:
            raise InputError(f"the key {excerpt(key)} occurs twice in one object")
    return document


def read(text: str) -> Model:
    try:
        # Numbers stay as they were written, since they may be names.
        document = json.loads(text, parse_int=str, parse_float=str, parse_constant=str, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        near = excerpt(text[error.pos : error.pos + 30]) if text[error.pos :].strip() else "the end"
        raise refusal(error.lineno, f"not JSON at {near}: {error.msg}") from error
    except RecursionError as error:
        raise InputError("the JSON is nested past the limit of its parser") from error
    _expect(document, dict, "the JSON")
    if "undecided" in document:  # This is a whole lookup.
        document = _expect(document.get("graph"), dict, "`graph`")
    if "L" in document or "O" in document:
        return _read_matrices(document).build()
    if isinstance(document.get("directed"), list) or "bidirected" in document:
        return _read_record(document)
    if "nodes" in document:
        return _read_node_link(document).build()
    raise InputError("the JSON has neither SEMID's `L` and `O` nor a graph's `nodes`")


def _dump(document: Mapping[str, Any]) -> str:
    """Return JSON with a line for each key, and for each row of a list of lists or objects."""

    def lines(value: Any) -> str:
        if isinstance(value, list) and value and not isinstance(value[0], str):
            return "[\n" + ",\n".join(f"    {json.dumps(row, ensure_ascii=False)}" for row in value) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    return "{\n" + ",\n".join(f'  "{key}": {lines(value)}' for key, value in document.items()) + "\n}"


def write_json(model: Model) -> str:
    """Free means and definitions do not change the graph, but a converted model must keep them."""
    record = graph_record(model)
    if "lavaan" not in record and (model.has_means or model.definitions):
        from census.formats import lavaan_export

        record["lavaan"] = lavaan_export.write(model)
    return _dump(record)


def write_semid(named: NamedGraph) -> str:
    def matrix(masks: tuple[int, ...]) -> list[list[int]]:
        return [[mask >> column & 1 for column in range(len(masks))] for mask in masks]

    names = {} if is_numbered(named) else {"names": list(named.names)}
    return _dump(names | {"L": matrix(named.graph.children), "O": matrix(named.graph.siblings)})


def write_networkx(model: Model) -> str:
    edges = [
        {"source": model.names[a], "target": model.names[b], "type": "bidirected" if arrow == BOTH else "directed"}
        for a, arrow, b in edge_triples(model)
    ]
    nodes = [{"id": name} | dict.fromkeys(node_flags(model, node), True) for node, name in enumerate(model.names)]
    return _dump({"directed": True, "multigraph": True, "graph": {}, "nodes": nodes, "edges": edges})
