import os
from pathlib import Path

import pytest
from harness.origin import Origin
from harness.workspace import Workspace


@pytest.fixture
def app(tmp_path):
    workspace = Workspace(tmp_path)
    yield workspace
    workspace.close()


@pytest.fixture
def origins():
    """Makes loopback servers."""
    made = []

    def make(*arguments, **options):
        made.append(Origin(*arguments, **options))
        return made[-1]

    yield make
    for origin in made:
        origin.close()


@pytest.fixture
def origin(origins):
    return origins()


@pytest.fixture
def samples():
    if "FLIGHTCAL_SAMPLES" not in os.environ:
        pytest.skip("FLIGHTCAL_SAMPLES does not name a folder of recordings")
    return Path(os.environ["FLIGHTCAL_SAMPLES"])
