"""Say what the defaults of a syntax added to the model as it was written."""

from collections import Counter

from census.render.document import Block, Items, Part, Text, cut, joined, one_line
from census.render.parameters import edge_label, in_group, kind_of
from census.report.record import Lookup

_PLURALS = {
    "loading": "loadings",
    "directed": "coefficients",
    "bidirected": "covariances",
    "variance": "variances",
    "intercept": "intercepts",
}


def describe(result: Lookup, full: bool) -> list[Block]:
    # A default that all groups have is named once.
    groups = max((entry.get("group", 1) for entry in result["defaults"]), default=1)
    uses = Counter((entry["kind"], *entry["nodes"], entry["fixed"]) for entry in result["defaults"])
    alike: dict[tuple[str, float | None], dict[str, None]] = {}
    for entry in result["defaults"]:
        everywhere = uses[entry["kind"], *entry["nodes"], entry["fixed"]] == groups
        label = edge_label({"kind": entry["kind"], "nodes": entry["nodes"]}) + ("" if everywhere else in_group(entry))
        alike.setdefault((kind_of(entry), entry["fixed"]), {})[label] = None
    lines: list[Text] = []
    for (kind, fixed), labels in alike.items():
        what = f"free {_PLURALS[kind]}" if fixed is None else f"{_PLURALS[kind]} fixed at {fixed:g}"
        if full:
            lines.append((f"{what}: ", joined(cut(list(labels), 200))))
        elif (kind, fixed) != ("intercept", None):
            lines.append(one_line(f"{what}: ", list(labels)))
    return [Part("Added by default:", [Items(lines)], "defaults")] if lines else []
