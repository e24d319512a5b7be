"""`python -m docs.generate` rewrites what comes from the code or the release: the schema page, and the tables and
plots of the findings."""

import re
from pathlib import Path

from tabulate import tabulate

from census.store.queries import saved_query
from census.store.reader import Census, Row
from census.store.schema import Table, relations

DOCS = Path(__file__).parent
_QUERY_TABLE = re.compile(r"^(From `census query (\w+)`(?:, first (\d+) rows)?:\n\n)(?:\|.*\n)*", re.MULTILINE)


def schema_page() -> str:
    introduction = (DOCS / "schema.md").read_text().partition("\n## `")[0]
    sections = []
    for name, relation in relations().items():
        stored = "Stored as Parquet" if isinstance(relation, Table) else "Computed by a view"
        rows = [
            f"| `{column.name}` | {column.type} | {column.basis} | {column.meaning.replace('|', '&#124;')} |"
            for column in relation.columns
        ]
        heading = [f"## `{name}`", f"{relation.meaning} {stored}. Covers: {relation.covers}", ""]
        sections.append("\n".join([*heading, "| column | type | basis | meaning |", "|---|---|---|---|", *rows, ""]))
    return "\n".join([introduction, *sections])


def _table(rows: list[Row]) -> str:
    cells = [
        {key.replace("_", " "): f"`{value}`" if key == "edges" else value for key, value in row.items()} for row in rows
    ]
    return tabulate(cells, headers="keys", tablefmt="pipe") + "\n"


def findings_page(census: Census) -> str:
    def refreshed(found: re.Match[str]) -> str:
        return found[1] + _table(census.select(saved_query(found[2]).sql)[: int(found[3] or 1000)])

    return _QUERY_TABLE.sub(refreshed, (DOCS / "findings.md").read_text())


if __name__ == "__main__":
    from docs.plots import draw

    (DOCS / "schema.md").write_text(schema_page())
    (DOCS / "findings.md").write_text(findings_page(Census()))
    draw(Census(), DOCS)
