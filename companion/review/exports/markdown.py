"""A report as Markdown. Whatever the players typed is escaped, so it never becomes a link, a picture or markup."""

import re
from collections.abc import Iterable, Iterator

from companion.games.values import FACES
from companion.review.blocks import Bars, Block, Chapter, Faces, Grid, Highlights, Story, Words
from companion.review.report import Report
from companion.review.wording import printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|~#&$@]|:(?=//|\w+:)|(?<=www)\.|^[-+=](?!\d)", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def markdown(report: Report) -> str:
    parts = [f"# {escaped(report.title)}", escaped(" · ".join(report.particulars)), escaped(report.verdict)]
    if report.listing.note.strip():
        parts.append(_quoted(report.listing.note))
    for section in report.sections:
        parts += [f"## {section.heading}", *(part for block in section.blocks for part in _parts(block))]
    return "\n\n".join(filter(None, parts)) + "\n"


def escaped(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", printable(text)))


def _parts(block: Block) -> Iterator[str]:
    match block:
        case Words(text, aside):
            yield f"*{escaped(text)}*" if aside else escaped(text)
        case Highlights(items):
            yield "\n".join(
                f"- **{escaped(item.where)} ({item.figure}).** {escaped(item.text)}\\\n  {escaped(item.detail)}"
                for item in items
            )
        case Bars(bars):
            yield "\n".join(f"- {escaped(bar.label)} **{bar.figure}**" for bar in bars)
        case Faces(_, name, counts, words):
            yield escaped(f"{name}: {words}")
            yield _table(["Face", *map(str, FACES)], [["Rolled", *map(str, counts)]], range(1, len(FACES) + 1))
        case Grid(caption, columns, rows, figures):
            yield caption and f"### {escaped(caption)}"
            yield _table(columns, [row.cells for row in rows], figures)
        case Story(chapters):
            yield from (part for chapter in chapters for part in _chapter(chapter))


def _chapter(chapter: Chapter) -> Iterator[str]:
    yield f"### {chapter.title}"
    part = ""
    for passage in chapter.passages:
        lead = f"**{passage.part}.** " if passage.part != part else ""
        flag = f" *({passage.flag})*" if passage.flag else ""
        part = passage.part
        yield f"{lead}{escaped(passage.text)}{flag}"
        yield from map(_quoted, passage.narration)


def _quoted(text: str) -> str:
    return "\n>\n".join(f"> {escaped(line)}" for line in text.splitlines() if line.strip())


def _table(columns: Iterable[str], rows: Iterable[Iterable[str]], figures: Iterable[int]) -> str:
    head, right = [*map(escaped, columns)], set(figures)
    rule = ["--:" if number in right else "---" for number in range(len(head))]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [head, rule, *(map(escaped, row) for row in rows)])
