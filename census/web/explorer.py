"""Answer the explorer's requests for a drawing after an edit, a report, and an export."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, Json

from census.errors import InputError
from census.formats.edges import edge_triples
from census.formats.layout import lay_out
from census.formats.options import DEFAULTS
from census.formats.read import format_name, model_from_text
from census.formats.svg import svg
from census.formats.write import formats_for, write_text
from census.model.table import Model
from census.render.data import json_text
from census.render.html import inline
from census.render.lookup import SHORT_KEYS
from census.report.question import question_of
from census.report.record import build_record
from census.report.subject import Subject
from census.web.editing.content import Content, Place, with_roles
from census.web.editing.edits import AS_DRAWN, Edit, edited, is_blank
from census.web.lookups import Site
from census.web.render import render
from census.web.report import algebra, equivalents, short_report

EXAMPLES = {
    "An instrument": "tax -> smoking -> weight\nsmoking <-> weight",
    "Factors": (
        "ability =~ verbal + maths + spatial\ndrive =~ effort + focus + grit\nsuccess =~ grades + income\n"
        "success ~ a*ability + b*drive\ngap := a - b"
    ),
    "Not identified": "training -> skill -> wage\nskill <-> wage\ntraining <-> wage\ntraining -> wage",
    "Two solutions": "a -> b -> c -> a",
    "Verma's graph": "1 -> 2 -> 3 -> 4\n1 -> 3\n2 <-> 4",
    "lavaan": "quantity ~ price + income\nprice ~ quantity + weather\nquantity ~~ price",
    "dagitty": (
        "dag {\n  lottery -> course -> salary\n  course <- drive -> salary\n"
        "  drive [latent]\n  course [exposure]\n  salary [outcome]\n}"
    ),
}
_DRAWN_EDGES = 1500
_SUFFIXES = {"edges": "txt", "lavaan": "lav", "macaulay2": "m2", "singular": "sing", "tikz": "tex", "mplus": "inp"}
_SUFFIXES |= dict.fromkeys(["semid", "networkx", "report"], "json")

_Coordinate = Annotated[float, Field(ge=-1e5, le=1e5)]
Places = dict[str, tuple[_Coordinate, _Coordinate]]
_OR_EMPTY = BeforeValidator(lambda text: text or "{}")


class State(BaseModel):
    """These are the fields of the explorer's form. `roles` and `places` are what the user has marked and moved."""

    graph: Annotated[str, AfterValidator(lambda text: text.replace("\r\n", "\n"))] = ""
    effect: str = ""
    roles: Annotated[Json[dict[str, str]], _OR_EMPTY] = {}
    places: Annotated[Json[Places], _OR_EMPTY] = {}


class Mark(BaseModel):
    """This part of a lookup's parameter styles its edge."""

    kind: str
    nodes: tuple[str, str]
    finite: bool | None
    degree: int | None


class DrawRequest(State):
    """`shown` has the places in the last drawing, which stay as long as the variables are the same."""

    edit: Edit | None = None
    shown: Places = {}
    marks: list[Mark] = []


class ReportRequest(State):
    full: bool = False


class ExportRequest(State):
    to: str


def _picture(model: Model, places: Places, marks: Sequence[Mapping[str, Any]]) -> tuple[str, Places]:
    kept = {node: complex(*places[name]) for node, name in enumerate(model.names) if name in places}
    layout = lay_out(model, kept)
    centres: Places = {
        name: (round(b.centre.real), round(b.centre.imag)) for name, b in zip(model.names, layout.boxes, strict=True)
    }
    return svg(model, [mark for mark in marks if centres.keys() >= set(mark["nodes"])], layout), centres


def drawing(asked: DrawRequest) -> dict[str, Any]:
    """Return the state after the edit, with its picture and what the editor shows of each variable and edge."""
    text, roles, places, notice = asked.graph, asked.roles, asked.places, ""
    if edit := asked.edit:
        text, roles, notice = edited(text, roles, edit)
        if edit.action == "rename" and edit.first in places:
            places[edit.value] = places.pop(edit.first)
    answer = {"graph": text, "roles": roles, "notice": notice, "svg": "", "nodes": [], "edges": [], "pinned": False}
    if is_blank(text):
        return answer
    model = with_roles(model_from_text(text, AS_DRAWN), roles)
    names, triples = model.names, list(edge_triples(model))
    if len(triples) > _DRAWN_EDGES:
        return answer | {"notice": f"A model with over {_DRAWN_EDGES:,} edges is not drawn."}
    # Places that most variables lack belong to another model, which the user has replaced.
    pinned = 2 * len(places.keys() & names) >= model.n or bool(edit and places)
    places = places if pinned else asked.shown if asked.shown.keys() == set(names) else {}
    picture, centres = _picture(model, places, [mark.model_dump() for mark in asked.marks])
    content = Content.of(model)

    def value(kind: Literal["directed", "bidirected", "variance"], a: int, b: int) -> str:
        fixed, label = content.cells[Place.of(kind, names[a], names[b])][0]
        return label or "" if fixed is None else f"{float(fixed):g}"

    nodes = [
        {"first": name, "place": centres[name], "latent": node in model.latent, "role": content.roles.get(name, "")}
        | {"value": value("variance", node, node)}
        for node, name in enumerate(names)
    ]
    edges = [
        {"first": names[a], "arrow": arrow, "second": names[b]}
        | {"value": value("directed" if arrow == "->" else "bidirected", a, b)}
        for a, arrow, b in triples
    ]
    return answer | {"svg": picture, "nodes": nodes, "edges": edges, "pinned": pinned}


def _subject(site: Site, state: State, thorough: bool = False) -> tuple[Subject, str]:
    """Return the subject, and a note if the effect does not fit the model: that must not keep the verdict back."""
    # An edge may stand for a latent variable, unless that has a role.
    drawn = Content.of(model_from_text(state.graph, AS_DRAWN)).latent if state.roles else set()
    reading = AS_DRAWN if any(map(state.roles.get, drawn)) else DEFAULTS
    model = with_roles(model_from_text(state.graph, reading), state.roles)
    try:
        question, note = question_of(model, filter(str.strip, [state.effect])), ""
    except InputError as error:
        question, note = question_of(model), f"The total effect was left out: {error}"
    return site.subject(model, question, thorough), note


def report(site: Site, asked: ReportRequest) -> dict[str, Any]:
    """Return the verdict and the short report, and the algebra if it is asked for or stored."""
    if is_blank(asked.graph):
        blank = "The model is empty. Click in the frame to place a variable, or type an edge."
        return {"verdict": blank, "style": "unknown", "short": "", "algebra": None, "marks": [], "formats": []}
    subject, note = _subject(site, asked, asked.full)
    full = asked.full or bool(subject.row)
    result = build_record(subject, None if full else SHORT_KEYS)
    short, folded = short_report(subject.model, result), None
    if full:
        blocks, cards = algebra(subject.model, result, short.blocks), equivalents(result)
        folded = render(
            "algebra.html", result=result, blocks=blocks, equivalents=cards, mixed=bool(subject.model.mixed)
        )
    return {
        "verdict": inline(short.verdict),
        "style": short.style,
        "short": render("short.html", blocks=short.blocks, note=note),
        "algebra": folded,
        "formats": formats_for(subject.model),
        "marks": [{key: each[key] for key in Mark.model_fields} for each in map(dict, result["parameters"] or ())],
    }


def export(site: Site, asked: ExportRequest) -> tuple[str, str]:
    """Return the name and the text of a file with the model, or for the format `report` with its lookup's JSON."""
    (subject, _), format = _subject(site, asked, asked.to == "report"), format_name(asked.to)
    drawn = with_roles(model_from_text(asked.graph, AS_DRAWN), asked.roles)
    if format == "report":
        text = json_text(build_record(subject))
    elif format == "svg":
        text, _ = _picture(drawn, asked.places, build_record(subject, ["parameters"])["parameters"] or ())
    else:
        text = write_text(subject.model, format)
    return f"{'report' if format == 'report' else 'model'}.{_SUFFIXES.get(format, format)}", text
