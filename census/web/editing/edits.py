"""An edit says what the model should become. The text is changed in place and read again, until it says just that.

Reading it again shows what a syntax's defaults have added, such as lavaan's covariances among predictors. A text that
cannot be changed in place is written anew, with its comments, and the user is told.
"""

import re
from contextlib import suppress
from copy import deepcopy
from fractions import Fraction
from typing import Literal, NamedTuple

from pydantic import BaseModel

from census.errors import InputError, excerpt
from census.formats.attributes import ROLES
from census.formats.builder import BOTH, Builder
from census.formats.detect import detect_format
from census.formats.expressions import NAME, NUMBER
from census.formats.options import ReadOptions
from census.formats.read import model_from_text
from census.formats.write import write_text
from census.model.table import Kind, Model
from census.web.editing import arrows, lavaan
from census.web.editing.content import FREE, Content, Place, Value, with_roles

# A latent variable that the user has drawn stays one, even if a bidirected edge could stand for it.
AS_DRAWN = ReadOptions(keep_latents=True)
_PASSES = 6


class Edit(BaseModel):
    """An edit acts on the variable `first`, or on its edge to `second`. `become` takes a model's text as `value`."""

    action: Literal["add", "erase", "rename", "latent", "role", "value", "become"]
    first: str = ""
    arrow: Literal["->", "<->", ""] = ""
    second: str = ""
    value: str = ""


class Edited(NamedTuple):
    """`roles` are those that the text's syntax cannot hold."""

    text: str
    roles: dict[str, str]
    notice: str = ""


def is_blank(text: str) -> bool:
    return not re.sub("#.*", "", text).strip()


def _value(text: str) -> Value:
    if re.fullmatch(rf"-?{NUMBER}", text) and len(text) < 20 and "e" not in text.lower():
        return Value(Fraction(text))
    if text and not re.fullmatch(NAME, text):
        raise InputError(f"{excerpt(text)} is neither a number to fix it at nor a label")
    return Value(None, text or None)


def _renamed(content: Content, old: str, new: str) -> Content:
    if new in content.names:
        raise InputError(f"there is a variable {excerpt(new)} already")

    def name(each: str) -> str:
        return new if each == old else each

    cells = {Place.of(kind, name(a), name(b)): values for (kind, a, b), values in content.cells.items()}
    roles = {name(each): role for each, role in content.roles.items()}
    return Content(list(map(name, content.names)), set(map(name, content.latent)), cells, roles, content.equalities)


def _repaired(content: Content, repaired: Content) -> Content:
    """Give a repaired model the user's labels, means and roles, which its text may lack and no repair changes."""
    for place, values in content.cells.items():
        if place in repaired.cells and len(values) == len(repaired.cells[place]):
            pairs = zip(values, repaired.cells[place], strict=True)
            repaired.cells[place] = tuple(Value(new.fixed, old.label or new.label) for old, new in pairs)
        elif place.kind == "intercept":
            repaired.cells[place] = values
    repaired.roles = content.roles
    return repaired


def _wanted(before: Content, edit: Edit, groups: int) -> Content:
    if edit.action == "become":
        return _repaired(before, Content.of(model_from_text(edit.value, AS_DRAWN)))
    content, name = deepcopy(before), edit.first
    kind: Kind = "bidirected" if edit.arrow == BOTH else "directed" if edit.arrow else "variance"
    place = Place.of(kind, name, edit.second if edit.arrow else name)
    if edit.action == "add" and not edit.arrow and name not in content.names:
        Builder().node(name)
        content.names.append(name)
    if unknown := [each for each in place[1:] if each not in content.names]:
        raise InputError(f"the model has no variable {excerpt(unknown[0])}")
    if edit.arrow:
        Builder().edge(name, edit.arrow, edit.second)
    match edit.action:
        case "add" if edit.arrow and all(value.fixed == 0 for value in content.cells.get(place, ())):
            content.cells[place] = (FREE,) * groups
        case "add":
            content.cells.setdefault(place, (FREE,) * groups)
        case "value" if _value(edit.value.strip()).fixed != 0 or not edit.arrow:
            content.cells[place] = (_value(edit.value.strip()),) * groups
        case "erase" | "value" if edit.arrow:
            content.cells.pop(place, None)
        case "erase":
            content.names.remove(name)
            content.latent.discard(name)
            content.roles.pop(name, None)
            content.cells = {place: values for place, values in content.cells.items() if name not in place[1:]}
        case "rename":
            Builder().node(edit.value)
            return _renamed(content, name, edit.value)
        case "latent":
            content.latent ^= {name}
            if content.roles.get(name) == "adjusted":
                del content.roles[name]
            content.cells[place] = (Value(Fraction(1)) if name in content.latent else FREE,) * groups
            content.cells.pop(Place("intercept", name, name), None)
        case "role" if edit.value == "adjusted" and name in content.latent:
            raise InputError(f"{excerpt(name)} is latent, so it cannot be adjusted for")
        case "role":
            content.roles[name] = edit.value if edit.value in ROLES else ""
    labels = content.labels
    content.equalities = {each for each in content.equalities if {label for label, _ in each.weights} <= labels}
    return content


def _changed(got: Content, wanted: Content) -> list[Place]:
    """Return the cells that differ. An intercept that the edit says nothing of is left to the defaults."""
    places = dict.fromkeys([*wanted.cells, *(place for place in got.cells if place.kind != "intercept")])
    return [place for place in places if got.written(place) != wanted.written(place)]


def _says(got: Content, wanted: Content) -> bool:
    same_variables = (set(got.names), got.latent) == (set(wanted.names), wanted.latent)
    return same_variables and got.equalities == wanted.equalities and not _changed(got, wanted)


def _in_place(text: str, format: str, got: Content, wanted: Content, options: ReadOptions) -> str | None:
    for _ in range(_PASSES):
        if format == "lavaan":
            text = lavaan.restated(text, got, wanted, _changed(got, wanted))
        elif format in ("edges", "dagitty", "dot"):
            text = arrows.restated(text, got, wanted, _changed(got, wanted), format)
        if _says(got := Content.of(model_from_text(text, options)), wanted):
            return text
    return None


def _with_new_name(text: str, format: str, old: str, new: str) -> str:
    if format == "lavaan":
        if not re.fullmatch(NAME, new):
            raise InputError(f"{excerpt(new)} is no name in lavaan, whose names have letters, digits, `.` and `_`")
        return re.sub(rf"{lavaan.COMMENT}|{NAME}", lambda found: new if found[0] == old else found[0], text)
    tokens = rf"{arrows.COMMENT}|{arrows.NAME}"
    return re.sub(tokens, lambda found: arrows.spelt(new) if arrows.name_of(found[0]) == old else found[0], text)


def _rewritten(text: str, format: str, wanted: Content, original: Model, options: ReadOptions) -> tuple[str, str]:
    """Return the model in the user's format if that can hold it, with the comments on top, and the format's name."""
    marks = {"lavaan": "#|!", "mplus": "!", "macaulay2": "-- "}.get(format, "#|//")
    # lavaan's writer explains its aliases afresh.
    found = re.findall(rf"{arrows.QUOTED}|# \S+ stands for \[.*|(?:{marks})(.*)", text)
    comments = "".join(f"# {each.strip()}\n" for each in found if each)
    model = wanted.model(original)
    for target in dict.fromkeys([format, "edges"] if not (wanted.labels or model.definitions) else []):
        with suppress(InputError):
            new = comments + write_text(model, target)
            if _says(Content.of(model_from_text(new, options)), wanted):
                return new, target
    return comments + write_text(model, "lavaan"), "lavaan"


def edited(text: str, roles: dict[str, str], edit: Edit) -> Edited:
    """Return the text after the edit. `roles` are those that the user has marked beside the text."""
    # A repair is one of the model that the report was about, in which edges may stand for the latent variables.
    options = ReadOptions() if edit.action == "become" and not model_from_text(text).latent else AS_DRAWN
    model = Model((), ()) if is_blank(text) else model_from_text(text, options)
    format, before = "edges" if is_blank(text) else detect_format(text), Content.of(with_roles(model, roles))
    format = format if format != "r" else "lavaan" if "~" in text else "dagitty"
    wanted, got, notice = _wanted(before, edit, model.groups), Content.of(model), ""
    if not wanted.names:
        return Edited("\n".join(re.findall("#.*", text)), {})
    if len(wanted.names) == len(wanted.latent):
        raise InputError("a model needs an observed variable")
    if format == "lavaan":
        text, unusable = lavaan.without_relations(text, before.labels - wanted.labels)
        notice = "".join(f"{excerpt(each)} has lost a label, and is now a comment. " for each in unusable[:5])
    new = _with_new_name(text, format, edit.first, edit.value) if edit.action == "rename" else text
    try:
        got = Content.of(model_from_text(new, options)) if edit.action == "rename" else got
        result = _in_place(new, format, got, wanted, options)
    except InputError:
        result = None
    if result is None:
        result, target = _rewritten(text, format, wanted, model, options)
        lost = [each.name for each in model.definitions if each not in wanted.model(model).definitions]
        notice += f"The text could not take this change in place, so it was written anew in the format `{target}`"
        notice += f"{f', without {excerpt(chr(32).join(lost))}' * bool(lost)}. Undo brings your text back."
    held = Content.of(model_from_text(result, options)).roles
    apart = {name: wanted.roles.get(name, "") for name in wanted.names}
    return Edited(result, {name: role for name, role in apart.items() if role != held.get(name, "")}, notice.strip())
