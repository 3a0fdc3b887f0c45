"""Backup and restore from the phone."""

from contextlib import ExitStack
from datetime import date
from pathlib import Path

from flask import Blueprint, Response, render_template, request
from msgspec import Struct

from companion.engine.errors import CompanionError
from companion.store.backup import back_up, restore
from companion.table import Table
from web.bodies import accepts, json_response
from web.shell import Link, add_link
from web.transfers import ScratchFile, send

MAX_BACKUP_BYTES = 2**30
"""Twice the pictures' usual quota. A larger backup is restored from the command line."""


class _Outcome(Struct):
    """How the latest backup went. A download has no way to tell the page that began it, so the page asks."""

    serial: int = 0
    matches: int = 0
    warnings: list[str] = []
    error: str | None = None


def blueprint(table: Table, settings: Path | None = None) -> Blueprint:
    """A backup holds the join code, so none of this is for watchers."""
    pages, store, latest = Blueprint("backup", __name__), table.store, _Outcome()
    blurb = "Keep a copy of every match, or bring one back."
    add_link(pages, Link("Backup", "backup.page", "more", blurb=blurb, order=60, players_only=True))

    @pages.get("/backup")
    def page() -> str:
        return render_template("backup.html", notice=store.notice, serial=latest.serial)

    @pages.get("/api/backup")
    def download() -> Response:
        nonlocal latest
        try:
            with ExitStack() as cleanup:
                path = cleanup.enter_context(store.scratch("The backup cannot be made")) / "backup.zip"
                backed_up = back_up(store, path, settings)
                file = ScratchFile(path, cleanup)
        except CompanionError as error:
            latest = _Outcome(latest.serial + 1, error=str(error))
            raise
        latest = _Outcome(latest.serial + 1, backed_up.matches, backed_up.warnings)
        response = send(file, "application/zip", f"skirmish-{date.today()}.zip")
        response.headers["X-Backup-Warnings"] = str(len(backed_up.warnings))
        return response

    @pages.get("/api/backup/latest")
    def outcome() -> Response:
        return json_response(latest)

    @pages.post("/api/backup")
    @accepts(MAX_BACKUP_BYTES)
    def upload() -> Response:
        restored = restore(store, request.stream)
        table.reload()
        return json_response({"summary": " ".join((str(restored), *restored.warnings)), "warnings": restored.warnings})

    return pages
