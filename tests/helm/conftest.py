from functools import cache

import pytest

from bench.deployment import chart
from tests.helm.tools import require


@pytest.fixture(scope="session", autouse=True)
def helm():
    require("helm")


@pytest.fixture(scope="session")
def rendered():
    """A sample's manifests. Do not change them."""
    return cache(chart.render)
