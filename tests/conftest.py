import subprocess
import sys

import pytest
from hypothesis import settings

from census.store.reader import Census

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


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
