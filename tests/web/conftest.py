import httpx
import pytest

from benchmarks.service import serving

AMPLE_SECONDS = 600  # a limit that only a fault reaches, however loaded the machine


@pytest.fixture(scope="session")
def site():
    """A client of a real `census serve`, which must print no warning or traceback."""
    with (
        serving("--timeout", str(AMPLE_SECONDS), "--workers", "1", "--allow-host", "census.test") as port,
        # The server closes idle connections, which a request could cross if they were kept.
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=AMPLE_SECONDS, trust_env=False, headers={"Connection": "close"}
        ) as client,
    ):
        yield client
