"""`companion review`: prints a record's summary, and writes its exports."""

import argparse
import io
import json
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

from tqdm import tqdm

from companion.analysis import analyse
from companion.analysis.model import Analysis
from companion.cli.files import replacing
from companion.engine.errors import Malformed
from companion.engine.match import Match
from companion.engine.record import Record, imported, read_record
from companion.report.battle_report import battle_report
from companion.report.document import Report
from companion.report.exports import dice_csv, summary
from companion.report.exports.markdown import markdown, write_markdown_zip
from companion.report.images.card import result_card
from companion.report.images.replay import write_replay
from companion.store.matches import Listing

MAX_TEXT_WIDTH = 100

Export = Callable[[Report, IO[bytes]], object]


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
    exports = _exports(arguments)
    match, entries = imported(record)
    seconds = max((entry.seconds or 0 for entry in entries), default=0)
    report = Report(_listing(record, match, seconds), match, _analysed(match))
    for path, export in exports:
        with replacing(path) as file:
            export(report, file)
    if arguments.json:
        print(json.dumps(summary.as_json(report)))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal has every letter
    print(summary.as_text(report, min(MAX_TEXT_WIDTH, max(40, shutil.get_terminal_size().columns))))


def _exports(arguments: argparse.Namespace) -> Sequence[tuple[Path, Export]]:
    """The exports that were asked for, checked before the slow work begins."""
    offered: list[tuple[Path | None, Export]] = [
        (arguments.html, _html),
        (arguments.markdown, lambda report, file: file.write(markdown(report).encode())),
        (arguments.csv, lambda report, file: file.write(dice_csv(report))),
        (arguments.report, _report_zip if arguments.report and arguments.report.suffix.lower() == ".zip" else _report),
        (arguments.result_card, lambda report, file: file.write(result_card(report))),
        (arguments.replay, write_replay),
    ]
    asked = [(path, export) for path, export in offered if path]
    taken = {arguments.record.resolve()}
    for path, _ in asked:
        if path.resolve() in taken:
            raise Malformed(f"{path} is named twice, and would be written over. Give each file a name of its own.")
        if not path.parent.is_dir():
            raise Malformed(f"There is no folder {path.parent} to write {path.name} in.")
        taken.add(path.resolve())
    return asked


def _html(report: Report, file: IO[bytes]) -> None:
    from web.library.offline import offline_page  # only HTML needs the page's libraries

    file.write(offline_page(report, {}).encode())


def _report(report: Report, file: IO[bytes]) -> None:
    from web.library.offline import battle_report_page

    file.write(battle_report_page(battle_report(report)).encode())


def _report_zip(report: Report, file: IO[bytes]) -> None:
    write_markdown_zip(battle_report(report), file)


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
