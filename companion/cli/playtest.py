"""`companion playtest`: the opponent plays a record's set-up against itself, on every core."""

import argparse
import json
import os
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

import msgspec
from tqdm import tqdm

from companion.analysis.playtests import GAMES, Summary
from companion.cli import printable
from companion.engine.errors import CompanionError, Refused
from companion.engine.record import opening, read_record
from companion.engine.registry import has_part, import_part
from companion.jobs.child import CONTEXT, follow_parent

MAX_GAMES = 100_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("record", type=Path, metavar="RECORD", help="only its set-up is used")
    parser.add_argument("--games", type=_count, default=GAMES, metavar="N", help=f"how many to play (default {GAMES})")
    parser.add_argument("--json", action="store_true", help="print the findings as one line of JSON")


def run(arguments: argparse.Namespace) -> None:
    match = opening(read_record(arguments.record))
    if not has_part(match.game.name, "playtest"):
        raise Refused(f"{match.game.title} has no opponent, so it cannot be playtested.")
    playtest = import_part(match.game.name, "playtest")
    pool = ProcessPoolExecutor(min(os.cpu_count() or 1, arguments.games), CONTEXT, follow_parent)
    try:
        played = pool.map(partial(playtest.play_game, match.setup), range(arguments.games))
        outcomes = list(tqdm(played, "Playing", arguments.games, leave=False, unit="game", disable=None))
    except BrokenProcessPool:
        raise CompanionError("A process of the playtest was killed, perhaps for want of memory.") from None
    finally:
        pool.shutdown(cancel_futures=True)
    summary = playtest.summarise(match.setup, outcomes)
    print(json.dumps(msgspec.to_builtins(summary)) if arguments.json else _as_text(summary))


def _count(word: str) -> int:
    if not (word.isascii() and word.isdigit() and 1 <= int(word) <= MAX_GAMES):
        raise argparse.ArgumentTypeError(f"give a number from 1 to {MAX_GAMES}")
    return int(word)


def _as_text(summary: Summary) -> str:
    width = max(len(figure.label) for figures in summary.tables.values() for figure in figures)
    lines = [f"{summary.games} game{'s' * (summary.games > 1)}. {summary.verdict}"]
    for heading, figures in summary.tables.items():
        lines += ["", heading, *(f"  {figure.label:<{width}}  {figure.text}" for figure in figures)]
    return "\n".join(map(printable, lines))
