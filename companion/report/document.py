"""A match's report: what the page, the exports and the terminal all say of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from companion.analysis.model import Analysis, Judgement
from companion.engine.match import Match, Moment
from companion.engine.prompt import spell
from companion.engine.values import SIDES, Side, other
from companion.report import stepping, wording
from companion.report.blocks import Passage, Section
from companion.report.reporter import Scene, reporter_for
from companion.store.matches import Listing
from companion.store.photos import Photo


@dataclass(frozen=True)
class Report:
    """A match with its analysis, from which each renderer takes what it shows."""

    listing: Listing
    match: Match
    analysis: Analysis[Any]
    portraits: Mapping[str, bytes] = field(default_factory=dict)
    """JPEGs, by the id of their piece."""
    captions: Mapping[int, str] = field(default_factory=dict)
    """The players' own, by turn. The introduction and the photos are theirs too."""
    introduction: str = ""
    photos: Sequence[Photo] = ()

    @property
    def judgement(self) -> Judgement[Any] | None:
        return self.analysis.judgement

    @property
    def title(self) -> str:
        return wording.title(self.listing)

    @property
    def particulars(self) -> list[str]:
        """The facts under the title: the players unless it names them, the result, date, length and game."""
        listing = self.listing
        players = wording.players(listing) if listing.title else ""
        said = (players, wording.result(listing), wording.day(listing.started), wording.length(listing))
        return [*filter(None, said), self.match.game.title]

    @property
    def verdict(self) -> str:
        """The match in one line: the evaluator's verdict, or else the result and the losses."""
        if self.judgement:
            return self.judgement.verdict
        scene, names, winner = self.scene(self.match.now.depth), self.match.outline.names, self.listing.winner
        if not scene.pieces:
            return ""
        if winner == "A" or winner == "B":
            return _victory(scene, names, winner)
        toll = _toll(scene, names)
        return f"It ended in a draw that cost {toll}." if winner else f"So far, the fight has cost {toll}."

    @cached_property
    def moments(self) -> list[Moment]:
        return self.match.moments()

    @cached_property
    def opening(self) -> int:
        """The depth at which the first turn begins."""
        return next((m.depth for m in self.moments if self.match.game.outline(m.state).turn), self.match.now.depth)

    def scene(self, depth: int) -> Scene:
        return reporter_for(self.match.game).scene(self.moments[depth].state)

    @cached_property
    def passages(self) -> list[Passage]:
        flags: dict[int, str] = {}
        if judgement := self.judgement:
            flags |= {swing.end: "Turning point" for swing in judgement.turning_points}
            flags |= {mistake.start + 1: "Mistake" for mistake in judgement.mistakes}
        return stepping.passages(self.match, flags)

    @cached_property
    def sections(self) -> list[Section]:
        return list(reporter_for(self.match.game).sections(self.match, self.analysis, stepping.chapters(self.passages)))


def _victory(scene: Scene, names: Mapping[Side, str], winner: Side) -> str:
    victor, loser = names[winner], names[other(winner)]
    lost, dealt = scene.losses(winner), scene.losses(other(winner))
    cost = f"at the cost of {spell(lost)} dead" if lost else "without a loss"
    if dealt == len(scene.of(other(winner))):
        return f"{victor} wiped out {loser} {cost}."
    if lost == dealt:
        return f"{victor} won a fight that cost {_toll(scene, names)}."
    if lost > dealt:
        return f"{victor} won, but {cost}."
    return f"{victor} won {cost}, and {loser} buried {spell(dealt)}."


def _toll(scene: Scene, names: Mapping[Side, str]) -> str:
    """What follows "it cost", as in "each side two dead", or "Jo three dead and Sam one"."""
    heavier = max(SIDES, key=scene.losses)
    more, fewer = scene.losses(heavier), scene.losses(other(heavier))
    if more == fewer:
        return f"each side {spell(more)} dead" if more else "no lives"
    return f"{names[heavier]} {spell(more)} dead and {names[other(heavier)]} {spell(fewer) if fewer else 'none'}"
