"""The doctor of a table that is running on this computer and holds the devices, reached over HTTP."""

import os
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import msgspec

from companion.cli.settings import Settings
from companion.engine.errors import CompanionError
from companion.store import DATABASE, Store
from hardware.health import Contact, Finding
from hardware.host import EVERY_ADDRESS
from web.access import Access

TIMEOUT_SECONDS = 15


class NotRunning(CompanionError):
    """Nothing is listening."""


class CodeNeeded(CompanionError):
    """A table is running, and wants its join code."""


class RemoteDoctor:
    def __init__(self, settings: Settings, code: str | None = None) -> None:
        host = settings.page.host
        self._host, self._port = "localhost" if host in EVERY_ADDRESS else host, settings.page.port
        self._code = code

    def check_running(self) -> None:
        """Raises unless a table answers. Do this with no code, which is not for whatever else may have the port."""
        with suppress(CodeNeeded):
            self._call("GET", "/doctor/findings")
            raise self._unknown_unit()

    def findings(self) -> list[Finding]:
        return msgspec.json.decode(self._call("GET", "/doctor/findings"), type=list[Finding])

    def watch_buttons(self) -> list[Contact]:
        return msgspec.json.decode(self._call("POST", "/doctor/buttons"), type=list[Contact])

    def sound_buzzer(self) -> None:
        self._call("POST", "/doctor/buzzer")

    def _call(self, method: str, path: str) -> bytes:
        headers = (
            {"Authorization": f"Bearer {''.join(self._code.split())}".encode(errors="replace")} if self._code else {}
        )
        with closing(HTTPConnection(self._host, self._port, timeout=TIMEOUT_SECONDS)) as connection:
            try:
                connection.connect()
            except OSError:
                raise NotRunning(f"No table is running on port {self._port}.") from None
            try:
                connection.request(method, path, headers=headers)
                response = connection.getresponse()
                body = response.read()
            except (OSError, HTTPException):
                raise self._unknown_unit() from None
        if response.getheader("Content-Type") != "application/json":
            raise self._unknown_unit()
        if response.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
            raise CodeNeeded("The table wants its join code.")
        if response.status != HTTPStatus.OK:
            raise self._unknown_unit()
        return body

    def _unknown_unit(self) -> CompanionError:
        return CompanionError(f"Whatever has port {self._port} does not answer as a table does.")


def read_join_code(folder: Path) -> str | None:
    """Reads the join code from the database, which whoever runs this may open anyway."""
    if not os.access(folder / DATABASE, os.R_OK | os.W_OK):
        return None
    with closing(Store(folder / DATABASE)) as store:
        return Access(store.documents).code
