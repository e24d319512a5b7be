"""Write the report of `census score`."""

from collections.abc import Mapping, Sequence
from typing import Any

from census.render.document import Block, Paragraph, Part, Table
from census.scoring.result import Score


def _table(heading: str, rows: Sequence[Mapping[str, Any]]) -> list[Block]:
    cells = [["infinite" if value is None else str(value) for value in row.values()] for row in rows]
    numeric = [i for row in rows[:1] for i, value in enumerate(row.values()) if not isinstance(value, str | bool)]
    return [Part(heading, [Table(cells, list(rows[0]), numeric)])] if rows else []


def describe(score: Score) -> list[Block]:
    share = f" ({score.identified / score.identifiable:.2%})" if score.identifiable else ""
    unlisted = f"; {score.unlisted:,} of the missed have no verdict" if score.unlisted else ""
    if any(row.get("nodes") == 6 for row in score.coverage):
        unlisted += "; on 6 nodes only the acyclic graphs that the half-trek criterion leaves inconclusive count"
    return [
        Paragraph(f"False claims: {score.false_claims:,} of {score.claims:,} {score.unit} claimed"),
        *_table("The smallest:", score.smallest_false_claims),
        Paragraph(
            f"Coverage: {score.identified:,} of {score.identifiable:,} {score.unit} of degree 1{share}{unlisted}"
        ),
        *_table("By size:", score.coverage),
        *_table("The smallest missed:", score.smallest_missed),
    ]
