"""A comparison as lines of text."""

from collections.abc import Iterator

from census.report.comparison import SIDES
from census.report.record import Record
from census.report.statements import minor_text, polynomial_text

_ANSWERS = {True: "yes", False: "no", None: "undecided within the limits"}
_MODELS = {"yes": "yes", "up_to_null_set": "yes, up to a null set", "no": "no", "undecided": "undecided"}


def _nesting(comparison: Record) -> str:
    inside = comparison["first_in_second"], comparison["second_in_first"]
    if inside == (None, None):
        return _ANSWERS[None]
    if inside == (False, False):
        return "neither is in the other"
    if True not in inside:
        outside, other = SIDES if inside[0] is False else SIDES[::-1]
        return f"the {outside} is not in the {other}; the reverse is {_ANSWERS[None]}"
    smaller, larger = SIDES if inside[0] else SIDES[::-1]
    text, freedom = f"the {smaller} satisfies all constraints of the {larger}", comparison["degrees_of_freedom"]
    return text if None in freedom else f"{text}; the degrees of freedom differ by {abs(freedom[0] - freedom[1])}"


def _constraint(found: Record, nodes: list[str]) -> str:
    if "rows" in found:
        return minor_text(found["rows"], found["columns"])
    if found["degree"] is None:
        return "the resultant of two polynomials, which --json gives"
    return polynomial_text(found["polynomial"], found["degree"], found["terms"], nodes)


def describe(comparison: Record) -> Iterator[str]:
    yield from (f"Note on the {note}" for note in comparison["notes"])
    yield f"Same model: {_MODELS[comparison['same_model']]} ({comparison['grounds']})"
    if comparison["separating_point"]:
        yield "  --json gives the parameters of a point in that set"
    yield f"Same ideal (polynomial constraints): {_ANSWERS[comparison['same_ideal']]}"
    yield f"Markov equivalent (independences): {_ANSWERS[comparison['markov_equivalent']]}"
    yield f"Trek equivalent (vanishing minors): {_ANSWERS[comparison['trek_equivalent']]}"
    first, second = ("undecided" if count is None else count for count in comparison["degrees_of_freedom"])
    yield f"Degrees of freedom: {first} and {second}"
    if not comparison["same_ideal"]:
        yield f"Nested: {_nesting(comparison)}"
    for found in comparison["separating_polynomials"] or ():
        yield f"Only the {found['vanishes_on']} implies: {_constraint(found, comparison['first']['nodes'])}"
    listed = [found["vanishes_on"] for found in comparison["separating_polynomials"] or ()]
    for side, other in SIDES, SIDES[::-1]:
        if comparison[f"{other}_in_{side}"] is False and side not in listed:
            yield f"The {side} has a constraint that the {other} lacks, but none was found within the limits."
