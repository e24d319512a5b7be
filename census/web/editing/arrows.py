"""Change edge text, dagitty and DOT in place. Only the statements that hold a changed edge are written anew."""

import re
from collections.abc import Collection
from itertools import product

from census.formats.builder import BACK, BOTH, FORWARD
from census.formats.edges import ARROWS, QUOTED, quote, unquoted
from census.web.editing.content import Content, Place

COMMENT = rf"{QUOTED}|(?P<comment>(?:#|//).*)"
NAME = rf"{QUOTED}|[\w.]++(?:-[\w.]++)*+"
_END = rf"\(\s*+(?:{NAME})\s*+\)|{NAME}"
_GROUP = rf"\{{(?:[\s,;]*+(?:{NAME}))*+[\s,;]*+\}}"
_ARROW = "|".join(sorted(ARROWS, key=len, reverse=True))
_CHAIN = rf"(?:{_END}|{_GROUP})(?:\s*+(?:{_ARROW})\s*+(?:{_END}|{_GROUP}))++"
_STATEMENT = re.compile(rf"({_CHAIN}|{_END})([ \t]*+\[[^\]]*+\])?([ \t]*+[,;][ \t]*+)?")
_SEPARATORS = {"edges": ", ", "dagitty": "; ", "dot": "; "}
# These are the spellings of each mark among a node's attributes.
_MARKS = {
    "latent": "latent|unobserved|observed|l|u",
    "exposure": "exposure|source|e",
    "outcome": "outcome|target|o",
    "adjusted": "adjusted|a",
}


def spelt(name: str) -> str:
    is_bare = re.fullmatch(r"[^\W\d]\w*|[0-9]+", name) and name.lower() not in ("node", "edge", "graph")
    return name if is_bare else quote(name)


def name_of(token: str) -> str:
    token = token.strip("() \t")
    return unquoted(token) if token.startswith('"') else token


def _marks(content: Content, name: str, format: str) -> set[str]:
    role = content.roles.get(name) if format == "dagitty" else None
    return {mark for mark in ("latent" * (name in content.latent), role) if mark}


def _declaration(name: str, marks: set[str], format: str) -> str:
    if not marks:
        return spelt(name)
    if format == "edges":
        return f"({spelt(name)})"
    return f"{spelt(name)} [{','.join(sorted(marks))}{'=true' * (format == 'dot')}]"


def restated(text: str, got: Content, wanted: Content, changed: Collection[Place], format: str) -> str:
    """Return the text with the `changed` edges, the variables and their marks as `wanted`."""
    code = re.sub(COMMENT, lambda found: " " * len(found[0]) if found["comment"] else found[0], text)
    gone = set(got.names) - set(wanted.names)
    new = [place for place in changed if place not in got.cells and place.first != place.second]
    joined = {name for place in new for name in place[1:]}
    lost = {name: _marks(got, name, format) - _marks(wanted, name, format) for name in got.names}

    def end_text(token: str) -> str:
        return token.strip("() \t") if lost.get(name_of(token)) else token

    def parts(chain: str, attributes: str) -> list[str] | None:
        """Return the statements that take the place of one, or None if it stays."""
        ends, arrows = (re.findall(rf"{_END}|{_GROUP}|{_ARROW}", chain)[start::2] for start in (0, 1))
        if not arrows:
            name = name_of(chain)
            if name in gone or (format == "edges" and name in joined and chain == spelt(name)):
                return []
            for mark in lost.get(name, ()):
                attributes = re.sub(rf'(?i)(?<=[\[,; ])(?:{_MARKS[mark]})\b(?: *= *"?\w+"?)?[,; ]*', "", attributes)
            return [end_text(chain) + re.sub(r"^\s*\[\s*\]|[,; ]+(?=\])", "", attributes)] if lost.get(name) else None
        kept, count = [], 0
        direction = "".join(re.findall(rf'\bdir *= *"?(\w+)"?|{QUOTED}', attributes))
        for lefts, arrow, rights in zip(ends, arrows, ends[1:], strict=False):
            kind = {"both": BOTH, "back": BACK}.get(direction, ARROWS[arrow])
            for left, right in product(re.findall(_END, lefts), re.findall(_END, rights)):
                pair, count = [name_of(left), name_of(right)][:: -1 if kind == BACK else 1], count + 1
                place = Place.of("bidirected" if kind == BOTH else "directed", *pair)
                if place not in changed or place in wanted.cells:
                    kept.append(f"{end_text(left)} {arrow} {end_text(right)}{attributes}")
        return kept if len(kept) < count or any(end_text(end) != end for end in ends) else None

    pieces, position = [], 0
    for found in _STATEMENT.finditer(code):
        if (statements := parts(found[1], found[2] or "")) is not None:
            comments = "".join(f"{each}\n" for each in re.findall(COMMENT, text[found.start() : found.end()]) if each)
            # The null character marks where a statement stood, for the tidying below.
            written = _SEPARATORS[format].join(statements) + (found[3] or "") if statements else "\0"
            pieces += [text[position : found.start()], comments, written]
            position = found.end()
    text = "".join([*pieces, text[position:]])
    text = re.sub(r"(?m)^[ \t]*+\0[ \t\0]*+(?:\n|\Z)|[,;][ \t]*+\0[ \t\0]*+$|\0", "", text)
    both = " -> {} [dir=both]" if format == "dot" else f" {BOTH} {{}}"
    lines = [spelt(a) + (f" {FORWARD} {{}}" if kind == "directed" else both).format(spelt(b)) for kind, a, b in new]
    mentioned = joined | set(map(name_of, re.findall(NAME, re.sub(r"(?m)(?:#|//)[^\"\n]*$", "", text))))
    for name in wanted.names:
        missing = _marks(wanted, name, format) - (_marks(got, name, format) if name in mentioned else set())
        lines += [_declaration(name, missing, format)] * bool(missing or name not in mentioned)
    if format == "edges":
        return "\n".join([text.rstrip(), *lines]).lstrip("\n")
    body, brace, tail = text.rpartition("}")
    indent = "\n" + re.findall(r"^[ \t]*", body.rstrip().rpartition("\n")[2])[0]
    return indent.join([body.rstrip(), *lines]) + f"\n{brace}{tail}" if lines else text
