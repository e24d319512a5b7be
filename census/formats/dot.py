"""Read and write Graphviz's DOT. A node's name is its ID, and an edge is what its arrowheads show."""

import re
from dataclasses import dataclass, field, replace

from census.errors import InputError, excerpt
from census.formats.attributes import add_node, edge_arrow
from census.formats.builder import BOTH, Builder, mark_refusal
from census.formats.edges import edge_triples, node_flags, quote
from census.formats.grammar import Syntax, parse
from census.model.table import Model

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

_MAX_ATTRIBUTES = 100
_OVALS, _BOXES = {"ellipse", "oval", "circle"}, {"box", "rect", "rectangle", "square"}


@dataclass
class _Scope:
    """A graph or subgraph that is opened again keeps its nodes and its defaults."""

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
    return dict(zip(texts[::2], texts[1::2], strict=True))


def _merged(earlier: Attributes, later: Attributes) -> Attributes:
    if len(merged := earlier | later) > _MAX_ATTRIBUTES:
        raise InputError(f"a node or an edge is over the limit of {_MAX_ATTRIBUTES} attributes")
    return merged


class _DotReader:
    def __init__(self, strict: bool) -> None:
        self.builder = Builder()
        self.strict_dirs: dict[tuple[str, str], str] | None = {} if strict else None
        self.node_attributes: dict[str, Attributes] = {}
        self.first_lines: dict[str, int | None] = {}

    def body(self, tree: Syntax, scope: _Scope, outer: _Scope) -> None:
        """Read the statements of a graph or subgraph. `outer` has the defaults that `scope` inherits."""
        for statement in tree.children:
            if statement.data == "edge_defaults":
                scope.edge_defaults = _merged(scope.edge_defaults, _attributes(statement.children[0]))
            elif statement.data == "node_defaults":
                scope.node_defaults = _merged(scope.node_defaults, _attributes(statement.children[0]))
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
                self.node_attributes[node] = _merged(self.node_attributes[node], _attributes(written))
        attributes = _merged(current.edge_defaults, own := _attributes(written))
        if "dir" not in attributes and "arrowtail" not in own:  # A default shape serves only the edges with two ends.
            attributes.pop("arrowtail", None)
        for tails, mark, heads in zip(ends, parts[1::2], ends[1:], strict=False):
            if tails and heads:
                self.edges(list(tails), mark, list(heads), attributes)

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
                self.builder.node(node)
                self.first_lines.setdefault(node, self.builder.line)
                self.node_attributes.setdefault(node, current.node_defaults)
        scope.nodes |= nodes
        return nodes

    def edges(self, tails: list[str], mark: Syntax, heads: list[str], attributes: Attributes) -> None:
        self.builder.line = mark.line
        if mark == "--":
            raise mark_refusal(mark.line, mark, tails[0], heads[0])
        if attributes.get("dir", "") != attributes.get("dir", "").lower():  # Graphviz would ignore it.
            raise mark_refusal(mark.line, f"dir={attributes['dir']}", tails[0], heads[0])
        arrow = edge_arrow(self.builder, attributes, tails[0], heads[0])
        self.builder.edges(tails, arrow, heads)
        if self.strict_dirs is not None:
            for pair in ((tail, head) for tail in tails for head in heads):
                if self.strict_dirs.setdefault(pair, arrow) != arrow:
                    written = excerpt(" -> ".join(pair))
                    raise self.builder.refuse(f"{written} has two values of `dir`, and a `strict` graph keeps only one")


def read(text: str) -> Model:
    strict, _, body = parse(_GRAMMAR, text, "DOT").children
    reader = _DotReader(bool(strict))
    reader.body(body, _Scope(), _Scope())
    for node, attributes in reader.node_attributes.items():
        reader.builder.line = reader.first_lines[node]
        add_node(reader.builder, node, attributes)
    model = reader.builder.build()
    # Path diagrams draw latent variables as ovals among boxes, but other drawings use shapes in other ways.
    shapes = {model.names[v]: reader.node_attributes[model.names[v]].get("shape", "ellipse") for v in model.observed}
    if (ovals := [name for name in shapes if shapes[name] in _OVALS]) and _BOXES.intersection(shapes.values()):
        note = f"The ovals {excerpt(', '.join(ovals))} were read as observed; `latent=true` makes a node latent."
        return replace(model, notes=(*model.notes, note))
    return model


def _identifier(name: str) -> str:
    # In quotes a backslash escapes only a quote, so an odd run of them cannot come before a quote or last.
    if not re.search(r'(?<!\\)(\\\\)*\\("|$)', name):
        return '"' + name.replace('"', '\\"') + '"'
    if re.search("[<>]|^-", name):
        raise InputError(f"DOT cannot spell the name {excerpt(name)}; remove its backslash")
    return f"<{name}>"


def write(model: Model) -> str:
    identifiers = [_identifier(name) for name in model.names]
    lines = ["node [shape=box]"] * bool(model.latent)
    for node, name in enumerate(model.names):
        attributes = [f"label={quote(name.replace('&', '&amp;'))}"] * bool(re.search(r"[\\&]", name))
        attributes += [f"{flag}=true" for flag in node_flags(model, node)] + ["shape=ellipse"] * (node in model.latent)
        lines.append(f"{identifiers[node]} [{', '.join(attributes)}]" if attributes else identifiers[node])
    for a, arrow, b in edge_triples(model):
        style = " [dir=both, style=dashed, constraint=false]" if arrow == BOTH else ""
        lines.append(f"{identifiers[a]} -> {identifiers[b]}{style}")
    return "\n".join(["digraph {", *(f"  {line};" for line in lines), "}"])
