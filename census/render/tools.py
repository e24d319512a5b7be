"""Put the trek rule, mixed components and separations into words."""

from census.algebra.formula import Formula
from census.formats.edges import name_text
from census.render.document import Block, Items, Math, Part, Table, Text, joined
from census.report import tools
from census.report.statements import braced, cut_text, edges_text, independence_text, listed, submatrix_text


def _entry(letter: str, entry: tools.Covariance, nodes: list[str]) -> Text:
    return f"{letter}({','.join(map(name_text, entry['nodes']))}) = ", Math(entry["formula"], nodes)


def trek_rule(answer: tools.Covariances) -> list[Block]:
    nodes = answer["graph"]["nodes"]
    lines: list[Text | Block] = []
    for entry in answer["covariances"]:
        treks = [(trek["trek"], Math(trek["monomial"], nodes)) for trek in entry.get("treks", ())]
        lines.append(Part(_entry("σ", entry, nodes), [Table(treks)] * bool(treks)))
    if fixed := [
        (Math(Formula(symbol), nodes), " = ", Math(value, nodes)) for symbol, value in answer["fixed"].items()
    ]:
        lines.append(("The model fixes ", joined(fixed), "."))
    if not answer["acyclic"] and "treks" in answer["covariances"][0]:
        lines.append("Treks that go round a cycle are infinitely many: the sums include them, and the lists do not.")
    return [Items(lines)]


def components(answer: tools.Components) -> list[Block]:
    parts: list[Text | Block] = []
    for component in answer["components"]:
        lines: list[Text] = [
            f"regress {name_text(each['node'])} on {listed(each['on']) or 'nothing'}"
            for each in component["regressions"]
        ]
        if (entries := component.get("covariances", [])) is None:
            lines.append(f"τ is written out only for components of up to {tools.EXPANDED_NODES} nodes")
        lines += [_entry("τ", entry, answer["graph"]["nodes"]) for entry in entries or ()]
        sources = f" with sources {braced(component['sources'])}" if component["sources"] else ""
        parts.append(
            Part(f"Component {braced(component['block'])}{sources}: {edges_text(component['graph'])}", [Items(lines)])
        )
    meaning = (
        "Tian's map τ gives a component the covariances of its regressions, with independent sources of variance 1."
    )
    return [Items([*parts, meaning])]


def _whole_set(names: list[str]) -> str:
    return "{" + listed(names, len(names)) + "}" if names else "The empty set"


def d_separation(answer: tools.DSeparation) -> list[Block]:
    part, smallest = answer["minimal_separator"], answer["smallest_separator"]
    if part is not None and answer["separated"]:
        lines = [f"d-separated: {independence_text(answer['first'], answer['second'], answer['given'])}"]
        lines += [f"{_whole_set(part)} is enough."] * (part != answer["given"])
        if smallest is None or len(smallest) >= len(part):
            return [Items(lines)]
    else:
        lines = [f"d-connected, by {answer['walk']}"]
    if smallest is None:
        return [Items([*lines, "No set of observed nodes d-separates them."])]
    return [
        Items([*lines, f"{_whole_set(smallest)} d-separates them" + ", and no smaller set does" * bool(smallest) + "."])
    ]


def trek_separation(answer: tools.TrekSeparation) -> list[Block]:
    full, rank, treks = min(len(answer["rows"]), len(answer["columns"])), answer["rank"], answer["treks"]
    verdict = "which is full" if rank == full else f"less than {full}" + ": a testable constraint" * answer["observed"]
    lines: list[Text | Block] = [
        f"{submatrix_text(answer['rows'], answer['columns'])} has generic rank {rank}, {verdict}."
    ]
    if rank < len(treks):
        lines.append(f"Without its fixed values and equalities, the model would give it rank {len(treks)}.")
    lines.append(f"No more, as {cut_text(answer['left_cut'], answer['right_cut'])}.")
    if treks:
        lines.append(Part("No less, as these treks have no sided intersection:", [Items(treks)]))
    return [Items(lines)]
