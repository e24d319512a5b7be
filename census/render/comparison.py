"""Put the comparison of two models into words."""

from census.comparison.result import SIDES, Comparison, SeparatingPolynomial
from census.render.document import Block, Code, Items, Link, Math, Paragraph, Styled, Table, Text
from census.report.statements import counted, minor_text

_ANSWERS = {True: "yes", False: "no", None: "undecided within the limits"}
_MODELS = {"yes": "yes", "up_to_null_set": "yes, up to a null set", "no": "no", "undecided": "undecided"}
_STYLES = {"yes": "good", "up_to_null_set": "good", "no": "bad", "undecided": "unknown"}
_SHOWN_TERMS = 8


def _nesting(result: Comparison) -> str:
    inside = result["first_in_second"], result["second_in_first"]
    if inside == (None, None):
        return _ANSWERS[None]
    if inside == (False, False):
        return "neither is in the other"
    if True not in inside:
        outside, other = SIDES if inside[0] is False else SIDES[::-1]
        return f"the {outside} is not in the {other}; the reverse is {_ANSWERS[None]}"
    smaller, larger = SIDES if inside[0] else SIDES[::-1]
    text, (first, second) = f"the {smaller} satisfies all constraints of the {larger}", result["degrees_of_freedom"]
    return (
        text if first is None or second is None else f"{text}; the degrees of freedom differ by {abs(first - second)}"
    )


def _constraint(found: SeparatingPolynomial, nodes: list[str]) -> Text:
    if "rows" in found:
        return minor_text(found["rows"], found["columns"])
    if (terms := found["terms"]) is None:
        return "the resultant of two polynomials, which ", Code("--json"), " gives"
    if terms > _SHOWN_TERMS:
        return (
            f"a polynomial of degree {found['degree']} with {counted(terms, 'term')}, which ",
            Code("--json"),
            " gives",
        )
    return Math(found["polynomial"], nodes), " = 0"


def _answers(result: Comparison) -> list[tuple[str, Text]]:
    verdict, smaller = result["same_model"], result["proper_part"]
    rows: list[tuple[str, Text]] = [
        ("Same model", (Styled(_MODELS[verdict], _STYLES[verdict]), f" ({result['grounds']})"))
    ]
    if result["same_ideal"] and verdict == "undecided":
        rows.insert(0, ("Equivalent as far as equations go", Styled("yes", "good")))
    if smaller in SIDES:
        rows.append(("Proper part", f"the {smaller} model lies within the other, up to a null set, and is smaller"))
    elif result["same_ideal"] and verdict == "no":
        rows.append(("Proper part", "neither model lies within the other" if smaller == "neither" else "undecided"))
    freedom = ("undecided" if count is None else str(count) for count in result["degrees_of_freedom"])
    rows += [
        ("Same ideal (polynomial constraints)", _ANSWERS[result["same_ideal"]]),
        ("Markov equivalent (independences)", _ANSWERS[result["markov_equivalent"]]),
        ("Trek equivalent (vanishing minors)", _ANSWERS[result["trek_equivalent"]]),
        ("Degrees of freedom", " and ".join(freedom)),
    ]
    if (classes := result["class_ids"]) and all(classes):
        ours, theirs = (Link(str(class_id), f"/class/{class_id}") for class_id in classes)
        rows.append(("Class, whatever the names", (ours, " for both") if ours == theirs else (ours, " and ", theirs)))
    rows += [] if result["same_ideal"] else [("Nested", _nesting(result))]
    separating = result["separating_polynomials"] or ()
    return rows + [
        (f"Only the {each['vanishes_on']} implies", _constraint(each, result["first"]["nodes"])) for each in separating
    ]


def describe(result: Comparison, as_table: bool = False) -> list[Block]:
    """Return the report. Its answers are a line each, or for a page or a notebook the rows of a table."""
    notes, answers = [f"Note on the {note}" for note in result["notes"]], _answers(result)
    remarks: list[Text] = []
    if point := result["separating_point"]:
        remarks.append((Code("--json"), f" gives parameters of the {point['model']} that the other cannot match."))
    listed = [found["vanishes_on"] for found in result["separating_polynomials"] or ()]
    for side, held in zip(SIDES, (result["second_in_first"], result["first_in_second"]), strict=True):
        if held is False and side not in listed and "separating_polynomials" in result["undecided"]:
            remarks.append(f"The {side} has a constraint that the other lacks, but none was found within the limits.")
    if as_table:
        return [Table(answers), *map(Paragraph, [*remarks, *notes])]
    return [Items([*notes, *((question, ": ", answer) for question, answer in answers), *remarks])]
