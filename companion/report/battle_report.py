"""A match told for a blog: an introduction, and each turn's picture, caption, story and photos."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from companion.analysis.model import Swing
from companion.engine.prompt import listed, roll_call, spell
from companion.engine.values import SIDES, Side, other
from companion.report import prose, stepping, wording
from companion.report.blocks import Highlight, Passage
from companion.report.document import Report
from companion.report.images.card import result_card
from companion.report.images.diagram import Painter
from companion.report.prose import Deed
from companion.report.reporter import Scene, reporter_for
from companion.report.sections import decisive_dice, turning_point

MAX_TURNS = 30
"""All the turns from this one on are told as one, and only their major deeds, so that a report's size is bounded."""
MIN_SWING_POINTS = 10
MAX_PARAGRAPH_DEEDS = 8
MAX_NAMED_FALLEN = 3

CameraPictures = Callable[[int], bytes | None]
"""Gives the camera's JPEG of the moment at a depth, if it has one."""


class Picture(NamedTuple):
    name: str
    media_type: str
    data: bytes
    alt: str


class Paragraph(NamedTuple):
    words: str
    narration: tuple[str, ...] = ()
    """The players' own words, which follow it."""
    lead: str = ""
    """If it tells what decided its turn, a sentence that says how much; otherwise empty."""
    sums: str = ""
    """The figures behind the lead, for those who ask."""


class Turn(NamedTuple):
    number: int
    title: str
    picture: Picture
    caption: str
    """The players' own; empty if they have written none."""
    summary: str
    """What stands in for a caption."""
    paragraphs: list[Paragraph]
    photos: dict[str, Picture]
    """The players' own, by id."""


class BattleReport(NamedTuple):
    report: Report
    card: Picture
    preamble: str
    """What stands in for the players' introduction."""
    turns: list[Turn]

    @property
    def pictures(self) -> list[Picture]:
        return [self.card, *(picture for turn in self.turns for picture in (turn.picture, *turn.photos.values()))]


def battle_report(report: Report, camera: CameraPictures = lambda depth: None) -> BattleReport:
    card = Picture("result.png", "image/png", result_card(report), f"The result: {wording.result(report.listing)}")
    return BattleReport(report, card, _preamble(report), list(_turns(report, camera)))


def _preamble(report: Report) -> str:
    """Who met, and whom they brought. Pieces that only have numbers are counted."""
    names, scene = report.match.outline.names, report.scene(report.match.now.depth)
    a, b = ([piece.name for piece in scene.of(side)] for side in SIDES)
    meeting = reporter_for(report.match.game).introduce(report.match)
    if not (a and b):
        return meeting
    if all(re.fullmatch(r".*[0-9]", name) for name in (*a, *b)):
        return f"{meeting} It was {_strengths(len(a), len(b))}."
    return f"{meeting} {names['A']} fielded {roll_call(a)}, and {names['B']} answered with {roll_call(b)}."


def _strengths(one: int, another: int) -> str:
    return f"{spell(one)} a side" if one == another else f"{spell(one)} against {spell(another)}"


def _turns(report: Report, camera: CameraPictures) -> Iterator[Turn]:
    game, painter = report.match.game, Painter(report)
    by_turn: defaultdict[int, list[Passage]] = defaultdict(list, {0: []})
    for passage in report.passages:
        by_turn[min(MAX_TURNS, game.outline(report.moments[passage.start].state).turn)].append(passage)
    photos: defaultdict[int, dict[str, Picture]] = defaultdict(dict)
    for photo in report.photos:  # its turn may have been undone since, or have nothing in it yet
        number = max(each for each in by_turn if each <= photo.turn)
        alt = f"The players' photo of {_title(number, report.listing.turn).lower()}"
        photos[number][photo.id] = Picture(f"photo-{photo.path.name}", "image/jpeg", photo.path.read_bytes(), alt)
    for number, passages in by_turn.items():
        end = passages[-1].end if passages else 0
        depths = [passages[0].start, *(passage.end for passage in passages)] if number else [end]
        scenes = [report.scene(depth) for depth in depths]
        title = _title(number, report.listing.turn)
        alt = f"The table after {title.lower()}" if number else "The table at the start"
        if jpeg := camera(end) or (scenes[-1].pins and painter.turn(title, scenes).jpeg()):
            picture = Picture(f"turn-{number}.jpg", "image/jpeg", jpeg, alt)
        else:
            picture = Picture(f"turn-{number}.png", "image/png", painter.turn(title, scenes).png(), alt)
        summary = _losses(report, scenes[0], scenes[-1]) if number else "The sides took their places."
        paragraphs = list(_paragraphs(report, passages, number))
        yield Turn(number, title, picture, report.captions.get(number, ""), summary, paragraphs, photos[number])


def _title(number: int, last: int) -> str:
    if number == MAX_TURNS < last:
        return f"Turns {number} to {last}"
    return f"Turn {number}" if number else "The start"


def _losses(report: Report, before: Scene, after: Scene) -> str:
    """As in "Ash and Fitz fell, leaving Sam with four against three"."""
    if not (fallen := [piece.name for piece in after.became("out", before)]):
        return "Nobody fell."
    left: dict[Side, int] = {side: len(after.of(side)) - after.losses(side) for side in SIDES}
    leader = max(SIDES, key=lambda side: left[side])
    name, most, fewest = report.match.outline.names[leader], left[leader], left[other(leader)]
    if most == fewest:
        standing = _strengths(most, fewest) if most else "nobody alive"
    else:
        standing = f"{name} with {_strengths(most, fewest)}" if fewest else f"the field to {name}"
    who = listed(fallen) if len(fallen) <= MAX_NAMED_FALLEN else spell(len(fallen)).capitalize()
    return f"{who} fell, leaving {standing}."


def _find_turning_point(report: Report, passages: Sequence[Passage]) -> Highlight | None:
    """What did most for the side that gained by the turn, or with no evaluator the turn's most telling blow."""
    if not (judgement := report.judgement):
        return next((blow for blow in decisive_dice(report.match, report.analysis, passages, 1) if blow.lead), None)
    own = [swing for swing in judgement.swings if passages[0].start <= swing.start < passages[-1].end]
    if not (played := [swing for swing in own if swing.kind != "agreement"]):
        return None
    before, after = played[0].before, played[-1].after
    if abs(wording.points(after - before)) < MIN_SWING_POINTS:
        return None

    def interest(swing: Swing) -> tuple[bool, float]:
        """Ranks a kill first, since a reader would rather see it than a save that was worth a little more."""
        gain = (swing.after - swing.before) * (after - before)
        return gain > 0 and bool(report.scene(swing.end).became("out", report.scene(swing.start))), gain

    best = max(played, key=interest)
    if interest(best)[1] <= 0:  # the gain came from a correction
        return None
    return turning_point(best, report.match.outline.names, judgement.mistakes, (before, after))


def _paragraphs(report: Report, passages: Sequence[Passage], turn: int) -> Iterator[Paragraph]:
    """Tells a turn in paragraphs, which end at narration or when long enough. The turning point has its own."""
    turned_by = _find_turning_point(report, passages) if turn else None
    by_passage = [stepping.deeds(report.match.game, report.moments, passage) for passage in passages]
    told = set(prose.worth_telling([deed for deeds in by_passage for deed in deeds]))
    pending: list[Deed] = []
    for passage, deeds in zip(passages, by_passage, strict=True):
        if turned_by and passage.start < turned_by.depth <= passage.end:
            yield from [Paragraph(prose.recount(pending))] if pending else []
            words = prose.recount(prose.worth_telling(deeds))
            yield Paragraph(words, passage.narration, turned_by.lead, turned_by.detail)
            pending = []
            continue
        pending += (deed for deed in deeds if deed in told and (turn < MAX_TURNS or deed.weight == "major"))
        if passage.narration or (len(pending) >= MAX_PARAGRAPH_DEEDS and pending[-1].weight == "major"):
            yield Paragraph(prose.recount(pending), passage.narration)
            pending = []
    if pending:
        yield Paragraph(prose.recount(pending))
