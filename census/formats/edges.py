"""Read and write edge text, such as `tax -> smoking, smoking <-> weight`. A name in parentheses is latent.

Every lookup reads it, so it is cut into tokens by one regular expression and loads no parser.
"""

import importlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NotRequired, TypedDict

from census.errors import InputError, excerpt
from census.formats.builder import BACK, BOTH, FORWARD, Builder, mark_refusal, refusal
from census.graph.mixed import MixedGraph, NamedGraph
from census.model.table import Model

QUOTED = r'"(?:[^"\\\n]|\\.)*+"'

ARROWS = {FORWARD: FORWARD, "→": FORWARD, BACK: BACK, "←": BACK, BOTH: BOTH, "↔": BOTH}
_ARROW_ADVICE = "edges are ->, <- and <->"
_WORD = r"[^\s\x00-,/:-@\[-^`{-\x7f→←↔-]++"  # ASCII letters, digits, `_` and `.`; the rest is left to `_is_bare`
_BARE = rf"{_WORD}(?:-{_WORD})*+"
_TOKEN = re.compile(rf"({_BARE})|(<->|->|<-|[→←↔])|([,;\n])|({QUOTED})|\([ \t]*+({_BARE}|{QUOTED})[ \t]*+\)|#.*|(\S)")
_FOREIGN_MARK = (
    r"(?<![^\s,;])([^\s,;<@-]+)(?:\s+(o-+[>o]?|<-+o|-+o?)\s+|\s*([<@]?-+[-@]>?|@-+>?|<-+o(?=\s))\s*)([^\s,;]+)"
)


def _is_bare(name: str) -> bool:
    # `\w` would miss the combining marks that many scripts spell with.
    return name.isascii() or all(letter.isascii() or unicodedata.category(letter)[0] in "LMN" for letter in name)


def _unexpected(text: str, line: int, token: str, advice: str) -> InputError:
    written = text.split("\n", line)[line - 1]
    start = max(0, written.find(token) - 60) if len(written) > 80 else 0
    found = re.search(_FOREIGN_MARK, re.sub("#.*", "", written[start : start + 1000]))
    if found:
        if (mark := found[2] or found[3]) not in ("-->", "<--", "<-->"):
            return mark_refusal(line, mark, found[1], found[4])
        token, advice = mark, _ARROW_ADVICE
    return refusal(line, f"unexpected {excerpt(token)} in {excerpt(written[start:])}; {advice}")


def read(text: str) -> Model:
    builder = Builder()
    builder.line = line = 1
    left = arrow = None
    for token in _TOKEN.finditer(text + "\n"):
        bare, mark, separator, quoted, latent, stray = token.groups()
        if latent:
            bare, quoted = (None, latent) if latent.startswith('"') else (latent, None)
        if quoted or (bare and _is_bare(bare)):
            name = bare or unquoted(quoted)
            if left is None:
                builder.node(name)
            elif arrow:
                builder.edge(left, ARROWS[arrow], name)
            else:
                raise _unexpected(text, line, token[0], 'separate edges by commas, and quote a "name with spaces"')
            if latent:
                builder.latent(name)
            left, arrow = name, None
        elif mark:
            if left is None or arrow:
                raise _unexpected(text, line, mark, "an arrow needs a name before it")
            arrow = mark
        elif separator:
            if arrow:
                raise _unexpected(text, line, arrow, "an arrow needs a name after it")
            left = None
            if separator == "\n":
                builder.line = line = line + 1
        elif bare or stray:
            raise _unexpected(text, line, token[0], f"{_ARROW_ADVICE}, and an odd name needs double quotes")
    return builder.build()


def read_edges(text: str) -> NamedGraph:
    """Return the mixed graph of edge text, such as that which the census stores."""
    if (named := read(text).mixed) is None:
        raise InputError(f"{excerpt(text)} has a latent variable, where a mixed graph is needed")
    return named


def quote(name: str) -> str:
    """Return the name in double quotes, with a backslash before each quote and backslash."""
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def unquoted(quoted: str) -> str:
    """Return the name that `quote` spells like this."""
    return re.sub(r'\\(["\\])', r"\1", quoted[1:-1])


def name_text(name: str) -> str:
    """Return a name as edge text spells it."""
    return name if re.fullmatch(_BARE, name) and _is_bare(name) else quote(name)


def is_numbered(named: Model | NamedGraph) -> bool:
    return all(name == str(number) for number, name in enumerate(named.names, 1))


def _diagram(named: Model | NamedGraph) -> tuple[MixedGraph, frozenset[int]]:
    """Return the path diagram and its latent nodes."""
    return (named.diagram, named.latent) if isinstance(named, Model) else (named.graph, frozenset())


def edge_triples(named: Model | NamedGraph) -> Iterator[tuple[int, str, int]]:
    """Yield each edge as its two nodes and the arrow between them, the directed ones first."""
    graph, _ = _diagram(named)
    yield from ((tail, FORWARD, head) for tail, head in graph.directed)
    yield from ((a, BOTH, b) for a, b in graph.bidirected)


def node_flags(model: Model, node: int) -> list[str]:
    """Return dagitty's words for what is special about a node."""
    members = model.latent, model.roles.exposures, model.roles.outcomes, model.roles.adjusted or ()
    return [
        flag
        for flag, nodes in zip(("latent", "exposure", "outcome", "adjusted"), members, strict=True)
        if node in nodes
    ]


def beyond_diagram(model: Model) -> str | None:
    """Name something that the model says and its path diagram does not, if there is any."""
    if model.groups > 1:
        return "several groups"
    uses = Counter(cell.label for cell in model.cells if cell.label)
    if model.equalities or any(uses[cell.label] > 1 for cell in model.cells if cell.label and cell.fixed is None):
        return "parameters that are constrained to be equal"
    for cell in model.cells:
        hidden, (a, b) = cell.nodes[0] in model.latent, (f"`{model.names[node]}`" for node in cell.nodes)
        if cell.kind == "intercept" and cell.fixed != (0 if hidden else None):
            return f"a structure of means, in which that of {a} is {'free' if cell.fixed is None else 'fixed'}"
        if cell.kind == "variance" and cell.fixed != (1 if hidden else None):
            return f"the variance of {a} " + (
                "free, not fixed at 1" if cell.fixed is None else f"fixed at {cell.fixed}"
            )
        if cell.kind in ("directed", "bidirected") and cell.fixed:
            hint = " by default (--std-lv frees it)" * cell.default
            return f"the edge between {a} and {b} fixed at {cell.fixed}{hint}"
    return None


class GraphRecord(TypedDict):
    """Results name their model in this form. Where the edges do not say all, `lavaan` has the whole model."""

    nodes: list[str]
    directed: list[list[str]]
    bidirected: list[list[str]]
    latent: NotRequired[list[str]]
    lavaan: NotRequired[str]


def graph_record(named: Model | NamedGraph) -> GraphRecord:
    names, (graph, latent) = named.names, _diagram(named)
    record: GraphRecord = {
        "nodes": list(names),
        "directed": [[names[tail], names[head]] for tail, head in graph.directed],
        "bidirected": [[names[a], names[b]] for a, b in graph.bidirected],
    }
    if latent:
        record["latent"] = [names[node] for node in sorted(latent)]
    if isinstance(named, Model) and named.mixed is None and beyond_diagram(named):
        record["lavaan"] = importlib.import_module(f"{__package__}.lavaan_export").write(named)
    return record


def edge_text(named: Model | NamedGraph, *, keep_order: bool = False, separator: str = ", ") -> str:
    """Return the edges and then the isolated nodes.

    With `keep_order`, all nodes come first where reading the edges alone would put them in another order.
    """
    names, (_, latent) = [name_text(name) for name in named.names], _diagram(named)
    names = [f"({name})" if node in latent else name for node, name in enumerate(names)]
    triples = list(edge_triples(named))
    if not triples and not latent:
        # Quotes keep a lone name from being taken for an id or a file, and a list for a table's header.
        return ", ".join(names if is_numbered(named) else map(quote, named.names))
    edges = [f"{names[a]} {arrow} {names[b]}" for a, arrow, b in triples]
    joined = dict.fromkeys(node for a, _, b in triples for node in (a, b))
    isolated = [node for node in range(len(names)) if node not in joined]
    in_order = [*joined, *isolated] == list(range(len(names)))
    if keep_order and not in_order and not is_numbered(named):
        return separator.join([", ".join(names), *edges])
    # After an edge, a bare NA would make the line a path of R's package sem.
    return separator.join(edges + ['"NA"' if names[node] == "NA" else names[node] for node in isolated])


def write(model: Model) -> str:
    return edge_text(model, keep_order=True)
