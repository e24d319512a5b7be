import shutil

import pytest

from tests.build.small import SMALL


@pytest.fixture(scope="session")
def clean_build(cli, tmp_path_factory):
    directory = tmp_path_factory.mktemp("clean") / "a folder's [1] name"
    cli(*SMALL, "--out", directory, "--cores", 1)
    return directory


@pytest.fixture
def built(clean_build, tmp_path):
    """A copy of the small census, shards and all."""
    return shutil.copytree(clean_build, tmp_path / "census")
