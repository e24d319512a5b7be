"""The answers of `tools` as lines of text."""

from collections.abc import Iterator

from census.report.statements import (
    braced,
    cut_text,
    edges_text,
    formula_text,
    independence_text,
    listed,
    submatrix_text,
)
from census.report.tools import EXPANDED_NODES, Answer


def _entry(letter: str, entry: Answer, nodes: list[str]) -> str:
    a, b = (listed([name]) for name in entry["nodes"])
    return f"{letter}({a},{b}) = {formula_text(entry['formula'], nodes)}"


def trek_rule(answer: Answer) -> Iterator[str]:
    nodes = answer["graph"]["nodes"]
    for entry in answer["covariances"]:
        yield _entry("σ", entry, nodes)
        width = max((len(trek["trek"]) for trek in entry.get("treks", ())), default=0)
        for trek in entry.get("treks", ()):
            yield f"  {trek['trek']:{width}}   {formula_text(trek['monomial'], nodes)}"
    if not answer["acyclic"] and "treks" in answer["covariances"][0]:
        yield "Treks that go round a cycle are infinitely many: the sums include them, and the lists do not."


def components(answer: Answer) -> Iterator[str]:
    for component in answer["components"]:
        sources = f" with sources {braced(component['sources'])}" if component["sources"] else ""
        yield f"Component {braced(component['block'])}{sources}: {edges_text(component['graph'])}"
        for regression in component["regressions"]:
            yield f"  regress {listed([regression['node']])} on {listed(regression['on']) or 'nothing'}"
        if component.get("covariances", ()) is None:
            yield f"  τ is written out only for components of up to {EXPANDED_NODES} nodes"
        for entry in component.get("covariances") or ():
            yield f"  {_entry('τ', entry, answer['graph']['nodes'])}"
    yield "Tian's map τ gives a component the covariances of its regressions, with independent sources of variance 1."


def d_separation(answer: Answer) -> Iterator[str]:
    separator = answer["minimal_separator"]
    if answer["separated"]:
        yield f"d-separated: {independence_text(answer['first'], answer['second'], answer['given'])}"
        if separator != answer["given"]:
            yield f"{braced(separator) if separator else 'The empty set'} is enough."
        return
    yield f"d-connected, by {answer['walk']}"
    if separator is None:
        yield "No set d-separates them."
    else:
        yield f"{braced(separator) if separator else 'The empty set'} d-separates them."


def trek_separation(answer: Answer) -> Iterator[str]:
    full = min(len(answer["rows"]), len(answer["columns"]))
    verdict = "which is full" if answer["rank"] == full else f"less than {full}: a testable constraint"
    yield f"{submatrix_text(answer['rows'], answer['columns'])} has generic rank {answer['rank']}, {verdict}."
    yield f"No more, as {cut_text(answer['left_cut'], answer['right_cut'])}."
    if answer["treks"]:
        yield "No less, as these treks have no sided intersection:"
        yield from (f"  {trek}" for trek in answer["treks"])
