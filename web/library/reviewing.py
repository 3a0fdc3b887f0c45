"""One match's review: its page, its pictures, its battle report and exports, and playing on from one of its moments."""

import time
from collections.abc import Iterator
from io import SEEK_END
from typing import IO, Any

import msgspec
from flask import Blueprint, Response, make_response, render_template, url_for
from markupsafe import Markup
from msgspec import Struct

from companion.analysis import evaluator_for
from companion.analysis.model import Analysis
from companion.engine.errors import Stale
from companion.engine.registry import game_named
from companion.engine.revisions import digest
from companion.library import copies
from companion.library.analyses import Review, Reviewer
from companion.report import wording
from companion.report.exports import file_stem
from companion.store.matches import Unreadable
from companion.store.photos import list_photos
from companion.store.pictures import Pictures
from companion.table import Table
from web.auth import may_see_camera
from web.bodies import jpeg_response, json_body, json_response
from web.library.offline import diagram_for
from web.library.rendering import SEPARATOR, write_export, write_parts
from web.library.viewer import STYLESHEETS
from web.seats import asked_placing
from web.transfers import CHUNK_BYTES, has_hung_up, produce, send, write_inputs, write_record

MAX_EXPORT_WAIT_SECONDS = 30
"""How long an export waits for the evaluator, before it goes without."""
PICTURE_CACHE_SECONDS = 60
"""Brief, since a better picture of the same moment may yet take its place."""
_TYPES = {
    "html": "text/html",
    "md": "text/markdown",
    "csv": "text/csv",
    "json": "application/json",
    "zip": "application/zip",
    "report.html": "text/html",
    "report.zip": "application/zip",
    "png": "image/png",
    "gif": "image/gif",
}
_REPORTS = ("article", "report.html", "report.zip")
_DRAWN = (*_REPORTS, "png", "gif")
PICTURES_BYTES = 16 * 2**20
"""The least memory that an export with pictures in it takes."""
PHOTO_COPIES = 8
"""How many times their own size the players' photos take, as they are encoded and joined into a page."""
INPUTS_BYTES = 4 * 2**20


class _PlayOn(Struct, forbid_unknown_fields=True):
    depth: int
    revision: int | None = None


def add_routes(library: Blueprint, table: Table, reviewer: Reviewer, pictures: Pictures) -> None:
    store, matches = table.store, table.store.matches

    def review_of(match_id: str) -> Review | None:
        """The match's review so far, or None for a game that has no evaluator to wait for."""
        evaluated = evaluator_for(game_named(matches.listing(match_id).game))
        return reviewer.review(match_id) if evaluated else None

    def await_analysis(match_id: str) -> Analysis[Any] | None:
        deadline = time.monotonic() + MAX_EXPORT_WAIT_SECONDS
        while _under_way(review := review_of(match_id)) and time.monotonic() < deadline and not has_hung_up():
            time.sleep(0.1)
        return review.analysis if review else None

    def exported(match_id: str, kind: str) -> IO[bytes]:
        if kind == "json":
            return produce(store, write_record, match_id)
        if kind == "zip":
            return produce(store, write_inputs, match_id, extra_bytes=INPUTS_BYTES)
        has_pictures = kind in _DRAWN or (kind == "html" and pictures.revisions(match_id))
        analysis, extra_bytes = await_analysis(match_id), PICTURES_BYTES if has_pictures else 0
        if kind in _REPORTS:
            extra_bytes += PHOTO_COPIES * sum(photo.path.stat().st_size for photo in list_photos(store, match_id))
        folder = pictures.folder if may_see_camera(table, match_id) else None
        return produce(store, write_export, match_id, kind, analysis, folder, extra_bytes=extra_bytes)

    @library.get("/<match_id>")
    def review(match_id: str) -> Response:
        review = review_of(match_id)
        analysis = review.analysis if review else None
        sources = {n: url_for(".picture", match_id=match_id, revision=n) for n in pictures.revisions(match_id)}
        try:
            parts = produce(
                store, write_parts, match_id, analysis, sources if may_see_camera(table, match_id) else None
            )
        except Unreadable:
            listing = matches.listing(match_id)
            return make_response(render_template("library/unreadable.html", listing=listing, wording=wording))
        listing = matches.listing(match_id)
        page = render_template(
            "library/review.html",
            listing=listing,
            diagram=diagram_for(listing.game),
            title=wording.title(listing),
            parts=msgspec.json.decode(parts.readline()),
            findings=Markup(SEPARATOR),
            revisions={"title": digest(listing.title), "note": digest(listing.note)},
            pending=review and not review.trouble and not (analysis and analysis.revision == listing.revision),
            review=review,
            stylesheets=STYLESHEETS,
            is_open=match_id in table.open_matches(),
        )
        return _filled_in(page, parts)

    @library.get("/<match_id>/progress")
    def progress(match_id: str) -> Response:
        review = review_of(match_id)
        return json_response({"progress": review.progress if review else 1, "done": not _under_way(review)})

    @library.get("/<match_id>/pictures/<int:revision>.jpg")
    def picture(match_id: str, revision: int) -> Response:
        jpeg = pictures.get(match_id, revision) if may_see_camera(table, match_id) else None
        return jpeg_response(jpeg, PICTURE_CACHE_SECONDS)

    @library.get("/<match_id>/throws/<float(max=1000000000):read_at>.jpg")
    def throw(match_id: str, read_at: float) -> Response:
        jpeg = pictures.get_throw(match_id, read_at) if may_see_camera(table, match_id) else None
        return jpeg_response(jpeg, PICTURE_CACHE_SECONDS)

    @library.get("/<match_id>/report")
    def battle_report(match_id: str) -> Response:
        listing = matches.listing(match_id)
        page = render_template(
            "library/report.html", listing=listing, title=wording.title(listing), article=Markup(SEPARATOR)
        )
        return _filled_in(page, exported(match_id, "article"))

    @library.get(f"/<match_id>/export.<any({', '.join(map(repr, _TYPES))}):kind>")
    def export(match_id: str, kind: str) -> Response:
        return send(exported(match_id, kind), _TYPES[kind], f"{file_stem(matches.listing(match_id))}.{kind}")

    @library.post("/<match_id>/play-on")
    def play_on(match_id: str) -> Response:
        asked = json_body(_PlayOn)
        if asked.revision not in (None, matches.listing(match_id).revision):
            raise Stale("The match has moved on since this page was opened. Reload it, and choose the moment again.")
        copy_id = copies.play_on(table, pictures, match_id, asked.depth, **asked_placing(table))
        return json_response({"id": copy_id}, 201)


def _under_way(review: Review | None) -> bool:
    return bool(review and not (review.analysis or review.trouble))


def _filled_in(page: str, findings: IO[bytes]) -> Response:
    """The page with the findings in their place. A long match's run to many megabytes, and so are sent in pieces."""
    before, _, after = page.partition(SEPARATOR)
    start = findings.tell()
    size = findings.seek(0, SEEK_END) - start
    findings.seek(start)

    def pieces() -> Iterator[bytes]:
        with findings:
            yield before.encode()
            yield from iter(lambda: findings.read(CHUNK_BYTES), b"")
            yield after.encode()

    length = len(before.encode()) + size + len(after.encode())  # without which it would not be compressed
    return Response(pieces(), mimetype="text/html", headers={"Content-Length": str(length)})
