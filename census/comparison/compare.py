"""Compare two models on the same observed variables."""

from census.comparison import graphs, models, reals
from census.comparison.result import SIDES, Comparison, SeparatingPolynomial
from census.errors import InputError, LimitReached
from census.formats.edges import graph_record
from census.graph.mixed import NamedGraph
from census.model.table import Model
from census.report.placement import placement
from census.report.statements import counted, listed
from census.report.subject import DEFAULT_TIMEOUT, Subject
from census.store.reader import Census
from census.worker import Worker


def _require_comparable(first: Model, second: Model) -> None:
    ours, theirs = ({model.names[node]: None for node in model.observed} for model in (first, second))
    lone = [name for name in ours if name not in theirs], [name for name in theirs if name not in ours]
    if any(lone):
        faults = [f"only the {side} has {listed(names)}" for side, names in zip(SIDES, lone, strict=True) if names]
        advice = "in edge text, a bare name adds one"
        raise InputError(f"the models need the same observed variables, but {' and '.join(faults)}; {advice}")
    if first.groups != second.groups:
        counts = f"the first has {counted(first.groups, 'group')} and the second {second.groups}"
        raise InputError(f"the models need the same groups, but {counts}; --groups sets their number for both")


def _class_ids(*subjects: Subject) -> list[int | None] | None:
    try:
        return [found.class_id if (found := subject.shared(placement)) else None for subject in subjects]
    except LimitReached:
        return None


def compare(
    first: Model, second: Model, census: Census, worker: Worker, timeout: float = DEFAULT_TIMEOUT
) -> Comparison:
    """Compare within one time limit for both. Polynomials number the variables as `first` does."""
    _require_comparable(first, second)
    ours, theirs = (Subject(model, census, worker, timeout, thorough=True) for model in (first, second))
    are_graphs = ours.mixed and theirs.mixed
    if are_graphs:
        aligned = theirs.graph.induced(list(map(second.names.index, first.names)))
        theirs = Subject(NamedGraph(aligned, first.names), census, worker, timeout, thorough=True)
    theirs.budget = ours.budget
    equation_verdicts = graphs.equation_verdicts if are_graphs else models.equation_verdicts
    model_verdicts = reals.model_verdicts if are_graphs else models.model_verdicts
    equations = equation_verdicts(ours, theirs)
    separating = [
        SeparatingPolynomial(vanishes_on=side, **constraint)
        for side, constraint in zip(SIDES, equations.constraints, strict=True)
        if constraint
    ]
    result = Comparison(
        first=graph_record(first),
        second=graph_record(theirs.named if are_graphs else second),
        notes=[f"{side}: {note}" for side, model in zip(SIDES, (first, second), strict=True) for note in model.notes],
        degrees_of_freedom=equations.freedom,
        class_ids=_class_ids(ours, theirs),
        same_ideal=equations.equal,
        markov_equivalent=equations.markov,
        trek_equivalent=equations.trek,
        first_in_second=equations.holds[1],
        second_in_first=equations.holds[0],
        separating_polynomials=separating if separating or equations.equal or not are_graphs else None,
        **model_verdicts(ours, theirs, equations),
        undecided=["degrees_of_freedom"] * (None in equations.freedom),
    )
    result["undecided"] += [key for key, value in result.items() if value is None and key != "separating_point"]
    if are_graphs and 0 < len(separating) < 2 - equations.holds.count(True):
        result["undecided"].append("separating_polynomials")
    if ours.budget.missing:
        result["notes"].append(f"comparison: a step was left out, as {ours.budget.missing}")
    return result
