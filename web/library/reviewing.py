"""One match's review: its page, its pictures, its exports, and playing on from one of its moments."""

import io
import time

from flask import Blueprint, Response, render_template, send_file, url_for
from msgspec import Struct

from companion.errors import NotFound, Stale
from companion.games import game_named
from companion.record import written
from companion.review.exports import file_stem
from companion.review.exports.dice_csv import dice_csv
from companion.review.exports.markdown import markdown
from companion.review.library import offshoots
from companion.review.library.lenses import lens_for
from companion.review.library.photographer import pictured
from companion.review.library.report import Report
from companion.review.reviewer import Review, Reviewer
from companion.store.matches import Matches
from companion.store.pictures import Pictures
from companion.table import Table
from web.bodies import json_body, json_response
from web.library.offline import offline_page
from web.library.viewer import STYLESHEETS, viewer_data

EXPORT_PATIENCE_SECONDS = 30
"""How long an export waits for the evaluator, before it goes without."""
_TYPES = {"html": "text/html", "md": "text/markdown", "csv": "text/csv", "json": "application/json"}


class _PlayOn(Struct, forbid_unknown_fields=True):
    depth: int
    revision: int | None = None


def add_routes(library: Blueprint, table: Table, reviewer: Reviewer, pictures: Pictures) -> None:
    matches = table.store.matches

    def review_of(match_id: str) -> Review | None:
        """None for a game that has no evaluator to wait for."""
        evaluated = lens_for(game_named(matches.listing(match_id).game)).evaluated
        return reviewer.review(match_id) if evaluated else None

    def awaited(match_id: str) -> Report:
        deadline = time.monotonic() + EXPORT_PATIENCE_SECONDS
        while _under_way(review := review_of(match_id)) and time.monotonic() < deadline:
            time.sleep(0.1)
        return _report(matches, match_id, review)

    def offline(report: Report) -> str:
        shown = set(pictured(report.match, pictures.revisions(report.listing.id)))
        jpegs = {revision: pictures.get(report.listing.id, revision) for revision in shown if revision is not None}
        return offline_page(report, {revision: jpeg for revision, jpeg in jpegs.items() if jpeg})

    @library.get("/<match_id>")
    def review(match_id: str) -> str:
        review, sitting = review_of(match_id), table.snapshot.sitting
        report = _report(matches, match_id, review)
        sources = {n: url_for(".picture", match_id=match_id, revision=n) for n in pictures.revisions(match_id)}
        return render_template(
            "library/review.html",
            report=report,
            data=viewer_data(report, sources),
            pending=review and not review.trouble and review.analysis is not report.analysis,
            review=review,
            stylesheets=STYLESHEETS,
            on_table=sitting and sitting.id == match_id,
            table_is_busy=sitting and not sitting.match.outline.winner,
        )

    @library.get("/<match_id>/progress")
    def progress(match_id: str) -> Response:
        review = review_of(match_id)
        return json_response({"progress": review.progress if review else 1, "done": not _under_way(review)})

    @library.get("/<match_id>/pictures/<int:revision>.jpg")
    def picture(match_id: str, revision: int) -> Response:
        if not (jpeg := pictures.get(match_id, revision)):
            raise NotFound("There is no such picture.")
        # Briefly, since a better picture of the same moment may yet take its place.
        return Response(jpeg, mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=60"})

    @library.get("/<match_id>/export.<any(html, md, csv, json):kind>")
    def export(match_id: str, kind: str) -> Response:
        writers = {
            "html": lambda: offline(awaited(match_id)).encode(),
            "md": lambda: markdown(awaited(match_id)).encode(),
            "csv": lambda: dice_csv(awaited(match_id)),
            "json": lambda: written(matches.record(match_id)),
        }
        name = f"{file_stem(matches.listing(match_id))}.{kind}"
        return send_file(io.BytesIO(writers[kind]()), _TYPES[kind], as_attachment=True, download_name=name)

    @library.post("/<match_id>/play-on")
    def play_on(match_id: str) -> Response:
        asked = json_body(_PlayOn)
        if asked.revision not in (None, matches.listing(match_id).revision):
            raise Stale("The match has moved on since this page was opened. Reload it, and choose the moment again.")
        return json_response({"id": offshoots.play_on(table, pictures, match_id, asked.depth)}, 201)


def _under_way(review: Review | None) -> bool:
    return bool(review and not (review.analysis or review.trouble))


def _report(matches: Matches, match_id: str, review: Review | None) -> Report:
    """A match that is being played may have moved on from its analysis."""
    listing, (match, _) = matches.listing(match_id), matches.open(match_id)
    if review and review.analysis and review.analysis.revision == match.revision:
        return Report(listing, match, review.analysis)
    return Report.of_dice(listing, match)
