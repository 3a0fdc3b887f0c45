"""`companion review`: prints a record's summary, and writes its exports."""

import argparse
import json
import shutil
from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from tqdm import tqdm

from companion.analysis import analyse
from companion.analysis.model import Analysis
from companion.cli import check_outputs, replacing
from companion.engine.errors import Malformed
from companion.engine.match import Match
from companion.engine.record import imported, read_record
from companion.report.document import Report
from companion.report.exports import summary
from companion.store import Store

MAX_TEXT_WIDTH = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("record", type=Path, metavar="RECORD")
    parser.add_argument("--json", action="store_true", help="print the findings as one line of JSON")
    parser.add_argument("--html", type=Path, metavar="FILE", help="write one page that steps through it offline")
    parser.add_argument("--markdown", type=Path, metavar="FILE", help="write the report and the story as Markdown")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write every die, with its odds and its luck")
    report = "write a battle report for a blog: HTML, or Markdown with its pictures if FILE ends in .zip"
    parser.add_argument("--report", type=Path, metavar="FILE", help=report)
    parser.add_argument("--result-card", type=Path, metavar="FILE", help="draw the result card, as a PNG")
    parser.add_argument("--replay", type=Path, metavar="FILE", help="draw an animated replay, as a GIF")


def run(arguments: argparse.Namespace) -> None:
    record = read_record(arguments.record)
    exports = _check_exports(arguments)
    match, entries = imported(record)
    with closing(Store()) as draft:
        listing = replace(draft.matches.listing(draft.matches.add(record, match, entries)), started=record.started)
    report = Report(listing, match, _analyse_with_progress(match))
    for path, kind in exports:
        from web.library.rendering import write_report  # only an export needs the page's libraries

        with replacing(path) as file:
            write_report(report, kind, file)
    if arguments.json:
        print(json.dumps(summary.as_json(report)))
    else:
        print(summary.as_text(report, min(MAX_TEXT_WIDTH, max(40, shutil.get_terminal_size().columns))))


def _check_exports(arguments: argparse.Namespace) -> list[tuple[Path, str]]:
    """Returns the path and kind of each export that was asked for. A bad path is refused before the slow work."""
    is_zip = arguments.report and arguments.report.suffix.lower() == ".zip"
    kinds = {"html": arguments.html, "md": arguments.markdown, "csv": arguments.csv, "png": arguments.result_card}
    kinds |= {"gif": arguments.replay, "report.zip" if is_zip else "report.html": arguments.report}
    check_outputs(kinds.values(), [arguments.record])
    if homeless := next((path for path in kinds.values() if path and not path.parent.is_dir()), None):
        raise Malformed(f"There is no folder {homeless.parent} to write {homeless.name} in.")
    return [(path, kind) for kind, path in kinds.items() if path]


def _analyse_with_progress(match: Match) -> Analysis[Any]:
    with tqdm(total=1.0, bar_format="Reviewing {bar} {percentage:3.0f}%", leave=False, delay=0.5, disable=None) as bar:

        def progress(fraction: float) -> None:
            bar.update(fraction - bar.n)

        return analyse(match, progress)
