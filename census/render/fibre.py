"""Write the report of `census fibre`."""

from census.algebra.formula import Formula
from census.formats.edges import name_text
from census.geometry.fibre_result import ComponentFibre, FibreResult
from census.render.document import Block, Items, Math, Part, Table, Text
from census.report.statements import listed

_MEMBERSHIP = {
    True: "The covariance matrix is in the model.",
    False: "The covariance matrix is not in the model: no real parameters give it.",
    None: "Whether the covariance matrix is in the model is undecided: no real point of its fibre was found.",
}


def _equations(equations: list[Formula], names: list[str]) -> Items:
    return Items([(Math(equation, names), " = 0") for equation in equations])


def _component(part: ComponentFibre, names: list[str]) -> Part:
    blocks: list[Block] = []
    if (points := part["real_solutions"]) is None:
        cut = ", where" if part["equations"] else ", with no equation"
        summary = f"dimension {part['dimension']}, degree {part['degree']}{cut}"
        blocks.append(_equations(part["equations"], names))
    else:
        summary = f"{len(points)} real of {part['complex_solutions']} complex"
        rows = [
            [" -> ".join(map(name_text, edge)), *(p["exact"][i] or f"{p['coefficients'][i]:.8g}" for p in points)]
            for i, edge in enumerate(part["edges"])
        ]
        if any(point["multiplicity"] > 1 for point in points):
            rows.append(["multiplicity", *(str(point["multiplicity"]) for point in points)])
        header = ["", *(f"solution {i + 1}" for i in range(len(points)))]
        blocks += [Table(rows, header, numeric=range(1, len(header)))] if points else []
    if (singular := part["singular_locus"])["dimension"] >= 0:
        heading = "singular where" if singular["equations"] else "singular everywhere"
        blocks.append(Part(heading, [_equations(singular["equations"], names)]))
    return Part(f"Edges into {listed(part['nodes'])}: {summary}", blocks)


def describe(result: FibreResult) -> list[Block]:
    lines: list[Text] = [_MEMBERSHIP[result["in_model"]]]
    if result["dimension"] < 0:
        lines.append("No complex parameters give it either. Entries are taken exactly, so rounding can cause this.")
    else:
        singular = result["singular_dimension"]
        shape = "is smooth" if singular < 0 else f"has a singular locus of dimension {singular}"
        lines.append(f"Its fibre has dimension {result['dimension']} and degree {result['degree']}, and {shape}.")
    if learning := result["learning_coefficient"]:
        relation = "is" if learning["exact"] else "is at most"
        lines.append(f"The learning coefficient {relation} {learning['bound']:g} ({result['parameters']} parameters).")
    lines += [f"Note: {note}" for note in result["notes"]]
    return [
        Items(lines),
        *(_component(part, result["graph"]["nodes"]) for part in result["components"] if part["edges"]),
    ]
