"""The parts of a review that grow with its match. They need no Flask app, so a child process can write them."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any

from companion.analysis import analyse_dice
from companion.analysis.model import Analysis
from companion.library.captions import read_captions, read_introduction
from companion.listeners.picture_recorder import pictures_by_moment
from companion.report.battle_report import battle_report
from companion.report.document import Report
from companion.report.exports import dice_csv
from companion.report.exports.markdown import markdown, write_markdown_zip
from companion.report.images.card import result_card
from companion.report.images.replay import write_replay
from companion.report.reporter import reporter_for
from companion.store import Store
from companion.store.photos import list_photos
from companion.store.pictures import Pictures
from web.library.offline import TEMPLATES, battle_report_page, offline_page
from web.library.viewer import viewer_data

SEPARATOR = "<!-- findings -->"
"""Where the findings go in the page. No player's words can pass for it, since those are escaped."""


def write_parts(
    store: Store, match_id: str, analysis: Analysis[Any] | None, sources: Mapping[int, str] | None, out: IO[bytes]
) -> None:
    """Writes a line of JSON with the page's small parts, and then the findings as HTML.

    `sources` gives each picture's address. With None, all that the camera saw is left out.
    """

    def throw_source(read_at: float) -> str | None:
        return None if sources is None else f"/library/{match_id}/throws/{read_at:.3f}.jpg"

    report = _make_report(store, match_id, analysis, with_camera=sources is not None)
    data = viewer_data(report, sources or {}, throw_source)
    macros: Any = TEMPLATES.get_template("library/viewer.html").module
    parts = {"heading": macros.heading(report), "summary": macros.summary(report)}
    out.write(f"{json.dumps(parts)}\n".encode())
    out.write(macros.findings(report, data).encode())


def write_export(
    store: Store, match_id: str, kind: str, analysis: Analysis[Any] | None, pictures_folder: Path | None, out: IO[bytes]
) -> None:
    """Writes one of the kinds that docs/api.md lists, or the battle report's `article` for the table's own page.

    With no `pictures_folder`, all that the camera saw is left out, and so are the players' photos.
    """
    report = _make_report(store, match_id, analysis, with_camera=bool(pictures_folder))
    if not pictures_folder:
        write_report(report, kind, out)
        return
    pictures = Pictures(pictures_folder, quota_bytes=0)
    revisions = pictures.revisions(match_id)
    write_report(report, kind, out, revisions, partial(pictures.get, match_id), partial(pictures.get_throw, match_id))


def write_report(
    report: Report,
    kind: str,
    out: IO[bytes],
    revisions: Sequence[int] = (),
    picture: Callable[[int], bytes | None] = lambda revision: None,
    throw: Callable[[float], bytes | None] = lambda read_at: None,
) -> None:
    """Writes a report as one kind of file, with the camera's `picture` of any of these `revisions`."""
    shown = pictures_by_moment(report.match, revisions)

    def camera(depth: int) -> bytes | None:
        return None if (revision := shown[depth]) is None else picture(revision)

    match kind:
        case "html":
            jpegs = {each: jpeg for each in set(shown) if each is not None and (jpeg := picture(each))}
            out.write(offline_page(report, jpegs, throw).encode())
        case "md":
            out.write(markdown(report).encode())
        case "csv":
            out.write(dice_csv(report))
        case "png":
            out.write(result_card(report))
        case "gif":
            write_replay(report, out)
        case "report.zip":
            write_markdown_zip(battle_report(report, camera), out)
        case "report.html":
            out.write(battle_report_page(battle_report(report, camera)).encode())
        case "article":
            macros: Any = TEMPLATES.get_template("library/article.html").module
            out.write(macros.article(battle_report(report, camera), editable=True).encode())


def _make_report(store: Store, match_id: str, analysis: Analysis[Any] | None, with_camera: bool) -> Report:
    """Builds a match's report, leaving out an analysis that the match has since moved on from."""
    listing, match = store.matches.listing(match_id), store.matches.load(match_id)
    if not analysis or analysis.revision != match.revision:
        analysis = analyse_dice(match)
    portraits = reporter_for(match.game).portraits(store.documents, match_id, match.setup, with_camera)
    captions, introduction = read_captions(store.documents, match_id), read_introduction(store.documents, match_id)
    photos = list_photos(store, match_id) if with_camera else []
    return Report(listing, match, analysis, portraits, captions, introduction, photos)
