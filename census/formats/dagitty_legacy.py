"""Read dagitty's text before version 3: a line for each node, a blank line, and each node with its children."""

import re
from urllib.parse import unquote

from census.errors import excerpt
from census.formats.attributes import add_node
from census.formats.builder import BOTH, FORWARD, Builder
from census.model.table import Model

_FLAGS = {"E": "exposure", "O": "outcome", "A": "adjusted", "U": "latent", "S": "selected"}


def read(text: str) -> Model:
    builder, nodes, in_edges = Builder(), list[str](), False
    rows = iter(nodes)
    effects: dict[tuple[str, str], int | None] = {}
    for builder.line, line in enumerate(text.split("\n"), 1):
        words = [unquote(word) for word in line.split() if not word.startswith("@")]
        if not words:
            in_edges = bool(nodes)
        elif in_edges:
            if len(words) == len(nodes) and set(words) <= {"0", "1"} and "0" not in nodes:  # It is a row of a matrix.
                words = [next(rows, "0"), *(node for node, entry in zip(nodes, words, strict=True) if entry == "1")]
            if unknown := set(words).difference(nodes):
                raise builder.refuse(f"{excerpt(min(unknown))} is not among the nodes above the blank line")
            effects |= {(words[0], child): builder.line for child in words[1:]}
        elif len(words) == 2 and re.fullmatch(r"[EOAUS]++|\d++", words[1]):
            builder.declare(words[0])
            add_node(builder, words[0], {flag: True for letter, flag in _FLAGS.items() if letter in words[1]})
            nodes.append(words[0])
        else:
            raise builder.refuse(f"{excerpt(line)} is not a node of dagitty's old format, such as `x E @0.1,0.5`")
    for (tail, head), builder.line in effects.items():
        # This format has no cycle of two nodes. It writes a bidirected edge that way.
        builder.edge(tail, BOTH if (head, tail) in effects else FORWARD, head)
    return builder.build()
