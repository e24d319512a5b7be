"""Graphviz's DOT. A node's name is its ID, and only the attribute `dir` decides what an edge is."""

import re
from dataclasses import dataclass, field

from census.errors import InputError
from census.formats.builder import (
    BACK,
    BOTH,
    FORWARD,
    Builder,
    check_node_count,
    excerpt,
    is_marked_latent,
    mark_refusal,
)
from census.formats.edges import edge_triples, quote
from census.formats.grammar import Syntax, parse
from census.graph.mixed import NamedGraph

_GRAMMAR = r"""
start: [STRICT] ("digraph"i | "graph"i) [id] body
body: "{" (_statement ";"?)* "}"
_statement: chain | edge_defaults | node_defaults | ignored
chain: _end (MARK _end)* attributes
edge_defaults: "edge"i attributes
node_defaults: "node"i attributes
ignored: "graph"i attributes | id "=" id
_end: nodes | subgraph
nodes: node ("," node)*
node: id (":" id)~0..2
subgraph: ["subgraph"i [id]] body
attributes: ("[" (id "=" id (";" | ",")?)* "]")*
id: NAME | HTML | STRING ("+" STRING)*

STRICT: "strict"i
MARK: "->" | "--"
NAME: /-[0-9.]++|([A-Za-z0-9_.]|[^\x00-\x7f\s])++/
STRING: /"([^"\\]|\\.)*+"/s
HTML: /<(?!-)([^<>]|<([^<>]|<[^<>]*+>)*+>)*+>/
%ignore /\s++|(\/\/|#).*/
%ignore /\/\*.*?\*\//s
"""
Attributes = dict[str, str]

_HEEDED = {"dir", "arrowhead", "arrowtail", "style", "latent", "observed"}
_ARROWS = {"forward": FORWARD, "": FORWARD, "back": BACK, "both": BOTH}


@dataclass
class _Scope:
    """A graph or subgraph. One that is opened again keeps its nodes and its defaults."""

    nodes: dict[str, None] = field(default_factory=dict)
    edge_defaults: Attributes = field(default_factory=dict)
    node_defaults: Attributes = field(default_factory=dict)
    subgraphs: dict[str, "_Scope"] = field(default_factory=dict)


def _text(identifier: Syntax) -> str:
    def unescaped(found: re.Match[str]) -> str:
        return {'"': '"', "\n": ""}.get(found[1], found[0])

    first = identifier.children[0]
    if first.type == "STRING":
        return "".join(re.sub(r"(?s)\\(.)", unescaped, part[1:-1]) for part in identifier.children)
    return first[1:-1] if first.type == "HTML" else str(first)


def _attributes(tree: Syntax) -> Attributes:
    texts = [_text(identifier) for identifier in tree.children]
    return {key: value for key, value in zip(texts[::2], texts[1::2], strict=True) if key in _HEEDED}


def _misleading_look(attributes: Attributes, tail: str, head: str) -> str | None:
    """A note, if an edge is drawn as another kind than its `dir` makes it."""
    both = attributes.get("dir") == "both"
    ends = ("arrowhead", "arrowtail") if both else ("arrowtail" if attributes.get("dir") == "back" else "arrowhead",)
    looks = [key for key in ends if attributes.get(key) in ("none", "dot", "odot")]
    if not both and attributes.get("style") in ("dashed", "dotted", "invis"):
        looks.append("style")
    if not looks:
        return None
    edge, kind = excerpt(f"{tail} -> {head}"), "bidirected" if both else "directed"
    return (
        f"Only `dir` decides an edge: {edge} was read as {kind} "
        f"despite `{looks[0]}={attributes[looks[0]]}`, and so was any other like it."
    )


class _Reader:
    def __init__(self, strict: bool) -> None:
        self.builder = Builder()
        self.strict_dirs: dict[tuple[str, str], str] | None = {} if strict else None
        self.node_attributes: dict[str, Attributes] = {}
        self.first_lines: dict[str, int | None] = {}
        self.misleading: str | None = None

    def body(self, tree: Syntax, scope: _Scope, outer: _Scope) -> None:
        """`outer` has the defaults that `scope` inherits."""
        for statement in tree.children:
            if statement.data == "edge_defaults":
                scope.edge_defaults |= _attributes(statement.children[0])
            elif statement.data == "node_defaults":
                scope.node_defaults |= _attributes(statement.children[0])
            elif statement.data == "chain":
                current = _Scope(
                    {}, outer.edge_defaults | scope.edge_defaults, outer.node_defaults | scope.node_defaults
                )
                self.chain(statement, scope, current)

    def chain(self, tree: Syntax, scope: _Scope, current: _Scope) -> None:
        *parts, written = tree.children
        ends = [self.end(part, scope, current) for part in parts[::2]]
        if len(parts) == 1 and parts[0].data == "nodes":
            for node in ends[0]:
                self.node_attributes[node] = self.node_attributes[node] | _attributes(written)
        attributes = current.edge_defaults | _attributes(written)
        for tails, mark, heads in zip(ends, parts[1::2], ends[1:], strict=False):
            if tails and heads:
                self.edges(list(tails), mark, list(heads), attributes.get("dir", "forward"))
                self.misleading = self.misleading or _misleading_look(attributes, min(tails), min(heads))

    def end(self, tree: Syntax, scope: _Scope, current: _Scope) -> dict[str, None]:
        if tree.data == "subgraph":
            name, body = tree.children
            inner = scope.subgraphs.setdefault(_text(name), _Scope()) if name else _Scope()
            self.body(body, inner, current)
            nodes = inner.nodes
        else:
            nodes = dict.fromkeys(_text(node.children[0]) for node in tree.children)
            self.builder.line = tree.children[0].children[0].children[0].line
            for node in nodes:
                check_node_count(self.builder.node(node) + 1)
                self.first_lines.setdefault(node, self.builder.line)
                self.node_attributes.setdefault(node, current.node_defaults)
        scope.nodes |= nodes
        return nodes

    def edges(self, tails: list[str], mark: Syntax, heads: list[str], direction: str) -> None:
        self.builder.line = mark.line
        if mark == "--" or direction not in _ARROWS:
            raise mark_refusal(mark.line, mark if mark == "--" else f"dir={direction}", tails[0], heads[0])
        self.builder.edges(tails, _ARROWS[direction], heads)
        if self.strict_dirs is not None:
            for pair in ((tail, head) for tail in tails for head in heads):
                if self.strict_dirs.setdefault(pair, _ARROWS[direction]) != _ARROWS[direction]:
                    written = excerpt(" -> ".join(pair))
                    raise self.builder.refuse(f"{written} has two values of `dir`, and a `strict` graph keeps only one")


def read(text: str) -> NamedGraph:
    strict, _, body = parse(_GRAMMAR, text, "DOT").children
    reader = _Reader(bool(strict))
    reader.body(body, _Scope(), _Scope())
    for node, attributes in reader.node_attributes.items():
        if is_marked_latent(attributes):
            reader.builder.line = reader.first_lines[node]
            reader.builder.latent(node)
    if reader.misleading:
        reader.builder.notes.append(reader.misleading)
    return reader.builder.build()


def _identifier(name: str) -> str:
    # In quotes a backslash escapes only a quote, so an odd run of them cannot come before a quote or last.
    if not re.search(r'(?<!\\)(\\\\)*\\("|$)', name):
        return '"' + name.replace('"', '\\"') + '"'
    if re.search("[<>]|^-", name):
        raise InputError(f"DOT cannot spell the name {excerpt(name)}; remove its backslash")
    return f"<{name}>"


def write(named: NamedGraph) -> str:
    identifiers = [_identifier(name) for name in named.names]
    lines = [
        f"{identifier} [label={quote(name.replace('&', '&amp;'))}]" if re.search(r"[\\&]", name) else identifier
        for identifier, name in zip(identifiers, named.names, strict=True)
    ]
    for a, arrow, b in edge_triples(named):
        style = " [dir=both, style=dashed, constraint=false]" if arrow == BOTH else ""
        lines.append(f"{identifiers[a]} -> {identifiers[b]}{style}")
    return "\n".join(["digraph {", *(f"  {line};" for line in lines), "}"])
