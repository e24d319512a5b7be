"""Put the total effects that a user asked about into words."""

from census.formats.edges import name_text
from census.identify.formulas.textbook_reasons import NO_PATH
from census.render import adjustment
from census.render.document import Block, Code, Either, Items, Paragraph, Part, Styled, Text, cut, rest_option
from census.render.parameters import in_group, status_text, style_of, with_formula
from census.report.entries import EffectEntry
from census.report.record import Lookup

_SHOWN = {False: 3, True: 200}


def _advice(entry: EffectEntry, full: bool) -> list[Text]:
    lines, is_zero = adjustment.lines(entry, full), entry["reason"] == NO_PATH
    if (entry["latent_ends"] and style_of(entry) != "good") or (is_zero and not entry["adjustment_sets"]):
        # The first line would say how to estimate what cannot be estimated, or need not be.
        return lines[1:]
    if entry["degree"] == 1 and not (entry["adjustment_sets"] or entry["valid_instruments"] or entry["latent_ends"]):
        lines.append(("It follows from the rest of the model", Either((": ", Code("census fit"), " gives it."), ".")))
    return lines


def _heading(entry: EffectEntry, names: list[str], full: bool) -> Text:
    cause, outcome = map(name_text, entry["nodes"])
    status: Text = Styled(status_text(entry, with_reason=False), style_of(entry))
    if entry["reason"] == NO_PATH:
        status = Styled("zero, as no path leads there", "good")
    elif full:
        status = with_formula(entry, names)
    return f"Total effect {cause} -> {outcome}{in_group(entry)}: ", status


def describe(result: Lookup, full: bool) -> list[Block]:
    entries, shown, earlier = result["effects"] or [], list[Block](), None
    for entry in entries[: _SHOWN[full]]:
        advice = _advice(entry, full)
        repeated = entry.get("group", 1) > 1 and advice and advice == earlier
        lines = ["As in the group above."] if repeated else advice
        shown.append(Part(_heading(entry, result["graph"]["nodes"], full), [Items(lines)]))
        earlier = advice
    return [*shown, *map(Paragraph, cut([], 0, len(entries) - len(shown), rest_option(full)))]
