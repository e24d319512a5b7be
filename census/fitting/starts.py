"""Choose starting values for any model, from a guess at the covariances of its latent variables."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from census.fitting.graph_objective import GraphObjective
from census.fitting.sample import standardised
from census.kernels.bits import members
from census.model.table import Cell, Model

# No standardised loading or variance starts nearer to zero than this.
_LEAST = 0.1

Guesser: TypeAlias = Callable[[Model, np.ndarray], tuple[np.ndarray, np.ndarray]]


def guess(model: Model, covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a standard deviation for each variable, and a standardised value for each cell."""
    scales, correlations = _with_latent_variables(model, covariance)
    eigenvalues, vectors = np.linalg.eigh(correlations)
    # The guessed correlations need not be those of any variables, and two factors may have got the same ones.
    correlations = vectors * np.maximum(eigenvalues, _LEAST if model.latent else 0) @ vectors.T
    coefficients, is_fixed = np.zeros((model.n, model.n)), np.zeros((model.n, model.n), dtype=bool)
    for cell in model.cells:
        if cell.kind == "directed" and cell.fixed:
            tail, head = cell.nodes
            coefficients[cell.nodes], is_fixed[cell.nodes] = float(cell.fixed) * scales[tail] / scales[head], True
    for head, parents in enumerate(model.diagram.parents):
        if free := [tail for tail in members(parents) if not is_fixed[tail, head]]:
            rest = correlations[free, head] - correlations[free] @ coefficients[:, head]
            coefficients[free, head] = np.linalg.solve(correlations[np.ix_(free, free)], rest)
    structure = np.eye(model.n) - coefficients
    residuals = structure.T @ correlations @ structure
    errors = residuals / 2
    np.fill_diagonal(errors, np.clip(residuals.diagonal(), _LEAST, 1))
    matrices = {"directed": coefficients, "bidirected": errors, "variance": errors, "intercept": 0 * errors}
    return scales, np.array([matrices[cell.kind][cell.nodes] for cell in model.cells])


def instrumented_guess(model: Model, covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Guess by two-stage least squares if nothing is hidden. A weak instrument puts the maximum far from regression."""
    scales, correlations = standardised(covariance)
    objective = GraphObjective(model.diagram, (1 << model.n) - 1, correlations)
    found = zip(objective.cells, objective.completed(objective.instrumented()), strict=True)
    values = {cell[:2]: value for cell, value in found}
    return scales, np.array([values.get(cell[:2], 0.0) for cell in model.cells])


def _with_latent_variables(model: Model, covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return all variables' standard deviations and correlations, by taking each latent one as a single factor.

    Its loadings follow the first principal component of its indicators, which may be latent in turn.
    """
    observed, scales, correlations = list(model.observed), np.ones(model.n), np.eye(model.n)
    scales[observed], correlations[np.ix_(observed, observed)] = standardised(covariance)
    outgoing, variances = defaultdict[int, list[Cell]](list), {}
    for cell in model.cells:
        if cell.kind == "directed" and cell.fixed != 0:
            outgoing[cell.nodes[0]].append(cell)
        elif cell.kind == "variance" and cell.fixed:
            variances[cell.nodes[0]] = abs(float(cell.fixed))
    known, waiting = set(observed), sorted(model.latent)

    def indicators(factor: int) -> list[Cell]:
        edges = [cell for cell in outgoing[factor] if cell.loading] or outgoing[factor]
        return [cell for cell in edges if cell.nodes[1] in known]

    while ready := [factor for factor in waiting if indicators(factor)]:
        for factor in ready:
            children = sorted({cell.nodes[1] for cell in indicators(factor)})
            eigenvalues, vectors = np.linalg.eigh(correlations[np.ix_(children, children)])
            weights, count = vectors[:, -1] * (1 if vectors[0, -1] >= 0 else -1), len(children)
            shared = np.clip((eigenvalues[-1] - 1) / (count - 1), _LEAST, 0.9) if count > 1 else 0.8
            row = weights @ correlations[children] / np.sqrt(count * shared)
            row[children] = weights * np.sqrt(count * shared)
            row = np.clip(row, -0.95, 0.95)
            if markers := [cell for cell in outgoing[factor] if cell.fixed and cell.nodes[1] in known]:
                heads = [cell.nodes[1] for cell in markers]
                slopes = np.array([float(cell.fixed or 0) for cell in markers]) / scales[heads]
                row *= 1 if slopes @ row[heads] >= 0 else -1
                scales[factor] = max(slopes @ row[heads] / (slopes @ slopes), _LEAST / np.abs(slopes).max())
            else:
                scales[factor] = np.sqrt(variances.get(factor, 1))
            row[factor] = 1
            correlations[factor] = correlations[:, factor] = row
            known.add(factor)
            waiting.remove(factor)
    return scales, correlations
