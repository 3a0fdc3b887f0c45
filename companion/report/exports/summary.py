"""A report as `companion review` prints it: for a terminal, or as JSON."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from companion.engine.values import FACES
from companion.report.blocks import Bars, Block, Faces, Grid, Highlights, Words
from companion.report.document import Report
from companion.report.wording import printable

FORMAT = 1
_LEVELS = "▁▂▃▄▅▆▇█"


def as_json(report: Report) -> dict[str, Any]:
    """The report as JSON, with the keys that docs/review.md lists."""
    analysis, listing = report.analysis, report.listing
    rolls = [
        msgspec.to_builtins(roll)
        | {"outcome": roll.outcome, "odds": {outcome: str(chance) for outcome, chance in roll.odds.items()}}
        for roll in analysis.rolls
    ]
    return {
        "format": FORMAT,
        "game": listing.game,
        "title": report.title,
        "names": dict(report.match.outline.names),
        "turns": listing.turn,
        "winner": listing.winner,
        "rolls": rolls,
        "dice": msgspec.to_builtins(analysis.dice),
        "judgement": msgspec.to_builtins(analysis.judgement),
    }


def as_text(report: Report, width: int) -> str:
    """The report for a terminal of that width. It leaves out the story, which `replay` tells."""
    lines = [*_wrapped(report.title, width), *_wrapped(", ".join(report.particulars), width)]
    if report.judgement:
        lines += ["", *_wrapped(report.verdict, width)]
        lines += ["", *_wrapped(f"{report.listing.name_a}'s win chance, from start to end:", width)]
        lines.append(_sparkline(report.judgement.chances, width))
    for section in report.sections:
        paragraphs = list(filter(None, ("\n".join(_lines(block, width)) for block in section.blocks)))
        if paragraphs:
            lines += ["", section.heading, "-" * len(section.heading), "\n\n".join(paragraphs)]
    return "\n".join(lines)


def _lines(block: Block, width: int) -> Iterator[str]:
    match block:
        case Words(text):
            yield from _wrapped(text, width)
        case Highlights(items, key):
            for item in items:
                yield from _wrapped(f"{item.where}. {item.lead} {item.text}", width, f"{item.figure or '-':>4}  ")
                yield from _wrapped(item.detail, width, " " * 6)
            yield from _wrapped(key, width)
        case Bars(bars):
            yield from _aligned([(bar.label, bar.figure) for bar in bars], figures=(1,))
        case Faces(_, name, counts, words):
            yield from _wrapped(f"{name}: {words}", width)
            yield "  " + "   ".join(f"{face}s: {count}" for face, count in zip(FACES, counts, strict=True))
        case Grid(caption, columns, rows, figures):
            yield from _wrapped(caption, width)
            yield from _aligned([columns, *(row.cells for row in rows)], figures)


def _sparkline(chances: Sequence[float], width: int) -> str:
    count = min(width, len(chances))
    sampled = (chances[round(n * (len(chances) - 1) / max(1, count - 1))] for n in range(count))
    return "".join(_LEVELS[min(len(_LEVELS) - 1, int(chance * len(_LEVELS)))] for chance in sampled)


def _wrapped(text: str, width: int, lead: str = "") -> list[str]:
    return textwrap.wrap(printable(text), width, initial_indent=lead, subsequent_indent=" " * len(lead))


def _aligned(rows: Sequence[Sequence[str]], figures: Sequence[int]) -> Iterator[str]:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(_columns_taken, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = (" " * (width - _columns_taken(cell)) for cell, width in zip(row, widths, strict=True))
        padded = (gap + row[n] if n in figures else row[n] + gap for n, gap in enumerate(gaps))
        yield f"  {'  '.join(padded)}".rstrip()


def _columns_taken(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text)
