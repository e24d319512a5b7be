"""Read the paths of R's package sem, one a line: an arrow, a parameter's name, and a starting or fixed value."""

import re

from census.errors import excerpt
from census.formats.builder import BOTH, FORWARD, Builder
from census.formats.expressions import NAME, NUMBER, number
from census.formats.parameters import COVARIANCE, REGRESSION, Entry, Key, Table, add_defaults, assemble
from census.model.table import Model

_NODE = rf"({NAME}|\({NAME}\))"
_PATH = re.compile(
    rf"{_NODE}\s*+(<-*+>|<-*+|-*+>)\s*+{_NODE}\s*+[,;]\s*+({NAME})(?:\s*+[,;]\s*+(?:NA|(-?{NUMBER})))?[\s,;]*+"
)


def read(text: str) -> Model:
    builder, table = Builder(), Table()
    for builder.line, line in enumerate(re.sub("#.*", "", text).split("\n"), 1):
        if not line.strip(" \t,;"):
            continue
        if not (path := _PATH.fullmatch(line.strip())):
            raise builder.refuse(f"{excerpt(line)} is not a path of R's package sem, such as `x -> y, b, NA`")
        for written in path[1], path[3]:
            (builder.latent if written.startswith("(") else builder.node)(written.strip("()"))
        left, arrow, right = path[1].strip("()"), re.sub("-+|(?=>)(?<!-)", "-", path[2]), path[3].strip("()")
        tail, head = (left, right) if arrow == FORWARD else (right, left)
        key = Key.of(head, COVARIANCE if arrow == BOTH else REGRESSION, tail)
        if path[4] == "NA" and not path[5]:
            raise builder.refuse(f"{excerpt(line)} has neither a parameter's name nor a fixed value")
        entry = (
            Entry(number(path[5]), line=builder.line) if path[4] == "NA" else Entry(label=path[4], line=builder.line)
        )
        if table.setdefault(key, entry) is not entry:
            raise builder.refuse(f"{excerpt(line)} states a path twice")
    add_defaults(table, [Key(name, COVARIANCE, name) for key in table for name in key[::2]])
    builder.note("Read as paths of R's package sem. A variable is observed unless its name is in parentheses.")
    return assemble(builder, [table])
