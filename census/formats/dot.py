"""Graphviz's DOT. A node's name is its ID, and only the attribute `dir` decides what an edge is."""

import re
from dataclasses import dataclass, field

from census.errors import InputError
from census.formats.builder import BACK, BOTH, FORWARD, Builder, check_node_count, excerpt, mark_refusal
from census.formats.edges import edge_triples, quote
from census.formats.grammar import Syntax, parse
from census.graph.mixed import NamedGraph

_GRAMMAR = r"""
start: [STRICT] ("digraph"i | "graph"i) [id] body
body: "{" (_statement ";"?)* "}"
_statement: chain | edge_defaults | ignored
chain: _end (MARK _end)* attributes
edge_defaults: "edge"i attributes
ignored: ("node"i | "graph"i) attributes | id "=" id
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
_ARROWS = {"forward": FORWARD, "": FORWARD, "back": BACK, "both": BOTH}


@dataclass
class _Scope:
    """A graph or subgraph. One that is opened again keeps its nodes and its default."""

    nodes: dict[str, None] = field(default_factory=dict)
    default_dir: str | None = None
    subgraphs: dict[str, "_Scope"] = field(default_factory=dict)


def _text(identifier: Syntax) -> str:
    def unescaped(found: re.Match[str]) -> str:
        return {'"': '"', "\n": ""}.get(found[1], found[0])

    first = identifier.children[0]
    if first.type == "STRING":
        return "".join(re.sub(r"(?s)\\(.)", unescaped, part[1:-1]) for part in identifier.children)
    return first[1:-1] if first.type == "HTML" else str(first)


def _attributes(tree: Syntax) -> dict[str, str]:
    texts = [_text(identifier) for identifier in tree.children]
    return dict(zip(texts[::2], texts[1::2], strict=True))


class _Reader:
    def __init__(self, strict: bool) -> None:
        self.builder = Builder()
        self.strict_dirs: dict[tuple[str, str], str] | None = {} if strict else None

    def body(self, tree: Syntax, scope: _Scope, inherited: str) -> None:
        for statement in tree.children:
            if statement.data == "edge_defaults":
                scope.default_dir = _attributes(statement.children[0]).get("dir", scope.default_dir)
            elif statement.data == "chain":
                default = inherited if scope.default_dir is None else scope.default_dir
                *parts, attributes = statement.children
                ends = [self.end(part, scope, default) for part in parts[::2]]
                direction = _attributes(attributes).get("dir", default)
                for tails, mark, heads in zip(ends, parts[1::2], ends[1:], strict=False):
                    if tails and heads:
                        self.edges(list(tails), mark, list(heads), direction)

    def end(self, tree: Syntax, scope: _Scope, default: str) -> dict[str, None]:
        if tree.data == "subgraph":
            name, body = tree.children
            inner = scope.subgraphs.setdefault(_text(name), _Scope()) if name else _Scope()
            self.body(body, inner, default)
            nodes = inner.nodes
        else:
            nodes = dict.fromkeys(_text(node.children[0]) for node in tree.children)
            self.builder.line = tree.children[0].children[0].children[0].line
            for node in nodes:
                check_node_count(self.builder.node(node) + 1)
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
    reader.body(body, _Scope(), "forward")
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
