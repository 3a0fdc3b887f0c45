"""A table behind the real server, and phones in real Chromium. Any topic's tests may use these."""

import os
import shutil
from contextlib import ExitStack

import pytest

from companion.store import DATABASE, Store
from companion.table import Table
from tests.web.phone import TABLE_NAME, Phone
from tests.web.site import Site

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
"""The first is the same engine without a window's furniture, and takes half the time."""
RESOLVER_RULES = [
    f"--host-resolver-rules=MAP {TABLE_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
]
"""Browsers trust localhost as they do HTTPS, which would hide what a phone on plain HTTP has to do without."""


@pytest.fixture
def table(tmp_path):
    store = Store(tmp_path / DATABASE)
    store.database.rows("PRAGMA synchronous = OFF")  # the store's own tests see to power cuts
    yield Table(store)
    store.close()


@pytest.fixture
def serve():
    """`serve(table, *blueprints)` gives a running Site. Teeny's pages are always there."""
    with ExitStack() as stack:

        def started(table, *blueprints):
            site = Site(table, blueprints)
            stack.callback(site.close)
            return site

        yield started


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        (pytest.fail if os.environ.get("COMPANION_NEEDS_BROWSER") else pytest.skip)("Chromium is not installed.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=RESOLVER_RULES)
        yield browser
        browser.close()


@pytest.fixture
def phones(chromium, serve):
    """`phones(site, path)` gives a Phone that has joined. A script error or a breach of the CSP fails the test."""
    opened = []

    def phone(site, path="/", **options):
        opened.append(Phone(chromium, site, path, **options))
        return opened[-1]

    yield phone
    for each in opened:
        each.close()
    assert [error for each in opened for error in each.errors] == []
