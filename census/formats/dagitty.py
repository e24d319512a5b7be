"""Read and write dagitty's model code: `dag { z -> x -> y  x <-> y }`, or the statements alone."""

import re

from census.errors import InputError, excerpt
from census.formats.attributes import KIND_ATTRIBUTES, NODE_FLAGS, add_node, edge_arrow
from census.formats.builder import BACK, BOTH, FORWARD, Builder, mark_refusal
from census.formats.edges import edge_triples, node_flags
from census.formats.grammar import Syntax, parse
from census.model.table import Model

_GRAMMAR = r"""
start: KIND [id] group
group: "{" (chain | option | ";" | ",")* "}"
option: id "=" id
chain: _end (MARK _end)* attributes
_end: id | group
attributes: ("[" (attribute | ";" | ",")* "]")*
attribute: id ["=" id]
id: NAME | STRING ("+" STRING)*

KIND: /(strict\s+)?(dag|mag|pdag|pag|digraph|graph)\b/i
MARK.1: /(?<= )<-o(?= [\w"])|[<@]-++[>@]?|-++[>@]|--++|(?<=[\w"}] )o-[o>](?=\s)/
NAME: /-?[\w.\u0300-\u1dff]++(-[\w.\u0300-\u1dff]++)*+/
STRING: /"([\\]"|[^"])*+"/
%ignore /\s++|(\/\/|#).*/
"""
_WRAPPER = re.compile(r'(?i)(?:\s++|(?:#|//).*+)*+(?:strict\s++)?(?:p?dag|mag|pag|(?:di)?graph)\b(?:[\w\s.]|".*?")*+\{')
_FLAGS = {"l": "latent", "u": "latent", "s": "selected", "a": "adjusted"} | {
    **dict.fromkeys(["e", "source"], "exposure"),
    **dict.fromkeys(["o", "target"], "outcome"),
}
_UNDERSTOOD = NODE_FLAGS | KIND_ATTRIBUTES | {"pos", "label", "arrowhead", "arrowtail"}
# dagitty allows no node these names, so an export lengthens them and keeps the true one as the label.
_KEYWORDS = ("node", "graph")
_RENAMED = re.compile(r'(?m)^((node|graph)_++) \[label="\2"')


def _text(identifier: Syntax) -> str:
    if identifier.children[0].type == "NAME":
        return str(identifier.children[0])
    return "".join(re.sub(r'\\(?:(")|\n+)', r"\1", part[1:-1]) for part in identifier.children)


class _DagittyReader:
    def __init__(self, renamed: dict[str, str]) -> None:
        self.builder = Builder()
        self.renamed = renamed
        self.unused: set[str] = set()

    def nodes(self, tree: Syntax) -> list[str]:
        """Return the nodes of a name or a group, after reading the statements in the group."""
        if tree.data == "group":
            chains = (statement.children for statement in tree.children if statement.data == "chain")
            return list(dict.fromkeys(name for *parts, attributes in chains for name in self.chain(parts, attributes)))
        token = tree.children[0]
        self.builder.line = token.line
        if token.type == "NAME" and "-" in token:
            raise self.builder.refuse(f"{excerpt(token)} needs double quotes, or dagitty splits it at the hyphen")
        name = self.renamed.get(_text(tree), _text(tree))
        self.builder.node(name)
        return [name]

    def chain(self, parts: list[Syntax], written: Syntax) -> list[str]:
        pairs = ((_text(key).lower(), value) for key, value in (each.children for each in written.children))
        attributes = {_FLAGS.get(key, key): _text(value) if value else "true" for key, value in pairs}
        if len(parts) == 1 and parts[0].data == "id":
            self.builder.line = parts[0].children[0].line
            if (word := _text(parts[0])) == "graph":
                return []
            if word in ("node", "edge") and attributes.keys() - NODE_FLAGS - {"pos"}:
                raise self.builder.refuse(f"`{word} [...]` sets defaults in DOT, which dagitty does not have")
        ends = [self.nodes(part) for part in parts[::2]]
        for lefts, mark, rights in zip(ends, parts[1::2], ends[1:], strict=False):
            self.builder.line = mark.line
            left, right = " ".join(lefts), " ".join(rights)
            if mark not in (FORWARD, BACK, BOTH):
                raise mark_refusal(mark.line, mark, left, right)
            self.builder.edges(lefts, edge_arrow(self.builder, attributes, left, right, str(mark)), rights)
        names = list(dict.fromkeys(name for end in ends for name in end))
        self.unused |= attributes.keys() - _UNDERSTOOD
        if len(ends) > 1 and (flags := attributes.keys() & NODE_FLAGS):
            raise self.builder.refuse(f"`{min(flags)}` is on an edge of {excerpt(' '.join(names))}; put it on one node")
        for name in names if len(ends) == 1 and attributes else ():
            add_node(self.builder, name, attributes)
        return names


def read(text: str) -> Model:
    kind, _, body = parse(_GRAMMAR, text if _WRAPPER.match(text) else f"dag {{ {text}\n}}", "dagitty").children
    reader = _DagittyReader(dict(_RENAMED.findall(text)))
    reader.nodes(body)
    if kind.lower().endswith(("mag", "pag")):
        raise InputError(
            f"{excerpt(kind)} is a class of models: an edge of a MAG or PAG may hide confounding. "
            "If this very graph is the model, write `dag`"
        )
    if reader.unused:
        listed = excerpt(", ".join(sorted(reader.unused)))
        reader.builder.note(f"The attributes {listed} were not used: every parameter is free.")
    return reader.builder.build()


def _identifier(name: str, names: tuple[str, ...]) -> str:
    if name in _KEYWORDS:
        while name in names:
            name += "_"
    if re.fullmatch("[A-Za-z0-9_.]+", name):
        return name
    # A continued line keeps a last backslash from escaping the closing quote.
    return '"' + name.replace('"', '\\"') + ('\\\n"' if name.endswith("\\") else '"')


def write(model: Model) -> str:
    names = [_identifier(name, model.names) for name in model.names]
    lines = []
    for node, name in enumerate(model.names):
        attributes = [f'label="{name}"'] * (name in _KEYWORDS) + node_flags(model, node)
        lines.append(f"{names[node]} [{', '.join(attributes)}]" if attributes else names[node])
    lines += [f"{names[a]} {arrow} {names[b]}" for a, arrow, b in edge_triples(model)]
    return "\n".join(["dag {", *lines, "}"])
