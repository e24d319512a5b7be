"""Say how to estimate each equation."""

from census.formats.edges import name_text
from census.render.document import Block, Code, Either, Items, Paragraph, Part, Text, cut, rest_option
from census.report.record import Lookup
from census.report.sections.equations import EquationEntry
from census.report.statements import listed

_SHOWN = {False: 5, True: 200}


def _recipe(entry: EquationEntry) -> str:
    text = f"regress {name_text(entry['outcome'])} on {listed(entry['regressors'])}"
    if entry["controls"]:
        text += f", controlling for {listed(entry['controls'])}"
    if entry["endogenous"]:
        text += f"; instrument {listed(entry['endogenous'])} by {listed(entry['instruments'])}"
    if (entry["outcome"], entry["regressors"]) == (entry["head"], entry["causes"]):
        return text
    return f"for {name_text(entry['head'])} on {listed(entry['causes'])}: {text}"


def describe(result: Lookup, full: bool) -> list[Block]:
    entries = result["equations"] or []
    found = [entry for entry in entries if entry["method"] != "none"]
    # The equations of the outcomes that were asked about come first, and then those that need more than a regression.
    asked = {effect["nodes"][1] for effect in result.get("effects") or ()}
    found.sort(key=lambda entry: (entry["head"] not in asked, entry["method"] == "regression"))
    lines: list[Text] = cut(list(map(_recipe, found)), _SHOWN[full], where=rest_option(full))
    blocks: list[Block] = [Items(lines)]
    if others := [entry["head"] for entry in entries if entry["method"] == "none"]:
        fit: Text = Either((": use ", Code("census fit"), "."), ".") if result.get("finite_to_one") else "."
        blocks.append(Paragraph((f"No such way was found for {listed(others)}", fit)))
    if any(entry["outcome"] != entry["head"] or entry["regressors"] != entry["causes"] for entry in found):
        blocks.append(Paragraph("The indicator whose loading is 1 stands in for its factor."))
    method = " (with instruments, by two-stage least squares)" * any(entry["endogenous"] for entry in found)
    return (
        [Part(f"To estimate each equation alone{method}:", blocks, "equations")] if found or (full and entries) else []
    )
