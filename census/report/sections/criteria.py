"""Find which graphical criteria identify every edge, and what keeps a graph from being globally identifiable."""

from collections.abc import Collection
from contextlib import suppress
from typing import TypedDict

from census.criteria.definitions import CRITERIA, EXTENDS
from census.criteria.obstruction import Obstruction, named_obstruction
from census.errors import LimitReached
from census.graph.label import pair_count
from census.identify.degree import half_trek_unsolved, identification, is_finite_to_one
from census.report.degrees import quickly
from census.report.section import Findings, Section
from census.report.sections.general import verdict_of
from census.report.subject import Subject

# Up to these sizes a search takes a fraction of a second, and is not worth the worker's start.
_QUICK_NODES = {"instrumental_variables": 60} | dict.fromkeys(
    ("ancestral", "recursive", "edgewise_trek_separation", "combined"), 8
)
# The latent-factor criterion goes to the worker if its search for some node has more branches than this.
_QUICK_BRANCHES = 200


class CriteriaKeys(TypedDict, total=False):
    criteria: dict[str, bool | None] | None
    obstruction: Obstruction | None
    lf_htc: bool | None


def _refuted(subject: Subject) -> bool:
    """Return whether the degree is quickly seen not to be 1, so that no criterion can succeed."""
    with suppress(LimitReached):
        return not is_finite_to_one(subject.graph) or quickly(subject, identification).degree != 1
    return False


def _searched(subject: Subject) -> Findings:
    from census.criteria.search import CriteriaSearch

    graph = subject.graph
    verdicts: dict[str, bool | None] = {"htc": not half_trek_unsolved(graph)}
    if not verdicts["htc"] and _refuted(subject):
        return Findings(CriteriaKeys(criteria=dict.fromkeys(CRITERIA, False)))
    search, stopped = CriteriaSearch(graph), {}
    for name in [name for name in CRITERIA if name != "htc"]:
        if any(verdicts[weaker] for weaker in EXTENDS.get(name, ())):
            verdicts[name] = True
        else:
            try:
                quick = graph.n <= _QUICK_NODES.get(name, graph.n)
                verdicts[name] = subject.attempt(search.verdict, name, share=0.2, here=quick)
            except LimitReached as limit:
                verdicts[name], stopped["criteria"] = None, limit
    if None in verdicts.values():
        stopped.setdefault("criteria", LimitReached("a search passed its limit on work"))
    return Findings(CriteriaKeys(criteria={name: verdicts[name] for name in CRITERIA}), stopped)


def _criteria(subject: Subject, keys: Collection[str]) -> Findings:
    graph = subject.graph
    if len(graph.directed) + len(graph.bidirected) > pair_count(graph.n):
        return Findings(CriteriaKeys(criteria=dict.fromkeys(CRITERIA, False)))
    if row := subject.graph_row("criteria"):
        return Findings(CriteriaKeys(criteria={name: not row[f"{name}_missed"] for name in CRITERIA}))
    return _searched(subject)


def _obstruction(subject: Subject, keys: Collection[str]) -> Findings:
    return Findings(CriteriaKeys(obstruction=named_obstruction(subject.named)))


def _has_factors(subject: Subject) -> bool:
    return bool(subject.model.latent or subject.model.replaced)


def _latent_half_trek(subject: Subject, keys: Collection[str]) -> Findings:
    from census.criteria.factor_graph import FactorGraph, covers

    if not covers(subject.model):
        return Findings(CriteriaKeys(lf_htc=None))
    factors = FactorGraph(subject.model)
    verdict = factors.verdict(_QUICK_BRANCHES)
    if verdict is None:
        # A search can take exponential time to fail, which it must where the effects are not identified.
        from census.identify.general.factor_models import effects_among_observed

        _, answer = effects_among_observed(verdict_of(subject))
        refuted = answer.finite is False or (answer.degree or 1) > 1
        verdict = False if refuted else subject.attempt(factors.verdict, share=0.5)
    return Findings(CriteriaKeys(lf_htc=verdict))


SECTIONS = (
    Section(("criteria",), _criteria),
    Section(("obstruction",), _obstruction),
    Section(("lf_htc",), _latent_half_trek, _has_factors),
)
