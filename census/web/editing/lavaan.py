"""Change lavaan's syntax in place. Only the formulas that hold a changed term are written anew."""

import re
from collections import defaultdict
from collections.abc import Collection

from census.formats.expressions import NAME, STRING, number_text, split
from census.formats.lavaan_export import term_text
from census.web.editing.content import FREE, ZERO, Content, Place

COMMENT = r"(?P<comment>[#!].*)"
_VARIABLE = rf"{NAME}(?::{NAME})?"
_MODIFIER = rf"(?:{STRING}|-?[\w.]*+(?:\((?:[^()]|\([^()]*+\))*+\))?)\s*+[*?]\s*+"
_TERM = rf"(?:{_MODIFIER})*+(?:{_VARIABLE}|[01]\b)"
_LEFT = rf"(?<![\w.+])(?<!\+ ){_VARIABLE}(?:\s*+\+\s*+{_VARIABLE})*+"
_FORMULA = re.compile(rf"({_LEFT})[ \t]*+(=~|~~|~)\s*+({_TERM}(?:\s*+\+\s*+{_TERM})*+)")
# An R script has formulas outside its model too.
_OTHER_FORMULAS = r"""group\.partial\s*=\s*(?:c\([^)]*\)|"[^"]*"|'[^']*')|\([^()'"\n~]*+~[^()'"\n]*+\)"""
_BLANKS, _LINE_END = re.compile(r"[ \t]*"), re.compile(r"[ \t]*(\n|\Z)")
_RELATION = re.compile(r"""(?m)(?<![^\n;'"])([ \t]*+)([^\n;#!~'"]*?(?::=|==|<(?!-)|>)[^\n;#!'"]*+)([^\n]?)""")


def _place(left: str, operator: str, right: str) -> Place:
    if right in ("0", "1"):
        return Place("intercept", left, left)
    if operator == "~~":
        return Place.of("variance" if left == right else "bidirected", left, right)
    return Place("directed", *((left, right) if operator == "=~" else (right, left)))


def _formula(place: Place, wanted: Content) -> tuple[str, str, str]:
    kind, a, b = place
    if kind != "directed":
        return (a, "~", "1") if kind == "intercept" else (a, "~~", b)
    return (a, "=~", b) if a in wanted.latent and b not in wanted.latent else (b, "~", a)


def without_relations(text: str, labels: set[str]) -> tuple[str, list[str]]:
    """Turn the definitions and constraints that need one of these labels into comments, and list them."""
    gone, listed = set(labels), []

    def relation(found: re.Match[str]) -> str:
        indent, statement, after = found.groups()
        if gone.isdisjoint(re.findall(NAME, statement)):
            return found[0]
        listed.append(statement.strip())
        gone.update(re.findall(rf"^({NAME})\s*:=", statement))
        return f"{indent}# {statement}" + (after if after in "#!" else f"\n{after.strip(';')}")

    return _RELATION.sub(relation, text), listed


def restated(text: str, got: Content, wanted: Content, changed: Collection[Place]) -> str:
    """Return the text with the `changed` cells and the variables as `wanted`, unless a default then interferes."""
    code = re.sub(f"{COMMENT}|{_OTHER_FORMULAS}", lambda found: " " * len(found[0]), text)
    formulas = [
        (found, split(found[1], "+"), [(re.split(r"[*?]", term)[-1].strip(), term) for term in split(found[3], "+")])
        for found in _FORMULA.finditer(code)
    ]
    gone, no_factors = set(got.names) - set(wanted.names), got.latent - wanted.latent

    def term(place: Place, name: str) -> str:
        was_fixed = any(value.fixed is not None for value in got.cells.get(place, ()))
        values = wanted.written(place) or (ZERO,) * len(got.cells[place])
        return term_text(name, [each.fixed for each in values], [each.label for each in values], was_fixed)

    written = {_place(left, found[2], name) for found, lefts, terms in formulas for left in lefts for name, _ in terms}
    added: dict[tuple[str, str], list[str]] = defaultdict(list)
    for place in changed:
        is_default = place.kind == "variance" and place not in got.cells and set(wanted.cells[place]) == {FREE}
        if place not in written and gone.isdisjoint(place[1:]) and not is_default:
            left, operator, right = _formula(place, wanted)
            added[left, operator].append(term(place, right))
    pieces, end, pending = [], 0, set(changed)
    for found, lefts, terms in formulas:
        rows = {}
        for left in lefts:
            kept = []
            for name, old in terms:
                place = _place(left, found[2], name)
                if left in gone or name in gone or (found[2] == "=~" and left in no_factors):
                    continue
                if place not in changed or (found[2], name) == ("=~", "0"):
                    kept.append(old)
                elif place in pending and place in wanted.cells:
                    kept.append(term(place, "1" if name == "0" else name))
                    pending.remove(place)
            more = added.pop((left, found[2]), [])
            rows[left] = more if more and (found[2], kept) == ("=~", ["0"]) else kept + more
        indent = "\n" + _BLANKS.findall(code, code.rfind("\n", 0, found.start()) + 1, found.start())[0]
        new = text[found.start() : found.end()]
        if any(row != [old for _, old in terms] for row in rows.values()):
            lines = [f"{left} {found[2]} {' + '.join(row)}" for left, row in rows.items() if row]
            new = indent.join(re.findall(COMMENT, new) + lines) + "\n" * bool(not lines and re.search(COMMENT, new))
        before = text[end : found.start()]
        # A formula that had a line to itself takes the line with it.
        alone = not new and re.search(r"\n[ \t]*\Z", before) and _LINE_END.match(text, found.end())
        pieces += [before.rpartition("\n")[0] if alone else before, new]
        end = found.end()
    end += len(rest_of_line := re.findall(r"^[ \t]*(?:[#!].*)?", text[end:])[0])
    text, tail = "".join(pieces) + rest_of_line, text[end:]
    lines = [f"{left} {operator} {' + '.join(terms)}" for (left, operator), terms in added.items()]
    mentioned = set(re.findall(_VARIABLE, re.sub(COMMENT, "", "\n".join([text, *lines]))))
    lines += [f"{name} =~ 0" for name in sorted(wanted.latent - got.latent) if (name, "=~") not in added]
    lines += [f"{name} ~~ {name}" for name in wanted.names if name not in mentioned | wanted.latent - got.latent]
    for weights, constant in sorted(wanted.equalities - got.equalities):
        terms_text = " + ".join(f"{number_text(weight)}*{label}".removeprefix("1*") for label, weight in weights)
        lines.append(f"{terms_text} == {number_text(constant)}")
    return (indent if formulas else "\n").join([text, *lines]).lstrip("\n") + tail
