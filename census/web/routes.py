"""Give the pages their addresses. Those that read the census are made in a worker."""

import re
from typing import Annotated, Any, Self

from fastapi import APIRouter, Form, Query, Request
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse, PlainTextResponse, RedirectResponse, Response

from census.errors import CensusError, InputError, excerpt
from census.formats.options import DEFAULTS
from census.graph.label import LARGEST_WITH_ID, empty_code
from census.store.queries import saved_queries, saved_query
from census.web import explorer, manual, objects, sandbox, search
from census.web.analyses import MAX_UPLOAD_BYTES, compared
from census.web.api import Upload
from census.web.editing.edits import is_blank
from census.web.pool import Pool
from census.web.render import render
from census.web.service import Served, Service
from census.web.status import Absent, message_of, status_of

CONSOLE_ROWS = 200
_MEGABYTES = MAX_UPLOAD_BYTES >> 20

router = APIRouter(include_in_schema=False, default_response_class=HTMLResponse)


class _Page(dict[str, Any]):
    """This holds a template's values. A failure in computing them is shown beside what the user has typed."""

    def __init__(self, template: str, service: Service, **values: Any) -> None:
        super().__init__(values)
        self._template, self._directory = template, service.site.directory

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, failure: BaseException | None, trace: object) -> bool:
        if isinstance(failure, CensusError):
            error = message_of(failure, self._directory)
            self.response = HTMLResponse(render(self._template, **self, error=error), status_of(failure))
        elif failure is None:
            self.response = HTMLResponse(render(self._template, **self, error=""))
        return isinstance(failure, CensusError)


@router.post("/draw", response_class=JSONResponse)
async def draw(service: Served, asked: explorer.DrawRequest) -> dict[str, Any]:
    return await service.pages.run(explorer.drawing, asked)


def _pool_for(service: Service, text: str) -> Pool:
    return service.pages if is_blank(text) or service.is_small(text) else service.computing


@router.post("/report", response_class=JSONResponse)
async def report(service: Served, asked: explorer.ReportRequest) -> dict[str, Any]:
    return await _pool_for(service, asked.graph).run(explorer.report, service.site, asked)


@router.post("/export")
async def export(service: Served, asked: Annotated[explorer.ExportRequest, Form()]) -> Response:
    name, text = await _pool_for(service, asked.graph).run(explorer.export, service.site, asked)
    return PlainTextResponse(text, headers={"Content-Disposition": f'attachment; filename="{name}"'})


@router.get("/")
async def explorer_page(
    service: Served, request: Request, state: Annotated[explorer.ReportRequest, Query()]
) -> Response:
    state.graph = state.graph if request.query_params else next(iter(explorer.EXAMPLES.values()))
    with _Page("explorer.html", service, state=state, examples=explorer.EXAMPLES, report=None, picture_text="") as page:
        page["report"] = await report(service, state)
        marks = [explorer.Mark(**mark) for mark in page["report"]["marks"]]
        drawn = await draw(service, explorer.DrawRequest.model_construct(**dict(state), marks=marks))
        page["picture_text"] = drawn["svg"]
    return page.response


@router.get("/compare")
async def compare_page(service: Served, first: str = "", second: str = "", graph: str = "") -> Response:
    """The explorer sends its `graph`, which the user can then change on one side."""
    with _Page("compare.html", service, texts={"first": first or graph, "second": second or graph}, answer="") as page:
        if first or second:
            page["answer"] = await service.computing.run(compared, service.site, (first, second), DEFAULTS, False)
    return page.response


@router.get("/fit")
async def fit_form(graph: str = "", effect: str = "") -> str:
    return render("fit.html", values={"graph": graph, "effect": effect}, megabytes=_MEGABYTES, answer="", error="")


@router.post("/fit", max_body_size=MAX_UPLOAD_BYTES)
async def fit_page(service: Served, form: Annotated[Upload, Form()]) -> Response:
    with _Page("fit.html", service, values=dict(form), megabytes=_MEGABYTES, answer="") as page:
        page["answer"] = await form.fit(service, as_json=False)
    return page.response


def _number(label: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", label):
        raise InputError(f"{excerpt(label)} is not an id, which is a whole number of at most 18 digits")
    return int(label)


@router.get("/graph/{label}")
async def graph_page(service: Served, label: str) -> str:
    pool = service.pages if _number(label) < empty_code(LARGEST_WITH_ID) else service.computing
    return await pool.run(objects.graph_page, service.site, _number(label))


@router.get("/class/{label}")
async def class_page(service: Served, label: str) -> str:
    return await service.pages.run(objects.class_page, service.site, _number(label))


@router.get("/random")
async def random_graph(service: Served) -> Response:
    return RedirectResponse(f"/graph/{await service.pages.run(search.random_id, service.site)}")


@router.get("/search")
async def search_page(service: Served, request: Request) -> Response:
    return HTMLResponse(*await service.pages.run(search.search_page, service.site, dict(request.query_params)))


@router.get("/sql")
async def console(
    service: Served, query: str = "", saved: str = "", number: Annotated[int, Query(alias="page", ge=1, le=10**9)] = 1
) -> Response:
    query = saved_query(saved).sql if saved else query
    aids = {"views": service.census.relations, "saved": saved_queries()}
    with _Page("sql.html", service, query=query, page=number, page_size=CONSOLE_ROWS, result=None, **aids) as page:
        if query.strip():
            rows = CONSOLE_ROWS, (number - 1) * CONSOLE_ROWS
            page["result"] = await service.queries.run(sandbox.select, service.site.directory, query, *rows)
    return page.response


@router.get("/schema")
async def schema(service: Served) -> str:
    return render("schema.html", views=service.census.relations)


@router.get("/completeness")
async def completeness(service: Served) -> str:
    return await service.pages.run(manual.completeness_page, service.site)


@router.get("/cite")
def cite(service: Served) -> str:
    return manual.citation_page(service.census.manifest)


@router.get("/favicon.ico")
async def icon() -> Response:
    return RedirectResponse("/static/icon.svg")


@router.get("/findings")
async def findings() -> Response:
    return RedirectResponse("/manual/findings.md")


@router.get("/reliability")
async def reliability() -> Response:
    return RedirectResponse("/manual/methods.md")


@router.get("/manual")
def contents() -> str:
    return render("contents.html", pages=manual.titles(), examples=manual.examples())


@router.get("/manual/{name:path}")
def manual_file(name: str) -> Response:
    if (path := manual.files().get(name)) is None:
        raise Absent(f"the manual has no page {excerpt(name)}")
    if path.suffix == ".md":
        return HTMLResponse(manual.markdown_page(path))
    return FileResponse(path, filename=path.name if name.startswith("examples/") else None)
