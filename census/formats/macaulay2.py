"""Read and write a `mixedGraph` of Macaulay2's package GraphicalModels.

Nothing is executed. The file is parsed into statements and brackets, and only lists, names and the constructors
of graphs are given a value. Any other expression is refused if, and only if, the mixed graph depends on it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from lark import Tree

from census.errors import InputError, excerpt
from census.formats.builder import BOTH, FORWARD, Builder, mark_refusal, refusal
from census.formats.edges import is_numbered, quote, unquoted
from census.formats.grammar import Syntax, parse
from census.graph.mixed import Edge, NamedGraph
from census.model.table import Model

_GRAMMAR = r"""
start: statement (_END statement)*
statement: (_item | COMMA)*
_item: WORD | STRING | OPERATOR | list | sequence | array
list: "{" part (COMMA part)* "}"
sequence: "(" part (COMMA part)* ")"
array: "[" part (COMMA part)* "]"
part: (_item | _END)*

WORD: /[\w']++/
STRING.1: /"([^"\\]|\\.)*+"|\/\/\/.*?\/\/\//s
OPERATOR: /(:?=(?![=>])|((?!--|-\*)[-+*\/\\^|&<>=!~@#%?:.$])++)\s*+/
COMMA: ","
_END: /[;\n][\s;]*+/
COMMENT.1: /--[^\n]*+|-\*.*?\*-/s
%ignore COMMENT
%ignore /[^\S\n]++/
"""
_ARROWS = {"digraph": FORWARD, "bigraph": BOTH, "graph": None}


@dataclass(frozen=True)
class _Call:
    """This is a constructor of a graph with its arguments, or an option with its value."""

    name: str
    arguments: list[Any]
    line: int


def _parts(tree: Syntax) -> list[list[Syntax]]:
    return [part.children for part in tree.children[::2] if part.children]


def _runs(items: list[Syntax]) -> Iterator[list[Syntax]]:
    """Yield the items of a statement, and those of each part of each bracket within it."""
    yield items
    for item in items:
        if isinstance(item, Tree):
            for part in _parts(item):
                yield from _runs(part)


def _unread(items: list[Syntax], line: int) -> InputError:
    shown = " ".join("(...)" if isinstance(item, Tree) else item.strip() for item in items[:20])
    return refusal(line, f"{excerpt(shown)} would have to be computed; write the graph's lists out")


def _value(items: list[Syntax], variables: dict[str, Any], line: int) -> Any:
    """Return a name, a list, a `_Call`, or the refusal to raise if the value is used."""
    first, rest = items[0], items[1:]
    if isinstance(first, Tree):
        if rest or first.data == "array":
            return _unread(items, line)
        values = [_value(part, variables, line) for part in _parts(first)]
        return values if first.data == "list" else values[0] if len(values) == 1 else tuple(values)
    line = first.line
    if not rest and first.type == "STRING":
        return first[3:-3] if first.startswith("///") else unquoted(first)
    if not rest and first.type == "WORD":
        return variables.get(first, str(first))
    if first == "symbol" and len(rest) == 1 and not isinstance(rest[0], Tree):
        return str(rest[0])
    if len(rest) == 2 and not isinstance(rest[0], Tree) and rest[0].type == "OPERATOR":
        sign, last = rest[0].strip(), _value(rest[1:], variables, line)
        if sign == "=>":
            return _Call(first, [last], line)
        ends = [_value([first], variables, line), last]
        if sign == ".." and all(isinstance(end, str) and re.fullmatch("[0-9]{1,3}", end) for end in ends):
            return tuple(map(str, range(int(ends[0]), int(ends[1]) + 1)))
    if first in (*_ARROWS, "mixedGraph", "toList") and 1 <= len(rest) <= 3:
        argument = _value(rest, variables, line)
        arguments = list(argument) if isinstance(argument, tuple) else [argument]
        return arguments if first == "toList" and isinstance(argument, tuple) else _Call(first, arguments, line)
    return _unread(items, line)


def _expect(value: Any, kind: type, wanted: str, line: int | None) -> Any:
    if isinstance(value, InputError):
        raise value
    if not isinstance(value, kind):
        found = value.name if isinstance(value, _Call) else value if isinstance(value, str) else "{...}"
        raise refusal(line, f"{excerpt(found)} stands where {wanted} belongs")
    return value


def _vertices(builder: Builder, value: Any) -> list[str]:
    names = [_expect(name, str, "a vertex", builder.line) for name in _expect(value, list, "a list", builder.line)]
    for name in names:
        builder.node(name)
    return names


def _add_part(builder: Builder, value: Any) -> None:
    wanted = "a digraph or bigraph, assigned before it is used,"
    call = _expect(value, _Call, wanted, builder.line)
    builder.line = call.line
    options = {item.name: item.arguments[0] for item in call.arguments if isinstance(item, _Call) and item.arguments}
    lists = [item for item in call.arguments if not isinstance(item, _Call)]
    if call.name not in _ARROWS or not 1 <= len(lists) <= 2 or options.keys() - {"Singletons", "EntryMode"}:
        raise builder.refuse(f"{excerpt(call.name)} is not a digraph or bigraph of vertices and edges")
    declared = set(_vertices(builder, lists[0])) if len(lists) == 2 else None
    for entry in _expect(lists[-1], list, "a list of edges", call.line):
        if len(_expect(entry, list, "an edge such as {a,b}", call.line)) != 2:
            raise builder.refuse(f"an entry of `{call.name}` has {len(entry)} parts, and an edge has 2")
        tails = _vertices(builder, entry[:1])
        heads = _vertices(builder, entry[1] if isinstance(entry[1], list) else entry[1:])
        if declared is not None and (unknown := [name for name in tails + heads if name not in declared]):
            raise builder.refuse(f"{excerpt(unknown[0])} is not in the vertex list of its `{call.name}`")
        if arrow := _ARROWS[call.name]:
            builder.edges(tails, arrow, heads)
        elif heads:
            raise mark_refusal(call.line, "graph", tails[0], heads[0])
    _vertices(builder, options.get("Singletons", []))


def read(text: str) -> Model:
    variables: dict[str, Any] = {}
    found: list[Any] = []
    for items in (statement.children for statement in parse(_GRAMMAR, text, "Macaulay2").children):
        if items == ["end"]:
            break
        assigned: dict[str, Any] = {}
        for run in _runs(items):
            for place, item in enumerate(run):
                if isinstance(item, Tree):
                    continue
                if item == "mixedGraph" and item.type == "WORD":
                    found.append(_value(run[place:], variables, item.line))
                    if len(found) > 1:
                        raise refusal(item.line, "a second `mixedGraph`; give one graph at a time")
                elif item.type == "OPERATOR" and place and re.fullmatch(r"[-+*|:]?=\s*", item):
                    plain = run is items and place == 1 and len(run) > 2 and item.strip() in ("=", ":=")
                    target = run[place - 1]
                    if isinstance(target, Tree):
                        assigned |= {str(part[0]): _unread(items, item.line) for part in _parts(target)}
                    else:
                        assigned[target] = _value(run[2:], variables, item.line) if plain else _unread(items, item.line)
        variables |= assigned
    if not found:
        raise InputError("there is no `mixedGraph(digraph {...}, bigraph {...})`, read as Macaulay2")
    builder, call = Builder(), _expect(found[0], _Call, "a `mixedGraph` with its arguments", None)
    if len(call.arguments) > len(_ARROWS):
        raise refusal(call.line, "`mixedGraph` takes one digraph and one bigraph")
    for argument in call.arguments:
        builder.line = call.line
        _add_part(builder, argument)
    return builder.build()


def write(named: NamedGraph) -> str:
    """Return the script. Vertices other than 1..n are strings, which cannot clash with a symbol."""
    names = named.names if is_numbered(named) else [quote(name) for name in named.names]

    def pairs(edges: tuple[Edge, ...]) -> str:
        return "{" + ", ".join(f"{{{names[a]}, {names[b]}}}" for a, b in edges) + "}"

    return "\n".join(
        [
            'needsPackage "GraphicalModels";',
            f"D = digraph({{{', '.join(names)}}}, {pairs(named.graph.directed)});",
            f"B = bigraph {pairs(named.graph.bidirected)};",
            "G = mixedGraph(D, B);",
        ]
    )
