"""Which graphical criteria identify every edge, and what keeps the graph from being globally identifiable."""

from collections.abc import Collection
from contextlib import suppress

from census.criteria.definitions import CRITERIA, EXTENDS
from census.criteria.obstruction import describe_obstruction, named_obstruction
from census.errors import LimitReached
from census.graph.label import pair_count
from census.identify.degree import half_trek_unsolved, identification, is_finite_to_one
from census.report.degrees import quickly
from census.report.record import Record
from census.report.subject import Subject

ORDER = 40
KEYS = ("criteria", "obstruction")

# Up to these sizes a search takes a fraction of a second, and is not worth the worker's start.
_QUICK_NODES = {"instrumental_variables": 60} | dict.fromkeys(
    ("ancestral", "recursive", "edgewise_trek_separation", "combined"), 8
)


def _refuted(subject: Subject) -> bool:
    """Whether the degree is quickly seen not to be 1, so that no criterion can succeed."""
    with suppress(LimitReached):
        return not is_finite_to_one(subject.graph) or quickly(subject, identification).degree != 1
    return False


def _live(subject: Subject) -> dict[str, bool | None]:
    from census.criteria.search import Search

    graph = subject.graph
    verdicts: dict[str, bool | None] = {"htc": not half_trek_unsolved(graph)}
    if not verdicts["htc"] and _refuted(subject):
        return dict.fromkeys(CRITERIA, False)
    search = Search(graph)
    for name in [name for name in CRITERIA if name != "htc"]:
        if any(verdicts[weaker] for weaker in EXTENDS.get(name, ())):
            verdicts[name] = True
        elif graph.n <= _QUICK_NODES.get(name, graph.n):
            verdicts[name] = search.verdict(name)
        else:
            verdicts[name] = None
            with suppress(LimitReached):
                verdicts[name] = subject.attempt(search.verdict, name, share=0.2)
    return {name: verdicts[name] for name in CRITERIA}


def _verdicts(subject: Subject) -> dict[str, bool | None]:
    graph = subject.graph
    if len(graph.directed) + len(graph.bidirected) > pair_count(graph.n):
        return dict.fromkeys(CRITERIA, False)
    if rows := subject.stored("criteria"):
        return {name: not rows[0][f"{name}_missed"] for name in CRITERIA}
    return _live(subject)


def compute(subject: Subject, keys: Collection[str]) -> Record:
    record: Record = {"obstruction": named_obstruction(subject.named)} if "obstruction" in keys else {}
    if "criteria" in keys:
        record["criteria"] = _verdicts(subject)
        if None in record["criteria"].values():
            subject.undecided.append("criteria")
    return record


def describe(record: Record) -> list[str]:
    def titles(verdict: bool | None) -> str:
        return "; ".join(CRITERIA[name].title for name, found in record["criteria"].items() if found is verdict)

    lines = [f"Criteria that identify every edge: {titles(True) or 'none'}"]
    if titles(True) and titles(False):
        lines.append(f"Criteria that do not: {titles(False)}")
    if titles(None):
        lines.append(f"Criteria stopped at a limit: {titles(None)}")
    if record["obstruction"]:
        lines.append(f"Obstacle to global identifiability: {describe_obstruction(record['obstruction'])}")
    return lines
