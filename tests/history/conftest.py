from contextlib import closing

import pytest

from tests.history.records import History


@pytest.fixture
def alone(database_url):
    with closing(History(database_url)) as history:
        history.migrate()
        yield history
