"""Describe the likelihood's critical points, and say whether it has a maximum.

The ML degree belongs to the variety. It says what holds of a model only where the model fills its variety.
"""

from census.render.document import Block, Paragraph, Part
from census.report.record import Lookup
from census.store.tables.existence import BARE_CYCLES, EXPLICIT, IDENTIFIABLE, SUBGRAPH
from census.store.tables.real_models import ALMOST_WHOLE, PART, WHOLE

_CLOSED_TEXT = {
    IDENTIFIABLE: "being globally identifiable",
    SUBGRAPH: "as a globally identifiable subgraph has the same model",
    EXPLICIT: "as every covariance matrix has parameters",
    BARE_CYCLES: "as nothing else points into its cycles",
}


def _critical_points(result: Lookup) -> str:
    degree, at_least = result["ml_degree"], result["ml_degree_lower_bound"] or 1
    fills = result["extent"] in (WHOLE, ALMOST_WHOLE)
    if not degree:
        points = "The ML degree of the likelihood is undecided" + (f": at least {at_least:,}." if at_least > 1 else ".")
    elif fills and degree == 1:
        points = "The likelihood has one critical point (ML degree 1), a rational function of the data."
    elif fills:
        points = f"The likelihood has {degree:,} complex critical points (its ML degree), and may have several maxima."
    else:
        points = (
            f"The ML degree is {degree:,}. It counts critical points on the variety, the set that the equations define."
        )
    if fills:
        return points
    known = "is only" if result["extent"] == PART else "may be only"
    return (
        f"{points} The model {known} a part of its variety, so for some data the maximum may lie on the model's "
        "boundary, at a further critical point that the ML degree does not count."
    )


def describe(result: Lookup, full: bool) -> list[Block]:
    if (reason := result["closed_reason"]) in _CLOSED_TEXT:
        attained = f"The model is closed, {_CLOSED_TEXT[reason]}: "
        attained += "for a positive definite sample covariance the maximum is attained."
    elif reason:
        attained = (
            "The model is not closed: for some data the likelihood keeps rising as coefficients grow without bound."
        )
    else:
        attained = "Whether the model is closed, so that the maximum is always attained, is not known."
    bounded = (
        f"With {result['ml_threshold']} or more observations the likelihood is almost surely bounded; with fewer, not."
    )
    return [Part("Likelihood", list(map(Paragraph, (_critical_points(result), bounded, attained))), "likelihood")]
