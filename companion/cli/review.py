"""`companion review`: prints a record's summary, and writes its exports."""

import argparse
import io
import json
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from companion.cli.files import replacing
from companion.errors import Malformed
from companion.match import Match
from companion.record import Record, imported, read_record
from companion.review.analysis import analyse
from companion.review.exports import dice_csv, summary
from companion.review.exports.markdown import markdown
from companion.review.findings import Analysis
from companion.review.report import Report
from companion.store.matches import Listing

MAX_TEXT_WIDTH = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("record", type=Path, metavar="RECORD")
    parser.add_argument("--json", action="store_true", help="print the findings as one line of JSON")
    parser.add_argument("--html", type=Path, metavar="FILE", help="write one page that steps through it offline")
    parser.add_argument("--markdown", type=Path, metavar="FILE", help="write the report and the story as Markdown")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write every die, with its odds and its luck")


def run(arguments: argparse.Namespace) -> None:
    record = read_record(arguments.record)
    exports = _exports(arguments)
    match, entries = imported(record)
    seconds = max((entry.seconds or 0 for entry in entries), default=0)
    report = Report(_listing(record, match, seconds), match, _analysed(match))
    for path, export in exports:
        with replacing(path) as file:
            file.write(export(report))
    if arguments.json:
        print(json.dumps(summary.as_json(report)))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has every letter
    print(summary.as_text(report, min(MAX_TEXT_WIDTH, max(40, shutil.get_terminal_size().columns))))


def _exports(arguments: argparse.Namespace) -> Sequence[tuple[Path, Callable[[Report], bytes]]]:
    """Those that were asked for, checked before the slow work begins."""
    offered = [(arguments.html, _html), (arguments.markdown, _markdown), (arguments.csv, dice_csv)]
    asked = [(path, export) for path, export in offered if path]
    taken = {arguments.record.resolve()}
    for path, _ in asked:
        if path.resolve() in taken:
            raise Malformed(f"{path} is named twice, and would be written over. Give each file a name of its own.")
        if not path.parent.is_dir():
            raise Malformed(f"There is no folder {path.parent} to write {path.name} in.")
        taken.add(path.resolve())
    return asked


def _html(report: Report) -> bytes:
    from web.library.offline import offline_page  # only this needs the page's libraries

    return offline_page(report, {}).encode()


def _markdown(report: Report) -> bytes:
    return markdown(report).encode()


def _analysed(match: Match) -> Analysis[Any]:
    with tqdm(total=1.0, bar_format="Reviewing {bar} {percentage:3.0f}%", leave=False, delay=0.5, disable=None) as bar:

        def progress(fraction: float) -> None:
            bar.update(fraction - bar.n)

        return analyse(match, progress)


def _listing(record: Record, match: Match, seconds: float) -> Listing:
    outline = match.outline
    return Listing(
        id="",
        game=match.game.name,
        title=record.title,
        note=record.note,
        started=record.started,
        deleted=False,
        name_a=outline.names["A"],
        name_b=outline.names["B"],
        turn=outline.turn,
        winner=outline.winner,
        revision=match.revision,
        seconds=seconds,
    )
