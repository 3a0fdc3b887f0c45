"""A report as Markdown. Whatever the players typed is escaped, so it never becomes a link, a picture or markup."""

import re
from collections.abc import Iterable, Iterator
from typing import IO
from zipfile import ZipFile

from companion.engine.values import FACES
from companion.report.battle_report import BattleReport, Picture, Turn
from companion.report.blocks import Bars, Block, Chapter, Faces, Grid, Highlight, Highlights, Section, Story, Words
from companion.report.document import Report
from companion.report.wording import printable

_MARKUP = re.compile(r"[\\`*_\[\]<>|~#&$@]|:(?=//|\w+:)|(?<=www)\.|^[-+=](?!\d)", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")


def markdown(report: Report) -> str:
    """The whole review as one Markdown document."""
    return _document([*_opening(report), *_sections(report.sections)])


def write_markdown_zip(told: BattleReport, out: IO[bytes]) -> None:
    """The battle report as `report.md`, with its pictures beside it."""
    title, *opening = _opening(told.report)
    scene, cast = ([each for each in told.report.sections if each.role == role] for role in ("scene", "cast"))
    turns = (part for turn in told.turns for part in _turn(turn))
    with ZipFile(out, "w") as archive:
        introduction = map(escaped, (told.report.introduction or told.preamble).splitlines())
        parts = [title, _image(told.card), *opening, *introduction, *_sections(scene), *turns, *_sections(cast)]
        archive.writestr("report.md", _document(parts))
        for picture in told.pictures:
            archive.writestr(picture.name, picture.data)


def escaped(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", printable(text)))


def _document(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


def _opening(report: Report) -> list[str]:
    particulars = escaped(" · ".join(report.particulars))
    return [f"# {escaped(report.title)}", particulars, escaped(report.verdict), _quoted(report.listing.note)]


def _sections(sections: Iterable[Section]) -> Iterator[str]:
    for section in sections:
        yield f"## {section.heading}"
        yield from (part for block in section.blocks for part in _parts(block))


def _turn(turn: Turn) -> Iterator[str]:
    yield from (f"## {turn.title}", _image(turn.picture))
    yield from (f"*{line}*" for line in map(escaped, (turn.caption or turn.summary).splitlines()) if line)
    for words, narration, lead, _ in turn.paragraphs:
        yield f"**{escaped(lead)}** {escaped(words)}" if lead else escaped(words)
        yield from map(_quoted, narration)
    yield from map(_image, turn.photos.values())


def _image(picture: Picture) -> str:
    return f"![{escaped(picture.alt)}]({picture.name})"


def _parts(block: Block) -> Iterator[str]:
    match block:
        case Words(text, aside):
            yield f"*{escaped(text)}*" if aside else escaped(text)
        case Highlights(items, key):
            yield "\n".join(
                f"- **{_heading(item)}** {escaped(item.text)}\\\n  {escaped(item.detail)}" for item in items
            )
            yield key and f"*{escaped(key)}*"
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


def _heading(item: Highlight) -> str:
    return escaped(f"{item.where} ({item.figure})." if item.figure else f"{item.where}. {item.lead}")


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
