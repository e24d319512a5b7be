"""Describe the geometry of one fibre, and what it says of the learning coefficient (Drton's survey, Section 3.6).

Ω is a function of Λ and Σ, so the fibre is described in the coefficients. It is a product over mixed components.
If it has a smooth real point of dimension k among d parameters, the Kullback-Leibler divergence there is at most a
sum of d − k squares, so the learning coefficient is at most (d − k)/2.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import Any

from flint import fmpq_mat

from census.algebra.engine import Basis
from census.algebra.formula import Formula
from census.algebra.polynomial import coefficient_name
from census.algebra.roots import RealPoint, Roots, rational_ring
from census.formats.edges import graph_record
from census.geometry.fibre_result import ComponentFibre, FibreResult, LearningCoefficient, Solution
from census.graph.decompose import Component
from census.graph.mixed import NamedGraph
from census.identify.degree import parameter_count
from census.identify.rational import component_covariances
from census.identify.real import equation_count, fibre_system
from census.kernels.bits import members
from census.kernels.sampling import mix

# This many random linear spaces are searched for a smooth real point.
SLICES = 30


def _in_coefficients(variety: Basis, component: Component) -> Basis:
    """Return the closure of the variety's projection to Λ, in the variables `l_i_j` of the whole graph."""
    nodes, edges = component.nodes, component.graph.directed
    ring = rational_ring([coefficient_name(nodes[a], nodes[b]) for a, b in edges])
    inverses = variety.ring.context.gens()[len(edges) :]
    images = [*ring.context.gens(), *[ring.context.constant(0)] * len(inverses)]
    return ring.basis(polynomial.compose(*images) for polynomial in variety.eliminated(inverses))


def _equations(variety: Basis) -> list[Formula]:
    return sorted(map(Formula.of_polynomial, variety.reduced_polynomials()), key=str)


def _has_smooth_real_point(top: Basis, coefficients: Sequence[Any]) -> bool:
    """Say if a reduced variety of pure dimension meets some linear space transversally in a real point."""
    for seed in range(SLICES):
        planes = []
        for plane in range(top.dimension):
            offset, *slopes = (mix(mix(seed, plane), i) % 41 - 20 for i in range(len(coefficients) + 1))
            planes.append(4 * sum(a * x for a, x in zip(slopes, coefficients, strict=True)) - offset * 2 ** (seed % 6))
        points = top.extended(planes)
        if points.dimension == 0 and any(point.multiplicity == 1 for point in Roots(points).real_points([])):
            return True
    return False


def _solution(point: RealPoint) -> Solution:
    return {
        "coefficients": [float(value) for value in point.coordinates],
        "exact": [str(value) if isinstance(value, Fraction) else None for value in point.coordinates],
        "multiplicity": point.multiplicity,
    }


def _singular_locus(variety: Basis, equations: Sequence[Any], pure: bool) -> Basis:
    """Return the points at which the equations do not cut out a manifold; a multiple point is one."""
    if pure:
        codimension = variety.ring.context.nvars() - variety.dimension
        singular = variety.extended(variety.ring.jacobian_minors(equations, codimension))
    else:
        singular = variety.derived("slocus", "sing.lib")
    return singular if singular.dimension < 0 else singular.derived("radical", "primdec.lib")


def _component_record(
    component: Component, variety: Basis, equations: Sequence[Any], names: Sequence[str]
) -> ComponentFibre:
    nodes, edges = component.nodes, component.graph.directed
    coefficients = variety.ring.context.gens()[: len(edges)]
    closure = _in_coefficients(variety, component) if edges else None
    # A complete intersection has no parts of lower dimension.
    pure = variety.dimension == len(edges) - equation_count(component.graph)
    if closure and variety.dimension > 0:
        linear = all(sum(lead) <= 1 for lead in closure.leads)
        singular = None if linear else _singular_locus(variety, equations, pure)
        reduced = pure and singular and singular.dimension < variety.dimension
        real = linear or _has_smooth_real_point(
            variety if reduced else variety.derived("equiRadical", "primdec.lib"), coefficients
        )
        degree, distinct, points = closure.degree(), None, None
        real_dimension = variety.dimension if real else None
    else:
        roots = Roots(variety)
        singular = _singular_locus(variety, equations, pure) if roots.length > roots.distinct else None
        points = list(map(_solution, roots.real_points(coefficients)))
        degree, distinct, real_dimension = roots.length, roots.distinct, 0 if points else -1
    return {
        "nodes": [names[node] for node in members(component.block)],
        "edges": [[names[nodes[a]], names[nodes[b]]] for a, b in edges],
        "dimension": variety.dimension,
        "equations": _equations(closure) if closure else [],
        "degree": degree,
        "complex_solutions": distinct,
        "real_solutions": points,
        "real_dimension": real_dimension,
        "singular_locus": {
            "dimension": singular.dimension if singular else -1,
            "equations": _equations(_in_coefficients(singular, component)) if singular else [Formula(1)],
        },
    }


def _learning_coefficient(parts: list[ComponentFibre], parameters: int) -> LearningCoefficient:
    """Where a finite fibre has a simple real point the model is regular, unless another real point is multiple."""
    regular = all(
        part["dimension"] == 0 and all(point["multiplicity"] == 1 for point in part["real_solutions"] or ())
        for part in parts
    )
    return {"bound": (parameters - sum(part["real_dimension"] or 0 for part in parts)) / 2, "exact": regular}


def describe_fibre(named: NamedGraph, covariance: fmpq_mat, in_model: bool) -> FibreResult:
    """Describe a positive definite Σ's fibre. `in_model` says that a real point of it is known."""
    factors = component_covariances(named.graph, covariance)
    systems = [(component, *fibre_system(component.graph, factor)) for component, factor in factors or []]
    varieties = [(component, ring.basis(equations), equations) for component, ring, equations in systems]
    empty = factors is None or any(variety.dimension < 0 for _, variety, _ in varieties)
    parts = [] if empty else [_component_record(*each, named.names) for each in varieties]
    real_dimensions = [part["real_dimension"] for part in parts]
    member = False if empty or -1 in real_dimensions else True if in_model or None not in real_dimensions else None
    dimension = -1 if empty else sum(part["dimension"] for part in parts)
    singular = [
        dimension - part["dimension"] + part["singular_locus"]["dimension"]
        for part in parts
        if part["singular_locus"]["dimension"] >= 0
    ]
    real_count = None if dimension > 0 else prod(len(part["real_solutions"] or ()) for part in parts)
    return {
        "graph": graph_record(named),
        "covariance": [list(map(str, row)) for row in covariance.tolist()],
        "in_model": member,
        "dimension": dimension,
        "degree": 0 if empty else prod(part["degree"] for part in parts),
        "real_solutions": 0 if member is False else real_count,
        "singular_dimension": max(singular, default=-1),
        "parameters": parameter_count(named.graph),
        "learning_coefficient": _learning_coefficient(parts, parameter_count(named.graph)) if member else None,
        "components": parts,
        "notes": list(named.notes),
        "undecided": ["in_model", "learning_coefficient"] if member is None else [],
    }
