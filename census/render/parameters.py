"""Say whether each parameter, total effect and defined quantity is identified, how, and by which formula."""

from collections.abc import Mapping, Sequence
from typing import Any

from census.formats.edges import name_text
from census.identify.formulas import textbook_reasons
from census.render.document import (
    Block,
    Code,
    Items,
    Math,
    Paragraph,
    Part,
    Styled,
    Table,
    Text,
    cut,
    one_line,
    rest_option,
)
from census.report.entries import ParameterEntry, Quantity
from census.report.record import Lookup
from census.report.statements import counted, listed

# The full report shows this many entries of each kind, and formulas up to this length. JSON has everything.
_SHOWN_ENTRIES, _SHOWN_CHARACTERS = 100, 600
_NAMED_IN_SHORT = 5

_KINDS = {
    "loading": "Loading",
    "directed": "Coefficient",
    "bidirected": "(Error) covariance",
    "variance": "(Error) variance",
    "intercept": "Intercept",
}
_REASONS = {
    textbook_reasons.REGRESSION: " by regression",
    textbook_reasons.BACK_DOOR: " by back door, adjusting for {given}",
    textbook_reasons.INSTRUMENT: " by the instrument {instruments}",
    textbook_reasons.CONDITIONAL_INSTRUMENT: " by the conditional instrument {instruments} given {given}",
    textbook_reasons.HALF_TREK_SET: " by the half-trek set {{{sources}}}",
    textbook_reasons.ALGEBRA: " by algebra",
    textbook_reasons.PATHS: " from the coefficients on its paths",
    textbook_reasons.NO_PATH: " as no directed path leads there",
}
LEGEND = "In formulas, σ is a covariance, μ a mean and λ a coefficient."


def kind_of(entry: Mapping[str, Any]) -> str:
    return "loading" if entry.get("loading") else entry["kind"]


def in_group(entry: Mapping[str, Any]) -> str:
    return f" in group {entry['group']}" if "group" in entry else ""


def edge_label(entry: Mapping[str, Any]) -> str:
    """Name a parameter, an effect or a defined quantity, where a heading says of which kind it is."""
    if "name" in entry:
        return name_text(entry["name"])
    first, second = map(name_text, entry["nodes"])
    arrow = "<->" if entry.get("kind") == "bidirected" else "->"
    label = f" ({entry['label']})" if "label" in entry else ""
    return (first if first == second else f"{first} {arrow} {second}") + label + in_group(entry)


def status_text(entry: Quantity, with_reason: bool = True) -> str:
    if entry["degree"] == 1:
        reason = _REASONS.get(entry["reason"] or "", "") if with_reason else ""
        if reason and entry["reason"] == textbook_reasons.HALF_TREK_SET and entry["instruments"]:
            reason = " with the instruments {instruments}" + " given {given}" * bool(entry["given"])
        names = {"instruments": listed(entry["instruments"]), "given": listed(entry["given"]) or "nothing"}
        return "identified" + reason.format(**names, sources=listed(entry.get("half_trek_set", ())))
    if values := entry["degree_up_to_sign"]:
        signs = " up to sign" * (values != entry["degree"])
        return ("identified" if values == 1 else f"one of {values} values") + signs
    return {True: "one of finitely many values", False: "not identified", None: "undecided"}[entry["finite"]]


def style_of(entry: Quantity) -> str:
    if entry["degree_up_to_sign"]:
        return "good" if entry["degree_up_to_sign"] == 1 else "partial"
    return "bad" if entry["finite"] is False else "unknown"


def with_formula(entry: Quantity, names: Sequence[str]) -> Text:
    status = Styled(status_text(entry), style_of(entry))
    if not (formula := entry["formula"] or entry["polynomial"] or entry.get("formula_up_to_sign")):
        return status
    if len(formula.text) > _SHOWN_CHARACTERS:
        noun = "polynomial" if entry["polynomial"] else "formula"
        return status, "; ", Code("--json"), f" has its {noun} of {counted(len(formula.text), 'character')}"
    lead = ": " if entry["formula"] else ": the roots in x of " if entry["polynomial"] else ": ±"
    return status, lead, Math(formula, names)


def _tally(entries: Sequence[Quantity]) -> str:
    """Count the identified entries. Undecided ones are counted apart, lest they pass for not identified."""
    styles = list(map(style_of, entries))
    identified, undecided = styles.count("good"), styles.count("unknown")
    if not undecided:
        return f"{identified:,} of {len(entries):,} identified"
    return f"{undecided:,} of {len(entries):,} undecided" + f", {identified:,} identified" * bool(identified)


def _table(heading: str, entries: Sequence[Any], result: Lookup, anchor: str, full: bool = True) -> Part:
    names, shown, most = result["graph"]["nodes"], entries, _SHOWN_ENTRIES if full else _NAMED_IN_SHORT
    if len(entries) > most:
        shown = sorted(entries, key=lambda entry: style_of(entry) == "good")[:most]
    rows = [
        (edge_label(entry), with_formula(entry, names) if full else Styled(status_text(entry), style_of(entry)))
        for entry in shown
    ]
    rest = cut([], 0, len(entries) - len(shown), rest_option(full))
    blocks: list[Block] = [Table(rows), *map(Paragraph, rest)]
    return Part(f"{heading}: {_tally(entries)}", blocks, anchor, folded=anchor in ("variance", "intercept"))


def _by_kind(result: Lookup) -> dict[str, list[ParameterEntry]]:
    """Return the entries of each kind that has some, equation by equation."""
    place = {name: i for i, name in enumerate(result["graph"]["nodes"])}
    entries = sorted(
        result["parameters"] or (), key=lambda entry: (entry.get("group", 0), *map(place.get, reversed(entry["nodes"])))
    )
    return {kind: found for kind in _KINDS if (found := [entry for entry in entries if kind_of(entry) == kind])}


def _failures(result: Lookup) -> list[Block]:
    headings = {"bad": "Not identified:", "partial": "With several values:", "unknown": "Not decided:"}
    parts: list[Block] = []
    by_kind, latent = _by_kind(result), set(result["graph"].get("latent", ()))
    for style, heading in headings.items():
        lines: list[Text] = []
        for kind, entries in by_kind.items():
            # The paths from a hidden cause matter least.
            entries.sort(key=lambda entry: not latent.isdisjoint(entry["nodes"]) and kind == "directed")
            if labels := [edge_label(entry) for entry in entries if style_of(entry) == style]:
                share = f"{len(labels):,} of " if len(labels) < len(entries) else "all " * (len(labels) > 2)
                lines.append(one_line(f"{share}{counted(len(entries), _KINDS[kind].lower())}: ", labels))
        parts += [Part(heading, [Items(lines)])] * bool(lines)
    return parts


def describe(result: Lookup, full: bool) -> list[Block]:
    if not full:
        return _failures(result)
    tables = [_table(f"{_KINDS[kind]}s", found, result, kind) for kind, found in _by_kind(result).items()]
    has_formulas = any(entry["formula"] or entry["polynomial"] for entry in result["parameters"] or ())
    return [*tables, *[Paragraph(LEGEND)] * has_formulas]


def describe_defined(result: Lookup, full: bool) -> list[Block]:
    return [_table("Defined quantities", result["defined"], result, "defined", full)] if result["defined"] else []
