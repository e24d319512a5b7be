"""Estimate a model by maximum likelihood, and build the result that `census fit` prints."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, get_args

from census.errors import InputError, excerpt
from census.fitting.admissibility import faults
from census.fitting.bounds import within_bounds
from census.fitting.data import DataOptions, read_samples
from census.fitting.diagnostics import Diagnostics
from census.fitting.estimation import Estimation
from census.fitting.indices import chi_square_tail, group_statistic, indices, saturated_log_likelihood
from census.fitting.quantities import Quantities
from census.fitting.result import FitResult, in_group
from census.fitting.sample import Sample
from census.formats.edges import graph_record
from census.formats.options import ReadOptions
from census.identify.general.verdict import Verdict
from census.model.definitions import labels_in
from census.model.parametrisation import parametrise
from census.model.restrictions import restricted_means
from census.model.table import Kind, Model
from census.worker import Budget


def read_for_fit(
    read: Callable[[ReadOptions], Model], reading: ReadOptions, data: Any, options: DataOptions
) -> tuple[Model, list[Sample]]:
    """Read a model and its data. Only the data tell the number of groups, so the model may be read again."""
    model = read(reading)
    if model.groups > 1 and not options.group:
        raise InputError(f"the model has {model.groups} groups; name the column that holds them with --group")
    if not model.observed:
        raise InputError("the model has no observed variable")
    samples = read_samples(data, [model.names[node] for node in model.observed], options)
    if options.group:
        model = read(reading._replace(groups=len(samples)))
    if len(samples) != model.groups:
        labels = excerpt(", ".join(sample.label or "" for sample in samples))
        raise InputError(f"the model has {model.groups} groups, but the data have {len(samples)}: {labels}")
    return model, samples


def _without_means(model: Model) -> Model:
    """Leave out intercepts that fit any means, as those of every Mplus input may, since a matrix has none."""
    cells = tuple(cell for cell in model.cells if cell.kind != "intercept")
    used = {label for _, expression in model.definitions + model.inequalities for label in labels_in(expression)}
    used |= {label for equality in model.equalities for label, _ in equality.weights}
    if restricted_means(model) or used - {cell.label for cell in cells}:
        raise InputError("the model says something about means, but the matrix has none; add a row `Mean` to it")
    return replace(model, cells=cells, notes=(*model.notes, "The matrix has no means, so no intercept is estimated."))


def _estimate(
    model: Model, samples: Sequence[Sample], budget: Budget, thorough: bool, verdict: Callable[[], Verdict]
) -> Estimation:
    # Each route's modules take time to load, and a fit needs only one of them.
    if model.without_free_means.mixed:
        from census.fitting.components import estimate_graph

        return estimate_graph(model, samples[0], budget.attempt, thorough)
    from census.fitting.general import estimate_model

    return estimate_model(model, samples, verdict())


def _estimate_within_bounds(model: Model, samples: Sequence[Sample], budget: Budget) -> tuple[Model, Estimation]:
    """Fit a model with inequalities. As in lavaan, one that binds adds no degree of freedom."""
    from census.fitting.general import estimate_model

    tightened, estimation = within_bounds(model, lambda each: estimate_model(each, samples, Verdict(each, budget)))
    if binding := len(tightened.equalities) - len(model.equalities):
        estimation.dimension = Verdict(model, budget).dimension or estimation.dimension + binding
    return tightened, estimation


def fit(
    model: Model,
    samples: Sequence[Sample],
    budget: Budget,
    effects: Sequence[tuple[int, int]] = (),
    thorough: bool = True,
) -> FitResult:
    """Fit a model to a sample for each of its groups. `effects` are pairs (cause, outcome).

    The budget bounds the exact computations. Unless `thorough`, saddle points are sought only in case of doubt.
    """
    if model.has_means and samples[0].means is None:
        model = _without_means(model)
    tightened, estimation = _estimate_within_bounds(model, samples, budget) if model.inequalities else (model, None)
    verdict = cache(lambda: Verdict(tightened, budget))
    estimation = estimation or _estimate(model, samples, budget, thorough, verdict)
    order = [position for position, affine in enumerate(parametrise(model).cells) if affine.terms]
    if model.without_free_means.mixed:
        order.sort(key=lambda position: (get_args(Kind).index(model.cells[position].kind), model.cells[position].nodes))
    quantities, diagnostics = Quantities(model, estimation, order, verdict), Diagnostics(model, samples)
    size, freedom = sum(sample.size for sample in samples), model.moment_count - estimation.dimension
    statistic = size * estimation.misfit if estimation.misfit > 1e-13 else 0.0
    log_likelihood = saturated_log_likelihood(samples, range(len(model.observed))) - statistic / 2
    fit_indices, conditional = indices(model, samples, estimation, statistic, log_likelihood)
    found = [faults(model, values, estimation.determined) for values in estimation.solutions[: estimation.up_to_sign]]
    return {
        "graph": graph_record(model),
        "sample_size": size,
        "parameters": quantities.parameters(),
        "fixed": quantities.fixed(),
        "defined": quantities.defined(),
        "effects": [quantities.effect(*pair, group) for pair in effects for group in range(model.groups)],
        "r_squared": quantities.explained(),
        "log_likelihood": log_likelihood,
        "dimension": estimation.dimension,
        "chi_square": statistic,
        "degrees_of_freedom": freedom,
        "p_value": chi_square_tail(statistic, freedom) if freedom else None,
        "fit_indices": fit_indices,
        "given_predictors": conditional,
        "implications": diagnostics.implications(freedom),
        "first_stages": diagnostics.first_stages(),
        "fitted_covariance": estimation.covariances[0].tolist(),
        "groups": [
            {
                "label": sample.label,
                "sample_size": sample.size,
                "chi_square": group_statistic(sample, covariance, own) if model.groups > 1 else statistic,
                "fitted_covariance": covariance.tolist(),
                "fitted_means": None if own is None else own.tolist(),
            }
            for sample, covariance, own in zip(samples, estimation.covariances, estimation.means, strict=True)
        ],
        "maximum": estimation.standing,
        "admissible": not found[0],
        "inadmissible": [
            {"nodes": [model.names[node] for node in nodes], **in_group(group, model.groups)}
            for group, nodes in found[0]
        ],
        "solutions": list(map(quantities.listed, estimation.solutions)),
        "solutions_admissible": [not found[i % len(found)] for i in range(len(estimation.solutions))],
        "solutions_up_to_sign": estimation.up_to_sign,
        "solutions_complete": estimation.solutions_complete,
        "sign_changes": [[model.names[node] for node in nodes] for nodes in estimation.sign_changes],
        "critical_points": [
            {
                "log_likelihood": log_likelihood - size / 2 * loss,
                "local_maximum": is_maximum,
                "on_boundary": on_boundary,
                "estimates": None if values is None else quantities.listed(values),
                "admissible": None if values is None else not faults(model, values, estimation.determined),
            }
            for loss, is_maximum, values, on_boundary in estimation.points
        ],
        "critical_points_complete": estimation.points_complete,
        "boundary_critical_points": sum(point.on_boundary for point in estimation.points),
        "on_boundary": any(point.on_boundary and not point.loss for point in estimation.points),
        "may_have_boundary": estimation.may_have_boundary,
        "ml_degree": estimation.ml_degree,
        "notes": [*model.notes, *(note for sample in samples for note in sample.notes), *estimation.notes]
        + [f"A step was left out, as {budget.missing}."] * bool(budget.missing),
        "undecided": estimation.undecided,
    }
