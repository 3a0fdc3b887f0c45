"""`companion replay`: judges every command of a record afresh."""

import argparse
import json
from pathlib import Path

from companion.cli import printable
from companion.engine.errors import Malformed, Refused
from companion.engine.record import opening, parse_command, read_record
from companion.engine.values import Undo


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("record", type=Path, metavar="RECORD")
    parser.add_argument("--json", action="store_true", help="print the state after each command, a line each")
    parser.add_argument("--keep-going", action="store_true", help="go on past a refused command")


def run(arguments: argparse.Namespace) -> None:
    record = read_record(arguments.record)
    match = opening(record)
    for number, plain in enumerate(record.commands, 1):
        try:
            command = parse_command(match.game, plain, "It")
            match = match.play(command)
        except (Refused, Malformed) as refusal:
            print(json.dumps({"refused": str(refusal)}) if arguments.json else _line(number, f"Refused: {refusal}"))
            if not arguments.keep_going:
                raise Refused(f"command {number}, {json.dumps(plain)[:120]}, is refused: {refusal}") from None
            continue
        if arguments.json:
            print(json.dumps(match.game.describe(match.state)))
        else:
            print(_line(number, "Undone." if isinstance(command, Undo) else " ".join(match.told(match.now))))


def _line(number: int, words: str) -> str:
    return f"{number:4}  {printable(words)}"
