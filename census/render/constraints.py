"""Put the constraints that test a model into words."""

from collections import Counter
from math import comb

from census.formats.edges import name_text
from census.render.document import Block, Code, Items, Paragraph, Part, Text, cut
from census.report.implied import BoundEntry, Constraints, IndependenceEntry, VermaEntry
from census.report.record import Lookup
from census.report.statements import (
    braced,
    counted,
    cut_text,
    edges_text,
    independence_text,
    minor_text,
    only_through_text,
    submatrix_text,
    uncorrelated_text,
)

_SHOWN_IN_FULL, _SHOWN_IN_SHORT, _NAMES_IN_SHORT = 50, 3, 5
_EXPLAINED = {
    "independence": " Independences explain the whole ideal.",
    "minor": " Vanishing minors explain the whole ideal, and independences alone do not.",
    "verma": " Verma-type constraints explain the whole ideal, and minors alone do not.",
    "other": " Even so, these kinds do not explain the whole ideal.",
}


def _freedom_text(count: int) -> str:
    return counted(count, "degree of freedom", "degrees of freedom")


def _bound_text(bound: BoundEntry) -> str:
    rows, columns, rank = bound["rows"], bound["columns"], bound["rank"]
    square = len(rows) == len(columns) == rank + 1
    claim = minor_text(rows, columns) if square else f"{submatrix_text(rows, columns)} has rank at most {rank}"
    return f"{claim}, as {cut_text(bound['left_cut'], bound['right_cut'])}"


def _verma_text(constraint: VermaEntry, nodes: list[str]) -> str:
    steps = []
    for step in constraint["chain"]:
        steps += [f"the ancestral set {braced(step['ancestral'])}"] * (step["ancestral"] != nodes)
        steps.append(f"the mixed component of {braced(step['block'])}")
    where = f" in the equivalent graph {edges_text(constraint['graph'])}" if constraint["graph"] else ""
    claim = minor_text(constraint["rows"], constraint["columns"])
    return f"Verma-type: {claim} after passing to {', then '.join(steps)}{where}"


def _completeness(found: Constraints) -> str:
    untested, restrictions = found["untested"], found["from_restrictions"]
    if found["omitted"]:
        return f"The list is not complete: it omits {counted(found['omitted'], 'independence')} given larger sets."
    if found["complete"]:
        return "The list is complete: it tests every degree of freedom." + _EXPLAINED.get(
            found["explained_by"] or "", ""
        )
    restricted = f"Fixed values and equalities give a further {_freedom_text(restrictions)}. " if restrictions else ""
    if untested is None:
        return f"{restricted}Counting what the list tests was too costly, so it may not be complete."
    if not (left := untested - (restrictions or 0)):
        return restricted.strip()
    if not found["exhaustive"]:
        return f"{restricted}The list is not complete: it leaves {_freedom_text(left)} to other constraints."
    kinds = "d-separation, trek separation or Verma-type constraint"
    if not (found["independences"] or found["minors"] or found["verma"]):
        return f"The graph has no {kinds}."
    return f"The list is not complete: it leaves {_freedom_text(left)} that no {kinds} tests."


def _plain_bound(bound: BoundEntry) -> tuple[str, str]:
    """Return a bound in plain words, and an example with its explanation if it is about tetrads."""
    shared = [name for name in bound["rows"] if name in bound["columns"]]
    few, many = sorted(([n for n in side if n not in shared] for side in (bound["columns"], bound["rows"])), key=len)
    through = list(dict.fromkeys(name for name in bound["left_cut"] + bound["right_cut"] if name not in shared))
    claim = only_through_text(few, many, through or shared, shared, _NAMES_IN_SHORT)
    if shared or bound["rank"] > 1:
        return claim, ""
    a, b, c, d = map(name_text, few[:2] + many[:2])
    example = f"A tetrad is an equation such as cov({a},{c})·cov({b},{d}) = cov({a},{d})·cov({b},{c})."
    return f"{claim} ({counted(comb(len(few), 2) * comb(len(many), 2), 'tetrad')})", example


def _merged(entries: list[IndependenceEntry], most: int) -> tuple[list[IndependenceEntry], int]:
    """Join statements that differ on one side only. Return the first `most` results, and how many they stand for."""
    merged: list[IndependenceEntry] = []
    used = 0
    for entry in entries:
        used += 1
        for each in (each for each in merged if each["given"] == entry["given"]):
            if each["first"] == entry["first"]:
                each["second"] = each["second"] + entry["second"]
                break
            if each["second"] == entry["second"]:
                each["first"] = each["first"] + entry["first"]
                break
        else:
            merged += [entry.copy()] if (fits := len(merged) < most) else []
            used -= not fits
    return merged, used


def _short(found: Constraints, freedom: int | None) -> list[Block]:
    """Show a few statements of each kind, and one bound for each factor before a second one for any."""
    seen, turns = Counter[tuple[str, ...]](), list[tuple[int, int]]()
    for bound in found["minors"]:
        seen[through := (*bound["left_cut"], *bound["right_cut"])] += 1
        turns.append((seen[through], len(turns)))
    room = _SHOWN_IN_SHORT - bool(found["verma"])
    bounds = [_plain_bound(found["minors"][place]) for _, place in sorted(turns)[: room - bool(found["independences"])]]
    independences, used = _merged(found["independences"], room - len(bounds))
    lines: list[Text] = [uncorrelated_text(**each, most=_NAMES_IN_SHORT) for each in independences]
    lines += [claim for claim, _ in bounds]
    if found["verma"]:
        lines.append(("an equation among the covariances that is no simple independence; ", Code("--full"), " has it"))
    total = len(found["independences"]) - used + len(independences) + len(found["minors"]) + len(found["verma"])
    notes = [example for _, example in bounds if example][:1]
    restricted = found["untested"] == found["from_restrictions"]
    if found["untested"] and not total:
        tested = "only its fixed values and equalities" if restricted else "it as a whole"
        notes.append(f"No independence or tetrad was found. The model's chi-square tests {tested}.")
    elif found["untested"] and freedom is not None:
        rest = "comes from fixed values and equalities" if restricted else "is left to the model's chi-square"
        notes.append(f"The list tests {freedom - found['untested']:,} of them; the rest {rest}.")
    elif not found["complete"]:
        notes.append("The list may not be complete." if total else "The search found none, though some may exist.")
    return [Items(cut(lines, _SHOWN_IN_SHORT, total, "--full")), Items(notes)]


def describe(result: Lookup, full: bool) -> list[Block]:
    freedom, found = result.get("degrees_of_freedom"), result["constraints"]
    if freedom == 0:
        return [Paragraph("Testable implications: none, as the model has 0 degrees of freedom.")]
    heading = "Testable implications" + ("" if freedom is None else f" ({_freedom_text(freedom)})")
    if found is None:
        return []
    if not full:
        return [Part(f"{heading}:", _short(found, freedom), "constraints")]
    lines: list[Text] = [independence_text(**entry) for entry in found["independences"]]
    lines = cut(lines, _SHOWN_IN_FULL) + cut([*map(_bound_text, found["minors"])], _SHOWN_IN_FULL)
    lines += cut([_verma_text(entry, result["graph"]["nodes"]) for entry in found["verma"]], _SHOWN_IN_FULL)
    return [Part(f"{heading}:", [Items(lines), Paragraph(_completeness(found))], "constraints")]
