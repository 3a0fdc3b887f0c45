"""A match told for a blog: for each turn a picture, a caption, what turned it and who fell."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from companion.engine.values import SIDES
from companion.report import wording
from companion.report.blocks import Highlight, Passage
from companion.report.document import Report
from companion.report.images.card import result_card
from companion.report.images.diagram import Painter
from companion.report.reporter import Scene
from companion.report.sections import decisive_dice, turning_point

MAX_TURNS = 30
"""All the turns from this one on are told as one, so that a report's size is bounded."""
MIN_SWING_POINTS = 5

Photos = Callable[[int], bytes | None]
"""Gives the camera's JPEG of the moment at a depth, if it has one."""


class Picture(NamedTuple):
    name: str
    media_type: str
    data: bytes
    alt: str


class ToldPassage(NamedTuple):
    words: str
    narration: tuple[str, ...]
    turned: str
    """If this passage decided its turn, a few words on how; otherwise empty."""


class Turn(NamedTuple):
    number: int
    title: str
    picture: Picture
    caption: str
    """The players' own; empty if they have written none."""
    summary: str
    """What stands in for a caption."""
    passages: list[ToldPassage]
    """What turned it, those in which somebody fell, and any that the players narrated, in the order of play."""


class BattleReport(NamedTuple):
    report: Report
    card: Picture
    turns: list[Turn]


def battle_report(report: Report, photos: Photos = lambda depth: None) -> BattleReport:
    card = Picture("result.png", "image/png", result_card(report), f"The result: {wording.result(report.listing)}")
    return BattleReport(report, card, list(_turns(report, photos)))


def _turns(report: Report, photos: Photos) -> Iterator[Turn]:
    game, painter = report.match.game, Painter(report)
    by_turn: defaultdict[int, list[Passage]] = defaultdict(list, {0: []})
    for passage in report.passages:
        by_turn[min(MAX_TURNS, game.outline(report.moments[passage.start].state).turn)].append(passage)
    for number, passages in by_turn.items():
        end = passages[-1].end if passages else 0
        scenes = [report.scene(depth) for depth in (passages[0].start, *(p.end for p in passages))] if number else []
        scenes = scenes or [report.scene(end)]
        title = _title(number, report.listing.turn)
        alt = f"The table after {title.lower()}" if number else "The table at the start"
        if jpeg := photos(end):
            picture = Picture(f"turn-{number}.jpg", "image/jpeg", jpeg, alt)
        else:
            picture = Picture(f"turn-{number}.png", "image/png", painter.turn(title, scenes).png(), alt)
        turned_by = _find_turning_point(report, passages) if number else None
        summary = _losses(report, scenes[0], scenes[-1]) if number else "The sides take their places."
        told = list(_worth_telling(report, passages, turned_by))
        yield Turn(number, title, picture, report.captions.get(number, ""), summary, told)


def _title(number: int, last: int) -> str:
    if number == MAX_TURNS < last:
        return f"Turns {number} to {last}"
    return f"Turn {number}" if number else "The start"


def _losses(report: Report, before: Scene, after: Scene) -> str:
    names, fallen = report.match.outline.names, after.became("out", before)
    lost = {side: [piece.name for piece in fallen if piece.side == side] for side in SIDES}
    return (
        " ".join(f"{names[side]} loses {wording.listed(own)}." for side, own in lost.items() if own) or "Nobody falls."
    )


def _find_turning_point(report: Report, passages: Sequence[Passage]) -> Highlight | None:
    """The turn's largest swing, or with no evaluator its most telling blow."""
    if not (judgement := report.analysis.judgement):
        return next(iter(decisive_dice(report.match, report.analysis, passages, most=1)), None)
    own = (swing for swing in judgement.swings if passages[0].start <= swing.start < passages[-1].end)
    played = [swing for swing in own if swing.kind != "agreement"]
    largest = max(played, key=lambda swing: abs(swing.after - swing.before), default=None)
    if not largest or abs(wording.points(largest.after - largest.before)) < MIN_SWING_POINTS:
        return None
    return turning_point(largest, report.match.outline.names, judgement.mistakes)


def _worth_telling(report: Report, passages: Sequence[Passage], turned_by: Highlight | None) -> Iterator[ToldPassage]:
    for passage in passages:
        turned = turned_by.detail if turned_by and passage.start < turned_by.depth <= passage.end else ""
        if turned or passage.narration or report.scene(passage.end).became("out", report.scene(passage.start)):
            yield ToldPassage(report.in_brief(passage), passage.narration, turned)
