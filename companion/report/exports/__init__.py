"""A report as files to keep or share. The HTML one shares the page's own code, and so is in `web.library.offline`."""

import csv
import io
import re
from collections.abc import Iterable

from companion.report import wording
from companion.report.document import Report
from companion.report.wording import printable
from companion.store.matches import Listing

MAX_TITLE_LETTERS = 48


def file_stem(listing: Listing) -> str:
    """A download's name, as in "2026-03-03-red-v-blue": only letters, digits and hyphens."""
    words = re.findall(r"[^\W_]+", wording.title(listing)[:MAX_TITLE_LETTERS].lower())
    return "-".join([listing.started[:10] or "match", *words])


COLUMNS = ("moment", "turn", "side", "player", "purpose", "needs", "die", "outcome", "faces_of_6", "chance", "luck")


def dice_csv(report: Report) -> bytes:
    """Every die as a row. `faces_of_6` is its outcome's exact chance, since 1/2 would be taken for a date."""
    names, rows = report.match.outline.names, []
    for roll in report.analysis.rolls:
        words = text_cell(names[roll.side]), text_cell(roll.purpose), roll.needs, roll.value, text_cell(roll.outcome)
        odds = (roll.outcomes.count(roll.outcome), f"{float(roll.odds[roll.outcome]):.4f}")
        luck = "" if roll.luck is None else f"{roll.luck:z.4f}"
        rows.append((roll.depth, roll.turn, roll.side, *words, *odds, luck))
    return write_csv(COLUMNS, rows)


def write_csv(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> bytes:
    writer = csv.writer(text := io.StringIO())
    writer.writerows((columns, *rows))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles every accent


def text_cell(text: str) -> str:
    """Text that a spreadsheet will not run, even one that splits at semicolons."""
    pieces = printable(text).split(";")
    return ";".join(f"'{piece}" if piece.lstrip(' "').startswith(tuple("=+-@")) else piece for piece in pieces)
