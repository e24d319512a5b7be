"""Say what the attributes of nodes and edges mean, in every format that has them."""

import re
from collections.abc import Mapping
from typing import Any

from census.errors import excerpt
from census.formats.builder import BACK, BOTH, FORWARD, Builder, mark_refusal
from census.formats.edges import ARROWS

_KINDS = (
    ARROWS
    | dict.fromkeys(["directed", "-->", "forward", "last", "to", "-|>"], FORWARD)
    | dict.fromkeys(["<--", "back", "first", "from"], BACK)
    | dict.fromkeys(["bidirected", "bi-directed", "bidirectional", "both", "<-->", "<|-|>"], BOTH)
)
# These attributes exist to give an edge's kind, so a value that we do not know is refused.
KIND_ATTRIBUTES = {"type", "kind", "edge_type", "edgetype", "dir", "direction", "arrow", "arrows", "arrowstyle"}
_TELLING = re.compile(r"(bi-?|un)direct\w*|<-+>|↔|circle|o-[o>]|<-o")
_ENDS = {"arrowhead": "arrowhead", "targetarrow": "arrowhead", "arrowtail": "arrowtail", "sourcearrow": "arrowtail"}
_TRUE, _FALSE = ("true", "yes", "1", "1.0"), ("false", "no", "0", "0.0")
# Each role has its name in dagitty and its field in `Roles`.
ROLES = {"exposure": "exposures", "outcome": "outcomes", "adjusted": "adjusted"}
NODE_FLAGS = {"latent", "unobserved", "hidden", "observed", "selected", *ROLES}


def _words(attributes: Mapping[Any, Any]) -> dict[str, str]:
    """Return the filled attributes as lower-case text, with those of GML's `graphics` among them."""
    graphics = attributes.get("graphics")
    items = [*attributes.items(), *(graphics.items() if isinstance(graphics, Mapping) else ())]
    words = ((str(key).lower(), str(value).strip().lower()) for key, value in items if value is not None)
    return {key: value for key, value in words if value}


def add_node(builder: Builder, name: str, attributes: Mapping[Any, Any]) -> None:
    """Add a node with its roles. It is latent by `latent=true`, `type=latent` or, as DoWhy writes, `observed=no`."""
    builder.node(name)
    words = _words(attributes)
    flags = {key for key, value in words.items() if value in _TRUE}
    flags |= {words[key] for key in ("type", "kind", "node_type", "role", "status") if key in words}
    if flags & {"selected", "selection"}:
        raise builder.refuse(f"{excerpt(name)} is `selected`, and selection is outside the model")
    if flags & {"latent", "unobserved", "hidden"} or words.get("observed") in _FALSE:
        builder.latent(name)
    for flag in flags & ROLES.keys():
        builder.roles.setdefault(ROLES[flag], []).append(name)


def _drawn_arrow(builder: Builder, arrow: str, words: dict[str, str], left: str, right: str) -> str:
    """Return the edge that is left of `arrow` once the shapes of its ends are heeded."""
    ends = {_ENDS[key]: value for key, value in words.items() if key in _ENDS}
    shown = ", ".join(f"{key}={value}" for key, value in words.items() if key in _ENDS)
    tail = arrow != FORWARD and ends.get("arrowtail") != "none"
    head = arrow != BACK and ends.get("arrowhead") != "none"
    if not (tail or head) or {"dot", "odot", "circle"} & set(ends.values()):
        raise mark_refusal(builder.line, shown, left, right)
    if arrow == FORWARD and "dir" not in words and ends.get("arrowtail", "none") != "none":
        raise builder.refuse(f"{excerpt(f'{left} -> {right}')} has {excerpt(shown)}; say `dir=both` or `dir=forward`")
    return BOTH if tail and head else BACK if tail else FORWARD


def edge_arrow(builder: Builder, attributes: Mapping[Any, Any], left: str, right: str, mark: str = FORWARD) -> str:
    """Return the kind of an edge that is written as `mark`, by all of its attributes that bear on it."""
    words, said = _words(attributes), {mark: mark} if mark != FORWARD else {}
    for key, value in words.items():
        if _TELLING.fullmatch(key) or key in ("confounded", "confounding"):
            value = "" if value in _FALSE else "both" if key.startswith("confound") else key
        elif key == "directed" and value in _FALSE:
            value = "undirected"
        elif key not in KIND_ATTRIBUTES and not _TELLING.fullmatch(value) and not (key == "key" and value in _KINDS):
            if key == "key" and not re.fullmatch(r"e?\d+", value):
                builder.note(f"The key {excerpt(value)} does not say whether an edge is directed or bidirected.")
            continue
        if value and value not in _KINDS:
            raise mark_refusal(builder.line, f"{key}={words[key]}", left, right)
        if value:
            said[_KINDS[value]] = f"{key}={words[key]}"
    if len(said) > 1:
        both = " and ".join(map(excerpt, said.values()))
        raise builder.refuse(f"{both} contradict each other, between {excerpt(left)} and {excerpt(right)}")
    arrow = _drawn_arrow(builder, next(iter(said), FORWARD), words, left, right)
    if arrow != BOTH and (style := words.get("style")) in ("dashed", "dotted", "invis"):
        builder.note(f"Each edge with `style={style}` and one arrowhead was read as directed.")
    return arrow
