"""Backup and restore from the phone."""

import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import date, datetime
from pathlib import Path
from typing import IO, Literal

from flask import Blueprint, Response, render_template, request
from msgspec import Struct

from companion.engine.errors import CompanionError, NotFound, StorageError
from companion.engine.parsing import check
from companion.store.backup import VERIFIED, back_up
from companion.store.backup.replacing import list_set_aside
from companion.store.backup.restoring import restore
from companion.table import Table
from web.bodies import accepts, json_response
from web.shell import Link, add_link

MAX_BACKUP_BYTES = 2**30
"""Twice the pictures' usual quota. A larger backup is restored from the command line."""


class _Outcome(Struct):
    """How the latest backup went. A download has no way to tell the page that began it, so the page asks."""

    serial: int = 0
    matches: int = 0
    warnings: list[str] = []
    error: str | None = None


def blueprint(table: Table, read_settings: Callable[[], str] = str) -> Blueprint:
    """A backup holds deleted matches and every picture, so none of this is for watchers."""
    pages, store, latest = Blueprint("backup", __name__), table.store, _Outcome()
    blurb = "Keep a copy of every match, or bring one back."
    add_link(pages, Link("Backup", "backup.page", "more", blurb=blurb, order=60, players_only=True))

    bringing_back = threading.Lock()

    def set_aside_named(name: str) -> Path:
        if path := next((each for each in list_set_aside(store) if each.name == name), None):
            return path
        raise NotFound("That is no longer set aside. It has been brought back, or deleted.")

    def restore_from(file: IO[bytes], replace: bool) -> Response:
        restored = restore(store, file, replace)
        table.reload()
        summary = " ".join((restored.summary, *restored.warnings))
        return json_response({"summary": summary, "warnings": restored.warnings})

    @pages.get("/backup")
    def page() -> str:
        return render_template("backup.html", notice=store.notice, serial=latest.serial)

    @pages.get("/api/backup")
    def download() -> Response:
        nonlocal latest
        cleanup = ExitStack()
        try:
            backed_up, chunks = cleanup.enter_context(back_up(store.folder, read_settings))
        except CompanionError as error:
            latest = _Outcome(latest.serial + 1, error=str(error))
            raise
        latest = _Outcome(latest.serial + 1, backed_up.matches, backed_up.warnings)
        with suppress(StorageError):  # a full disk is just when a backup is wanted
            store.documents.put(*VERIFIED, backed_up.verified)
        response = Response(chunks, mimetype="application/zip")
        response.call_on_close(cleanup.close)
        response.headers.set("Content-Disposition", "attachment", filename=f"skirmish-{date.today()}.zip")
        response.headers["X-Backup-Warnings"] = str(len(backed_up.warnings))
        return response

    @pages.get("/api/backup/latest")
    def outcome() -> Response:
        return json_response(latest)

    @pages.post("/api/backup")
    @accepts(MAX_BACKUP_BYTES)
    def upload() -> Response:
        mode = check(request.args.get("mode", "add"), Literal["add", "replace"], "`mode`")
        return restore_from(request.stream, replace=mode == "replace")

    @pages.get("/api/backup/set-aside")
    def set_aside() -> Response:
        files = ((path.name, path.stat()) for path in list_set_aside(store))
        when = datetime.fromtimestamp
        return json_response([{"name": name, "made": when(at.st_mtime), "bytes": at.st_size} for name, at in files])

    @pages.post("/api/backup/set-aside/<name>")
    def bring_back(name: str) -> Response:
        with bringing_back:
            with (path := set_aside_named(name)).open("rb") as file:
                response = restore_from(file, replace=True)
            path.unlink()
        return response

    @pages.delete("/api/backup/set-aside/<name>")
    def discard(name: str) -> Response:
        with bringing_back:
            set_aside_named(name).unlink()
        return Response(status=204)

    return pages
