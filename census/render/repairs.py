"""Say why a model is not identified, and which smallest changes would identify it."""

from itertools import count
from typing import Any, cast
from urllib.parse import urlencode

from census.formats.edges import name_text
from census.render.document import Block, Items, Link, Paragraph, Part, Text, cut, joined, rest_option
from census.render.parameters import edge_label, in_group, kind_of
from census.report.entries import CellName
from census.report.record import Lookup
from census.report.sections.general import ReasonEntry
from census.report.sections.repairs import ChangeEntry, Choices, ComponentRepairs, ModelRepair
from census.report.statements import counted, listed

_INSTRUMENT = Paragraph("An instrument for a variable is a measured cause of it that has no other tie to the model.")
_SHOWN = {False: 4, True: 12}
_SHOWN_COMPONENTS = {False: 2, True: 100}
# A link to a repaired graph holds all of it, so larger graphs get none.
_LINKED_VARIABLES = 50

# In these, {0} is the reason's first variable, {rest} the others, and {all} all of them.
_REASONS = {
    "no_scale": "{all} {has} no scale",
    "no_origin": "{all} {has} no fixed mean or intercept as origin",
    "no_indicator": "{0} has no indicator, and affects no observed variable",
    "one_indicator": "{0} has one indicator, {rest}, whose error variance is free",
    "two_indicators": "{0} has two indicators and is correlated with nothing",
    "rotation": "{all} share their indicators, and can be rotated into one another",
    "confounded": "the effect of {0} on {rest} is confounded, and lacks an instrument",
    "feedback": "{all} form a feedback loop that lacks instruments",
    "too_many_parameters": "there are more free parameters than observed variances, covariances and means",
    "entangled": "the parameters of {all} can be traded against one another",
    "several_solutions": "the equations for {all} have several separate solutions",
}
_NOUNS = {
    "loading": "the loading {0} -> {1}",
    "directed": "{0} -> {1}",
    "bidirected": "{0} <-> {1}",
    "variance": "the error variance of {0}",
    "intercept": "the intercept of {0}",
}


def _address(model: str) -> str:
    return "/?" + urlencode({"graph": model})


def _reason(entry: ReasonEntry) -> str:
    names, cells = entry["variables"], entry["parameters"]
    has = "has" if len(names) == 1 else "have"
    text = _REASONS[entry["kind"]].format(*map(name_text, names), all=listed(names), rest=listed(names[1:]), has=has)
    return text + (in_group(cells[0]) if len(set(map(in_group, cells))) == 1 else "")


def describe_reasons(result: Lookup, full: bool) -> list[Block]:
    if not (lines := list(dict.fromkeys(map(_reason, result["reasons"] or ())))):
        return []
    if full:
        return [Part("Why:", [Items(cut(lines, 100))], "reasons")]
    return [Items([("Why: ", joined(cut(lines, 4, where="--full"), "; "), ".")])]


def _cell(cell: CellName, result: Lookup) -> str:
    has_error = any(head == cell["nodes"][0] for _, head in result["graph"]["directed"])
    noun = _NOUNS[kind_of(cell)]
    if not has_error:
        noun = noun.replace("error ", "").replace("intercept", "mean")
    return noun.format(*map(name_text, cell["nodes"])) + in_group(cell)


def _change(change: ChangeEntry, result: Lookup) -> str:
    if variable := change["variable"]:
        return f"add an {change['kind']} for {name_text(variable)}"
    cells = " and ".join(_cell(cell, result) for cell in change["parameters"])
    return f"{change['kind']} {cells}" + (f" at {change['value']:g}" if change["kind"] == "fix" else "")


def _repair(repair: ModelRepair, result: Lookup, full: bool) -> Text:
    changes = [_change(change, result) for change in repair["changes"]]
    changes = [each + f" ({changes.count(each)} times)" * (changes.count(each) > 1) for each in dict.fromkeys(changes)]
    *first, last = cut(changes, 100 if full else 4, where=rest_option(full))
    text: Text = (joined(first), ", and " if isinstance(last, str) else ", ", last) if first else last
    if repair["model"]:
        text = Link(text, _address(repair["model"]))
    return text, " (which assumes that the effect asked for is zero)" * repair["removes_effect"]


def _repaired_graph(result: Lookup, changes: list[Any]) -> str:
    """Return the graph's edge text, less the edges among `changes` and with an instrument for each name among them."""
    graph = result["graph"]
    edges = [{"kind": kind, "nodes": pair} for kind in ("directed", "bidirected") for pair in graph[kind]]
    unused = (name for number in count(1) if (name := f"z{number}") not in graph["nodes"])
    added = [f"{next(unused)} -> {name_text(name)}" for name in changes if isinstance(name, str)]
    return ", ".join([*map(name_text, graph["nodes"]), *(edge_label(e) for e in edges if e not in changes), *added])


def _choices(action: str, noun: str, found: Choices, result: Lookup, full: bool) -> Text:
    sets: list[Text] = []
    for place, changes in enumerate(found["sets"][: _SHOWN[full]]):
        text = ", ".join(name_text(each) if isinstance(each, str) else edge_label(each) for each in changes)
        small = len(result["graph"]["nodes"]) <= _LINKED_VARIABLES
        link = Link(text, _address(_repaired_graph(result, changes))) if small else text
        sets.append((link, " (the very effect asked for)" * (len(found["sets"]) - place <= found["removing_effect"])))
    if not found["smallest"]:
        remark = f" (fewer may do, but not fewer than {found['at_least']})"
    else:
        remark = "" if found["complete"] else " (no fewer will do, but others may)"
    shown = cut(sets, len(sets), len(found["sets"]), rest_option(full))
    return f"{action} {counted(len(found['sets'][0]), noun)}{remark}: ", joined(shown, "; or ")


def _component(part: ComponentRepairs, result: Lookup, full: bool) -> Part:
    add = _choices("add an instrument for", "variable", part["instrument"], result, full)
    remove = _choices("remove", "edge", part["remove"], result, full)
    return Part(f"To identify all coefficients into {listed(part['nodes'])}, do one of these:", [Items([add, remove])])


def describe(result: Lookup, full: bool) -> list[Block]:
    if not (found := result["repairs"]):
        return []
    if "changes" not in found[0]:
        components = cast(list[ComponentRepairs], found)[: _SHOWN_COMPONENTS[full]]
        parts = [_component(part, result, full) for part in components]
        parts[-1].blocks = [*parts[-1].blocks, _INSTRUMENT]
        return [*parts, *map(Paragraph, cut([], 0, len(found) - len(parts), rest_option(full)))]
    repairs = cast(list[ModelRepair], found)
    aim = "the model" if all(repair["whole"] for repair in repairs) else "the effects among observed variables"
    # A repair of several changes takes two lines.
    shown = _SHOWN[full] if full or len(repairs[0]["changes"]) < 3 else 2
    lines = cut([_repair(repair, result, full) for repair in repairs], shown, where=rest_option(full))
    explained = any(change["kind"] == "instrument" for repair in repairs[:shown] for change in repair["changes"])
    return [Part(f"To identify {aim}, do one of these:", [Items(lines), *[_INSTRUMENT] * explained], "repairs")]
