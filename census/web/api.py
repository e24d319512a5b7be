"""These routes make up the HTTP API."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Response, UploadFile
from pydantic import BaseModel, BeforeValidator, Field

from census.formats.options import ReadOptions, shared_kinds
from census.formats.write import FORMATS
from census.report.record import listed_keys
from census.web import sandbox
from census.web.analyses import MAX_UPLOAD_BYTES, compared, fitted
from census.web.lookups import Asked, converted
from census.web.service import Served, Service


class Refusal(BaseModel):
    detail: str = Field(description="What was wrong.")


class Reading(BaseModel):
    """These fields say how a model's text is read. Those after `format` are the arguments of lavaan's `sem()`."""

    format: str | None = Field(None, description="The text's format, if it is not to be detected.")
    growth: bool = False
    std_lv: bool = False
    orthogonal: bool = False
    meanstructure: bool = False
    group_equal: str = Field("", description="What is equal across groups, such as `loadings,intercepts`.")
    groups: int | None = Field(None, ge=1)

    @property
    def reading(self) -> ReadOptions:
        given = ReadOptions(**self.model_dump(include=set(Reading.model_fields)))
        return given._replace(group_equal=shared_kinds(self.group_equal))


GraphText = Annotated[
    str, Field(description="The text of any format, or a census id.", examples=["z -> x -> y, x <-> y"])
]


class _LookupOptions(Reading):
    graph: GraphText
    adjust: str | None = Field(None, description="An adjustment set to judge, with commas between the names.")
    full: bool = Field(False, description="Also try what takes seconds.")


class LookupQuery(_LookupOptions):
    only: str | None = Field(None, description="Compute only these keys, separated by commas.")
    effect: str | None = Field(None, description="Total effects to identify, such as `z -> y`.")


class Lookup(_LookupOptions):
    only: list[str] | None = Field(None, description="Compute only these keys.", examples=[["degree", "parameters"]])
    effects: list[str] = Field([], description="Total effects to identify.", examples=[["z -> y"]])


class Conversion(Reading):
    graph: GraphText
    to: str = Field(description=f"One of {', '.join(FORMATS)}.")


class Pair(Reading):
    first: GraphText
    second: GraphText


class Upload(Reading):
    """The fields after `data` are the options of `census fit`."""

    graph: GraphText
    data: UploadFile = Field(description=f"Observations or a covariance matrix, in up to {MAX_UPLOAD_BYTES >> 20} MB.")
    sample_size: Annotated[int | None, BeforeValidator(lambda text: text or None)] = None
    effect: str = ""
    group: str = ""
    missing: str = ""
    drop_incomplete: bool = False
    decimal: str = ""

    async def fit(self, service: Service, as_json: bool) -> str:
        options = {name: getattr(self, name).strip() or None for name in ("group", "missing", "decimal")}
        options |= {"sample_size": self.sample_size, "drop_incomplete": self.drop_incomplete}
        arguments = self.graph, self.reading, self.effect, await self.data.read(), options, as_json
        return await service.computing.run(fitted, service.site, *arguments)


class Sql(BaseModel):
    query: str = Field(examples=["SELECT degree, count(*) FROM graphs WHERE nodes = 4 GROUP BY ALL ORDER BY ALL"])
    offset: int | None = Field(None, ge=0, le=10**15, description="Skip this many rows, and count them all.")


class Rows(BaseModel):
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool = Field(description=f"Rows after the first {sandbox.MAX_ROWS:,} were left out.")
    notes: list[str] = Field([], description="The sizes that the query asks about and the census lacks, if any.")
    total: int | None = Field(None, description="With `offset`: the number of all rows, if it is quick to find.")


router = APIRouter(
    prefix="/api",
    responses={
        400: {"model": Refusal, "description": "Bad input, or a query that is too large."},
        422: {"model": Refusal, "description": "A malformed request, or one whose worker was stopped at a limit."},
        503: {"model": Refusal, "description": "Every worker is busy. Try again after `Retry-After` seconds."},
    },
)
_JSON = "application/json"
_TEXT: dict[int | str, dict[str, Any]] = {200: {"content": {"text/plain": {}}}}
_DOWNLOADS = {"csv": "text/csv", "parquet": "application/vnd.apache.parquet"}


async def _lookup(service: Service, body: _LookupOptions, only: Iterable[str] | None, effects: list[str]) -> Response:
    asked = Asked(body.graph, body.reading, listed_keys(only or None), tuple(effects), body.adjust, body.full)
    return Response(await service.lookup(asked), media_type=_JSON)


@router.get("/lookup")
async def lookup(service: Served, query: Annotated[LookupQuery, Query()]) -> Response:
    """Return the JSON of `census lookup`. Keys that a limit stopped are null, and listed in `undecided`."""
    return await _lookup(service, query, query.only, [query.effect] if query.effect else [])


@router.post("/lookup")
async def lookup_long_text(service: Served, body: Lookup) -> Response:
    """Return the JSON of `census lookup`, for a model too long for an address."""
    return await _lookup(service, body, body.only, body.effects)


@router.post("/convert", response_class=Response, responses=_TEXT)
async def convert_long_text(service: Served, body: Conversion) -> Response:
    """Return the output of `census convert`, for a model too long for an address."""
    text = await service.pages.run(converted, body.graph, body.reading, body.to)
    return Response(text, media_type="image/svg+xml" if body.to.lower() == "svg" else "text/plain")


@router.get("/convert", response_class=Response, responses=_TEXT)
async def convert(service: Served, query: Annotated[Conversion, Query()]) -> Response:
    """Return the output of `census convert`."""
    return await convert_long_text(service, query)


@router.post("/compare")
async def compare_long_text(service: Served, body: Pair) -> Response:
    """Return the JSON of `census compare`, for models too long for an address."""
    answer = await service.computing.run(compared, service.site, (body.first, body.second), body.reading, True)
    return Response(answer, media_type=_JSON)


@router.get("/compare")
async def compare(service: Served, query: Annotated[Pair, Query()]) -> Response:
    """Return the JSON of `census compare`."""
    return await compare_long_text(service, query)


@router.post("/fit", max_body_size=MAX_UPLOAD_BYTES)
async def fit(service: Served, form: Annotated[Upload, Form(media_type="multipart/form-data")]) -> Response:
    """Return the JSON of `census fit`, for an uploaded file."""
    return Response(await form.fit(service, as_json=True), media_type=_JSON)


@router.post("/sql", response_model=Rows)
async def sql(service: Served, body: Sql) -> Response:
    """Run one SELECT statement on the census's views, which `/schema` describes."""
    rows = await service.queries.run(sandbox.select_json, service.site.directory, body.query, body.offset)
    return Response(rows, media_type=_JSON)


@router.get("/download", response_class=Response, responses={200: {"content": dict.fromkeys(_DOWNLOADS.values(), {})}})
async def download(service: Served, query: str, format: Literal["csv", "parquet"] = "csv") -> Response:
    """Return the whole result of one SELECT statement as a file. Its notes are in the header `Census-Notes`."""
    content, notes = await service.queries.run(sandbox.download, service.site.directory, query, format)
    headers = {"Content-Disposition": f'attachment; filename="census.{format}"'}
    headers |= {"Census-Notes": "; ".join(notes)} if notes else {}
    return Response(content, media_type=_DOWNLOADS[format], headers=headers)
