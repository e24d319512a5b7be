"""The HTTP API."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from census.formats.write import FORMATS
from census.report.record import listed_keys
from census.web import lookups, sandbox
from census.web.service import Served


class Refusal(BaseModel):
    detail: str = Field(description="What was wrong.")


class Lookup(BaseModel):
    graph: str = Field(description="The text of any format, or a census id.", examples=["z -> x -> y, x <-> y"])
    only: list[str] | None = Field(None, description="Compute only these keys.", examples=[["degree", "parameters"]])
    effects: list[str] = Field([], description="Total effects to identify.", examples=[["z -> y"]])


class Sql(BaseModel):
    query: str = Field(examples=["SELECT degree, count(*) FROM graphs WHERE nodes = 4 GROUP BY ALL ORDER BY ALL"])


class Rows(BaseModel):
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool = Field(description=f"Rows after the first {sandbox.MAX_ROWS:,} were left out.")


GraphText = Annotated[
    str, Query(description="Edge text, the text of another format, or a census id.", examples=["z -> x -> y, x <-> y"])
]

router = APIRouter(
    prefix="/api",
    responses={
        400: {"model": Refusal, "description": "Bad input, or a query that is too large."},
        422: {"model": Refusal, "description": "A malformed request, or one whose worker was stopped at a limit."},
        503: {"model": Refusal, "description": "Every worker is busy. Try again after `Retry-After` seconds."},
    },
)
_JSON = "application/json"
_DOWNLOADS = {"csv": "text/csv", "parquet": "application/vnd.apache.parquet"}


@router.get("/lookup")
async def lookup(
    service: Served,
    graph: GraphText,
    only: Annotated[str | None, Query(description="Compute only these keys, separated by commas.")] = None,
    effect: Annotated[str | None, Query(description="Total effects to identify, such as `z -> y`.")] = None,
) -> Response:
    """The JSON of `census lookup`. Keys that a limit stopped are null, and listed in `undecided`."""
    keys = listed_keys(only or None)
    return Response(await service.lookup(graph, keys, (effect,) if effect else ()), media_type=_JSON)


@router.post("/lookup")
async def lookup_long_text(service: Served, body: Lookup) -> Response:
    """The same, for a model too long for an address."""
    keys = listed_keys(body.only or None)
    return Response(await service.lookup(body.graph, keys, tuple(body.effects)), media_type=_JSON)


@router.get("/convert", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def convert(
    service: Served, graph: GraphText, to: Annotated[str, Query(description=f"One of {', '.join(FORMATS)}.")]
) -> Response:
    """The output of `census convert`."""
    text = await service.pages.run(lookups.converted, graph, to)
    return Response(text, media_type="image/svg+xml" if to.lower() == "svg" else "text/plain")


@router.post("/sql", response_model=Rows)
async def sql(service: Served, body: Sql) -> Response:
    """Run one SELECT statement on the census's views, which `/schema` describes."""
    return Response(
        await service.queries.run(sandbox.select_json, service.site.directory, body.query), media_type=_JSON
    )


@router.get("/download", response_class=Response, responses={200: {"content": dict.fromkeys(_DOWNLOADS.values(), {})}})
async def download(service: Served, query: str, format: Literal["csv", "parquet"] = "csv") -> Response:
    """The whole result of one SELECT statement, as a file."""
    content = await service.queries.run(sandbox.download, service.site.directory, query, format)
    headers = {"Content-Disposition": f'attachment; filename="census.{format}"'}
    return Response(content, media_type=_DOWNLOADS[format], headers=headers)
