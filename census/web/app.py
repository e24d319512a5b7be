"""Put the application together from its routes, its guards and its answers to failures."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

import census
from census.errors import CensusError
from census.web import api, routes
from census.web.pool import Overloaded
from census.web.render import render
from census.web.service import Service
from census.web.status import message_of, status_of

MAX_REQUEST_BYTES = 2 << 20
_RETRY_SECONDS = 5
_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


class _BrowserGuard:
    """Pages run only our own scripts, and another site's page can link here but cannot make requests."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                # Swagger's page, which holds no visitor's text, starts from an inline script.
                inline = "; script-src 'self' 'unsafe-inline'" if scope["path"] == "/docs" else ""
                headers["Content-Security-Policy"] = _POLICY + inline
                headers["X-Content-Type-Options"] = "nosniff"
            await send(message)

        asked = Headers(scope=scope) if scope["type"] == "http" else Headers()
        foreign = asked.get("sec-fetch-site") == "cross-site" and asked.get("sec-fetch-dest") != "document"
        app = PlainTextResponse("Requests from another site's page are refused", 403) if foreign else self.app
        await app(scope, receive, with_headers)


class _StopAbandoned:
    """A request is cancelled when its client leaves, which frees its worker."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        # No route reads the body of a GET. Once a body has been read, the only message to come is that of leaving.
        was_read = asyncio.Event()

        async def read() -> Message:
            if not (message := await receive()).get("more_body"):
                was_read.set()
            return message

        async def listen() -> None:
            await was_read.wait()
            while (await receive())["type"] != "http.disconnect":
                pass
            answering.cancel()

        if scope["method"] == "GET":
            was_read.set()
        answering, listening = asyncio.ensure_future(self.app(scope, read, send)), asyncio.create_task(listen())
        try:
            await answering
        except asyncio.CancelledError:
            if not listening.done():
                raise
        finally:
            listening.cancel()


async def _refuse(request: Request, error: Exception) -> Response:
    headers = {"Retry-After": str(_RETRY_SECONDS)} if isinstance(error, Overloaded) else {}
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, dict(error.headers or {})
    elif isinstance(error, RequestValidationError):
        status, message = 422, "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()[:5])
    else:
        status, message = status_of(error), message_of(error, request.app.state.service.site.directory)
    is_data = request.scope["path"].startswith("/api/") or request.method != "GET"
    if is_data and request.headers.get("sec-fetch-dest") != "document":
        return JSONResponse({"detail": message}, status, headers)
    return HTMLResponse(render("error.html", status=status, message=message), status, headers)


def create_app(service: Service, hosts: Sequence[str] = ()) -> FastAPI:
    """Return an application that answers only to loopback's names and to `hosts`, which defeats DNS rebinding."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        try:
            yield
        finally:
            service.close()

    app = FastAPIOffline(
        title="sem-census",
        summary="A census of linear structural equation models.",
        version=census.__version__,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        max_body_size=MAX_REQUEST_BYTES,
        lifespan=lifespan,
        exception_handlers=dict.fromkeys([CensusError, HTTPException, RequestValidationError], _refuse),
    )
    app.state.service = service
    app.include_router(api.router)
    app.include_router(routes.router)
    # The registry of Windows often calls a script plain text, and browsers then refuse to run it.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.add_middleware(_StopAbandoned)
    app.add_middleware(_BrowserGuard)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost", *hosts], www_redirect=False)
    return app
