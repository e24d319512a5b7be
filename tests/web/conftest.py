import httpx
import pytest

from benchmarks.service import serving


def _client(*options):
    with (
        serving(*options) as port,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=200, trust_env=False) as c,
    ):
        yield c


@pytest.fixture(scope="session")
def site():
    """A client of a real `census serve`, which must print no warning or traceback."""
    yield from _client("--timeout", "60", "--workers", "1", "--allow-host", "census.test")


@pytest.fixture(scope="module")
def impatient_site():
    yield from _client("--timeout", "4", "--workers", "1")
