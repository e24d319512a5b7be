"""Describe the inequality that a model implies beyond its equations."""

from census.render.document import Block, Code, Either, Math, Paragraph, Part, Text
from census.report.record import Lookup

# The short report, and the full one, print an inequality of at most this many characters.
_SHOWN = {False: 350, True: 1000}


def describe(result: Lookup, full: bool) -> list[Block]:
    if not (inequality := result["inequality"]):
        return []
    claim: Text = Math(inequality, result["graph"]["nodes"]), " ≥ 0"
    if len(inequality.text) > _SHOWN[full]:
        claim = "a long one, which ", Either((Code("--only inequality"), " prints."), "the JSON holds.")
    sentence = "Testable inequality, which data can contradict even with 0 degrees of freedom: ", claim
    if not full:
        return [Paragraph(sentence)]
    blocks = [Paragraph(sentence), Paragraph("Up to a null set, it and the equations describe the whole model.")]
    if witness := result.get("witness"):
        blocks.append(Paragraph(f"Σ = {witness} satisfies the equations, but not the inequality."))
    return [Part("Inequality", blocks, "inequality")]
