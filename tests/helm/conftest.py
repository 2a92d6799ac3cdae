from functools import cache

import pytest

from tests.helm.tools import require
from tests.support.deployment import chart


@pytest.fixture(scope="session", autouse=True)
def helm():
    require("helm")


@pytest.fixture(scope="session")
def rendered():
    """A sample's manifests. Do not change them."""
    return cache(chart.render)
