"""The text of `census fibre`."""

from typing import Any

from census.report.fit_text import parameter_label, table
from census.report.statements import formula_text, listed

_MEMBERSHIP = {
    True: "The covariance matrix is in the model.",
    False: "The covariance matrix is not in the model: no real parameters give it.",
    None: "Whether the covariance matrix is in the model is undecided: no real point of its fibre was found.",
}


def _equations(equations: list[str], names: list[str]) -> list[str]:
    return [f"    {formula_text(equation, names)} = 0" for equation in equations]


def _solutions(part: dict[str, Any]) -> list[str]:
    points = part["real_solutions"]
    rows = [
        [parameter_label("directed", edge), *(p["exact"][i] or f"{p['coefficients'][i]:.8g}" for p in points)]
        for i, edge in enumerate(part["edges"])
    ]
    if any(point["multiplicity"] > 1 for point in points):
        rows.append(["multiplicity", *(str(point["multiplicity"]) for point in points)])
    return table(["", *(f"solution {i + 1}" for i in range(len(points)))], rows) if points else []


def _component(part: dict[str, Any], names: list[str]) -> list[str]:
    title = f"Edges into {listed(part['nodes'])}: "
    if part["dimension"] == 0:
        lines = [f"{title}{len(part['real_solutions'])} real of {part['complex_solutions']} complex", *_solutions(part)]
    else:
        cut = ", where" if part["equations"] else ", with no equation"
        lines = [f"{title}dimension {part['dimension']}, degree {part['degree']}{cut}"]
        lines += _equations(part["equations"], names)
    if (singular := part["singular_locus"])["dimension"] >= 0:
        lines += ["  singular where" if singular["equations"] else "  singular everywhere"]
        lines += _equations(singular["equations"], names)
    return ["", *lines]


def fibre_text(record: dict[str, Any]) -> str:
    lines = [_MEMBERSHIP[record["in_model"]]]
    if record["dimension"] < 0:
        lines.append("No complex parameters give it either. Entries are taken exactly, so rounding can cause this.")
    else:
        singular = record["singular_dimension"]
        shape = "is smooth" if singular < 0 else f"has a singular locus of dimension {singular}"
        lines.append(f"Its fibre has dimension {record['dimension']} and degree {record['degree']}, and {shape}.")
    if learning := record["learning_coefficient"]:
        relation = "is" if learning["exact"] else "is at most"
        lines.append(f"The learning coefficient {relation} {learning['bound']:g} ({record['parameters']} parameters).")
    for part in record["components"]:
        if part["edges"]:
            lines += _component(part, record["graph"]["nodes"])
    return "\n".join([*lines, *(f"Note: {note}" for note in record["notes"])])
