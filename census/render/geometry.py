"""Say whether a model's variety is smooth."""

from census.render.document import Block, Paragraph
from census.report.record import Lookup
from census.store.tables.real_models import ALMOST_WHOLE, PART, WHOLE

_SMOOTH: dict[str | None, str] = {
    "full_dimension": "it has no equations",
    "globally_identifiable": "a globally identifiable graph has the same equations",
    "concentration_zeros": "its equations are zeros of the inverse covariance matrix",
    "smooth_parts": "each of its connected parts is",
}
_VARIETY = "The model's variety, the set that its equations define,"
_REST: dict[str | None, str] = {
    ALMOST_WHOLE: "The model is all of it but at most a null set, near which chi-square approximations can fail.",
    PART: "The model is only a part of it, with a boundary at which chi-square approximations fail.",
}
_UNKNOWN = "The model itself may be only a part of it, with a boundary."


def describe(result: Lookup, full: bool) -> list[Block]:
    if (found := result["singularities"]) is None:
        return []
    if found["status"] == "undecided":
        return [Paragraph(f"{_VARIETY} may be smooth or singular: that is undecided.")]
    if found["status"] == "smooth":
        reason = _SMOOTH[found["reason"]]
        if result.get("extent") == WHOLE:
            return [Paragraph(f"The model is smooth: {reason}.")]
        return [Paragraph(f"{_VARIETY} is smooth: {reason}. {_REST.get(result.get('extent'), _UNKNOWN)}")]
    place = "where all variables are independent" if found["reason"] == "identity" else f"at Σ = {found['witness']}"
    return [Paragraph(f"{_VARIETY} is singular {place}; near there, chi-square approximations of tests can fail.")]
