"""Show constraints as small matrices whose determinants are zero."""

from census.formats.edges import name_text
from census.render.document import Block, Code, Items, Paragraph, Part, Table
from census.report.record import Lookup
from census.report.sections.determinants import DeterminantEntry, MinorEntry
from census.report.statements import counted

_SHOWN = 20


def _minor(rows: list[str], columns: list[str]) -> str:
    sides = [",".join(map(name_text, side)) for side in (rows, columns)]
    return "σ({},{})".format(*sides) if len(rows) == 1 else "|{}; {}|".format(*sides)


def _entry(entry: MinorEntry | None) -> str:
    return _minor(**entry) if entry else "0"


def _is_minor(equation: DeterminantEntry) -> bool:
    return all(entry and len(entry["rows"]) == 1 for row in equation["matrix"] for entry in row)


def _equation(equation: DeterminantEntry) -> str | Part:
    matrix = equation["matrix"]
    if _is_minor(equation):
        rows = [entry["rows"][0] for row in matrix if (entry := row[0])]
        return f"{_minor(rows, [entry['columns'][0] for entry in matrix[0] if entry])} = 0"
    return Part("0 = the determinant of", [Table([list(map(_entry, row)) for row in matrix])])


def describe(result: Lookup, full: bool) -> list[Block]:
    """Describe the determinants, and first those of minors, which the testable implications cannot show."""
    if (found := result["determinants"]) is None or (found["complete"] and not found["equations"]):
        return []
    equations = sorted(found["equations"], key=_is_minor)
    if not equations and not found["omitted"]:
        return [Paragraph("Constraints as determinants: the half-trek criterion gives none for this graph.")]
    blocks: list[Block] = [Items(list(map(_equation, equations[:_SHOWN])))]
    if len(equations) > _SHOWN:
        blocks.append(Paragraph((f"{len(equations) - _SHOWN:,} more are in ", Code("--json"), ".")))
    if found["complete"]:
        scope = "There is one equation for each degree of freedom."
    elif found["omitted"]:
        scope = f"The list is not complete: it omits {counted(found['omitted'], 'equation')} for lack of room."
    else:
        scope = "The list may not be complete, as the half-trek criterion does not identify every effect."
    blocks.append(Paragraph(f"|a,b; c,d| is the determinant of Σ's rows a, b and columns c, d. {scope}"))
    return [Part("Constraints as determinants:", blocks, "determinants")]
