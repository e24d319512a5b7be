"""A record as a report for people."""

import json
from collections.abc import Collection

from census.formats.edges import edge_text
from census.graph.mixed import NamedGraph
from census.report.record import Record, all_sections
from census.report.sections.identification import verdict


def report_text(named: NamedGraph, record: Record, only: Collection[str] | None = None) -> str:
    """The graph as it was read and a verdict, then each section; or, for `only`, a line for each key."""
    opening = [f"Graph: {edge_text(named)}"]
    if only is None:
        blocks = [[*opening, verdict(record)], [f"Note: {note}" for note in named.notes]]
        blocks += [section.describe(record) for section in all_sections()]
    else:
        keys = dict.fromkeys([*only, *(["effects"] if record.get("effects") else [])])
        blocks = [[*opening, *(f"{key}: {json.dumps(record[key], ensure_ascii=False)}" for key in keys)]]
    if record["undecided"]:
        blocks.append([f"Undecided within the limits: {', '.join(record['undecided'])}."])
    return "\n\n".join("\n".join(block).strip("\n") for block in blocks if block)
