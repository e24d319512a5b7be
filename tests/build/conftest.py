import shutil
import time

import pytest

from tests.build.small import SMALL


@pytest.fixture(scope="session")
def clean_build(cli, tmp_path_factory):
    """A small census, and the seconds that a build of it takes once the kernels are compiled."""
    directory = tmp_path_factory.mktemp("clean") / "a folder's [1] name"
    cli("build", "--nodes", 1, "--core", "--out", directory.with_name("warm"), "--cores", 1)
    start = time.monotonic()
    cli(*SMALL, "--out", directory, "--cores", 1)
    return directory, time.monotonic() - start


@pytest.fixture
def built(clean_build, tmp_path):
    """A copy of the small census, shards and all."""
    return shutil.copytree(clean_build[0], tmp_path / "census")
