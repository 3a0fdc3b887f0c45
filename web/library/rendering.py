"""The parts of a review that grow with its match. They need no Flask app, so a child process can write them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from companion.picture_recorder import pictures_by_moment
from companion.review.exports import dice_csv
from companion.review.exports.markdown import markdown
from companion.review.findings import Analysis
from companion.review.report import Report
from companion.store import Store
from companion.store.pictures import Pictures
from web.library.offline import TEMPLATES, offline_page
from web.library.viewer import viewer_data

SEPARATOR = "<!-- findings -->"
"""Where the findings go in the page. No player's words can pass for it, since those are escaped."""


def write_parts(
    store: Store, match_id: str, out: IO[bytes], analysis: Analysis[Any] | None, sources: Mapping[int, str]
) -> None:
    """Writes a line of JSON with the page's small parts, and then the findings as HTML."""
    report = _make_report(store, match_id, analysis)
    data = viewer_data(report, sources)
    macros: Any = TEMPLATES.get_template("library/viewer.html").module
    parts = {"heading": macros.heading(report), "summary": macros.summary(report), "stride": data["stride"]}
    out.write(f"{json.dumps(parts)}\n".encode())
    out.write(macros.findings(report, data).encode())


def write_export(
    store: Store, match_id: str, out: IO[bytes], kind: str, analysis: Analysis[Any] | None, pictures_folder: Path
) -> None:
    """Writes the review as `html` or `md`, or its dice as `csv`."""
    report = _make_report(store, match_id, analysis)
    if kind == "html":
        pictures = Pictures(pictures_folder, quota_bytes=0)
        shown = set(pictures_by_moment(report.match, pictures.revisions(match_id)))
        jpegs = {revision: pictures.get(match_id, revision) for revision in shown if revision is not None}
        out.write(offline_page(report, {revision: jpeg for revision, jpeg in jpegs.items() if jpeg}).encode())
    else:
        out.write(markdown(report).encode() if kind == "md" else dice_csv(report))


def _make_report(store: Store, match_id: str, analysis: Analysis[Any] | None) -> Report:
    """A match that is being played may have moved on from its analysis."""
    listing, match = store.matches.listing(match_id), store.matches.load(match_id)
    if analysis and analysis.revision == match.revision:
        return Report(listing, match, analysis)
    return Report.of_dice(listing, match)
