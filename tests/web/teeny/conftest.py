import pytest

from tests.web.records import seat


@pytest.fixture
def playing(serve, table, phones):
    """`playing(record)` gives a phone that shows that match."""

    def phone(record, **options):
        seat(table, record)
        return phones(serve(table), **options).sees("Ann", "#sides")

    return phone
