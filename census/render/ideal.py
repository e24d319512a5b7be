"""Describe the vanishing ideal."""

from collections import Counter

from census.render.document import Block, Code, Items, Math, Paragraph, Part, Text, cut
from census.report.record import Lookup
from census.report.statements import counted

_SHOWN, _SHOWN_TERMS = 30, 24


def describe(result: Lookup, full: bool) -> list[Block]:
    if (ideal := result["ideal"]) is None:
        return []
    if ideal["status"] != "complete":
        known = f"one generator, of degree {ideal['degrees'][0]}, " if ideal["degrees"] else ""
        short = counted(len(texts), "short equation") if (texts := ideal.get("equations")) else "it unexpanded"
        return [Paragraph((f"Vanishing ideal: {known}too large to write out; ", Code("--json"), f" has {short}."))]
    if not ideal["generators"]:
        return [Paragraph("Vanishing ideal: zero.")]
    degrees, lengths = ideal["degrees"] or [], ideal["terms"] or []
    generators: list[Text] = [
        (Math(formula, result["graph"]["nodes"]), " = 0")
        if terms <= _SHOWN_TERMS
        else (f"a polynomial of degree {degree} with {terms:,} terms, which ", Code("--json"), " gives")
        for formula, degree, terms in zip(ideal["generators"][:_SHOWN], degrees, lengths, strict=False)
    ]
    total = len(ideal["generators"])
    counts = ", ".join(f"{count:,} of degree {degree}" for degree, count in Counter(degrees).items())
    heading = f"Vanishing ideal: {counted(total, 'minimal generator')} ({counts})"
    return [Part(heading, [Items(cut(generators, _SHOWN, total))], "ideal")]
