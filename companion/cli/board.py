"""`companion board`: a true-size board and bases, roster cards and a crib to print."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from calibration.colours import parse_colours
from calibration.printable import printable_board
from companion.engine.errors import Malformed
from companion.engine.registry import handouts


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--colours", default="red,blue", metavar="A,B", help="the sides' bases (red,blue)")
    parser.add_argument("--out", default=Path("board.pdf"), metavar="PDF", type=Path, help="the file (board.pdf)")


def run(arguments: Namespace) -> None:
    if arguments.out.suffix.lower() != ".pdf":
        raise Malformed(f"The board is written as a PDF, so give --out a name that ends in .pdf, not {arguments.out}.")
    colours = parse_colours(arguments.colours)
    arguments.out.write_bytes(printable_board(colours, handouts([colour.hex for colour in colours])))
    print(f"Wrote {arguments.out}. Print it at 100% on A4 or Letter, and check its ruler.")
