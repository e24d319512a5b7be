import subprocess
import sys
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from census.store.reader import Census

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
# Hypothesis also draws constants from whichever of our modules are imported, so examples would depend on test order.
mock.patch("hypothesis.internal.conjecture.providers.is_local_module_file", lambda path: False).start()


@pytest.fixture(scope="session")
def release():
    return Census()


@pytest.fixture(scope="session")
def cli():
    """Runs the `census` command as a user does, and checks its exit status."""

    def run(*arguments, status=0, stdin=None, **options):
        command = [sys.executable, "-m", "census", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
