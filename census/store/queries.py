"""The saved queries are the files in `queries/`. Each opens with the question that it answers."""

from dataclasses import dataclass

from census.errors import InputError
from census.resources import QUERIES


@dataclass(frozen=True)
class SavedQuery:
    name: str
    sql: str

    @property
    def question(self) -> str:
        return self.sql.partition("\n")[0].removeprefix("--").strip()


def saved_queries() -> list[SavedQuery]:
    return [SavedQuery(path.stem, path.read_text("utf-8")) for path in sorted(QUERIES.glob("*.sql"))]


def saved_query(name: str) -> SavedQuery:
    for query in saved_queries():
        if query.name == name.removesuffix(".sql").replace("-", "_"):
            return query
    raise InputError(f"there is no saved query {name!r}; `census query` lists them")
