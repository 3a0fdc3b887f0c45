import pytest

from companion.jobs import Worker
from companion.library.analyses import Reviewer
from tests.web.site import client_for
from web import library


@pytest.fixture(scope="package")
def worker():
    worker = Worker()
    yield worker
    worker.close()


@pytest.fixture
def pages(table, worker, pictures):
    reviewer = Reviewer(table.store, worker)
    yield library.blueprint(table, reviewer, pictures)
    reviewer.close()


@pytest.fixture
def client(table, pages):
    return client_for(table, pages)
