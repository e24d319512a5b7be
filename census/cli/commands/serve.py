import socket
import sys
from typing import Annotated

import typer

from census.cli.options import Data


def command(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    timeout: Annotated[float, typer.Option(min=1, help="Seconds for one query, or for one graph's costly parts.")] = 10,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Processes each for SQL, live lookups and pages.")] = 2,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A further Host header, for a proxy in front.")
    ] = None,
    data: Data = None,
) -> None:
    """Serve the explorer and the HTTP API on loopback.

    Example: census serve --port 8000
    """
    import uvicorn

    from census.web.app import MAX_REQUEST_BYTES, create_app
    from census.web.service import Service

    with socket.create_server(("127.0.0.1", port)) as listener:
        # asyncio leaves this option off on a socket that it is given.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = create_app(Service(data, timeout, workers), allow_host or ())
        print(f"Serving http://127.0.0.1:{listener.getsockname()[1]} (Ctrl+C stops it)", file=sys.stderr, flush=True)
        config = uvicorn.Config(
            app,
            log_level="warning",
            limit_concurrency=512,
            timeout_graceful_shutdown=2,
            h11_max_incomplete_event_size=MAX_REQUEST_BYTES,
        )
        uvicorn.Server(config).run([listener])
