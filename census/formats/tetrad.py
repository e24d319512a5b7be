"""Read Tetrad's text form of a graph, which has the sections `Graph Nodes:` and `Graph Edges:`."""

import re

from census.errors import InputError, excerpt
from census.formats.builder import BACK, BOTH, FORWARD, Builder, mark_refusal
from census.model.table import Model

_ARROWS = {"-->": FORWARD, "<--": BACK, "<->": BOTH}
# After an edge, Tetrad may print its properties and bootstrap frequencies.
_EDGE = re.compile(
    r"(?:\d++\.\s*+)?(\S.{0,200}?)\s([-<o][-.]++[>o]?)\s++(.{1,200}?)(?:\s++(?:dd|pd|nl|pl))*+(?:\s++\[.*)?"
)
_HEADING = re.compile(r"(graph [a-z ]++|[a-z ]{1,40} triples[^:]*+):(.*)", re.IGNORECASE)


def _observed(name: str) -> str:
    return name[1:-1].strip() if name.startswith("(") and name.endswith(")") else name


def read(text: str) -> Model:
    builder, sections = Builder(), [""]
    listed: set[str] = set()
    for builder.line, line in enumerate(map(str.strip, text.split("\n")), 1):
        if heading := _HEADING.fullmatch(line):
            if heading[1].lower() == "graph nodes" and listed:
                raise builder.refuse("a second `Graph Nodes:` starts another graph; give one at a time")
            sections.append(heading[1].lower())
            line = heading[2].strip()
        if line and sections[-1] == "graph nodes":
            for written in filter(None, map(str.strip, re.split("[;,]", line))):
                if re.search(r"\s[-<o]-[->o]\s", written):
                    raise builder.refuse(f"{excerpt(written)} comes before the heading `Graph Edges:`")
                if written.startswith("[") and written.endswith("]"):
                    raise builder.refuse(
                        f"{excerpt(written)} is a selection variable, and selection is outside the model"
                    )
                name = _observed(written)
                (builder.node if name == written else builder.latent)(name)
                listed.add(name)
        elif line and sections[-1] == "graph edges":
            if not (edge := _EDGE.fullmatch(line)):
                raise builder.refuse(f"{excerpt(line)} is not an edge such as `1. X1 --> X2`")
            left, right = _observed(edge[1].strip()), _observed(edge[3])
            if edge[2] not in _ARROWS:
                raise mark_refusal(builder.line, edge[2], left, right)
            if unknown := [name for name in (left, right) if name not in listed]:
                raise builder.refuse(f"{excerpt(unknown[0])} is not among the `Graph Nodes:`")
            builder.edge(left, _ARROWS[edge[2]], right)
    if "graph edges" not in sections:
        raise InputError("a Tetrad graph needs the sections `Graph Nodes:` and `Graph Edges:`")
    return builder.build()
