"""State the verdict on a model, and its main figures."""

from census.render.document import Block, Link, Styled, Table
from census.report.record import Lookup


def verdict(result: Lookup) -> Styled:
    """Return one sentence on whether the parameters can be recovered."""
    degree = result["degree_up_to_sign"]
    if result["globally_identifiable"]:
        return Styled("Globally identifiable: the covariances determine all parameters, whatever their values.", "good")
    if degree == 1:
        what = "every parameter" if result["degree"] == 1 else "every parameter up to the signs of latent variables"
        rare = "except at special values such as zero"
        return Styled(f"Generically identifiable: data determine {what}, {rare}.", "good")
    if result["finite_to_one"] is None:
        return Styled("Undecided: a limit was reached before it was known whether the model is identified.", "unknown")
    if not result["finite_to_one"]:
        return Styled("Not identifiable: infinitely many parameter values fit any data equally well.", "bad")
    if degree is None:
        stopped = "but a limit stopped them being counted"
        return Styled(f"Locally identifiable: finitely many parameter values fit equally well, {stopped}.", "partial")
    sets = f"{degree:,} sets of parameter values, counting complex ones, fit equally well"
    real = ", and more than one can be real" * (result["generically_identifiable"] is False)
    return Styled(f"Only locally identifiable: {sets}{real}.", "partial")


def describe(result: Lookup, full: bool) -> list[Block]:
    shape = ["acyclic" if result["acyclic"] else "cyclic"]
    shape += ["simple"] * bool(result["simple"]) + ["ancestral"] * bool(result["ancestral"])
    dimension, freedom, degree = result["dimension"], result["degrees_of_freedom"], result["degree"]
    facts = {
        "census id": result["id"] and Link(str(result["id"]), f"/graph/{result['id']}"),
        "class": result["class_id"] and Link(str(result["class_id"]), f"/class/{result['class_id']}"),
        "shape": ", ".join(shape),
        "free parameters": result["free_parameters"],
        "dimension": None if dimension is None or freedom is None else f"{dimension} of {dimension + freedom}",
        "degree": "infinite" if result["finite_to_one"] is False else degree,
        "degree up to sign": result["degree_up_to_sign"] if result["degree_up_to_sign"] != degree else None,
        "half-trek criterion": result["htc"],
    }
    known = {name: value for name, value in facts.items() if value is not None}
    return [Table([(name, value if isinstance(value, Link) else str(value)) for name, value in known.items()])]
