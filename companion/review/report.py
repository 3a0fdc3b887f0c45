"""A match's report: what the page, the exports and the terminal all say of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from companion.games.values import SIDES
from companion.match import Match
from companion.review import analysis, stepping, wording
from companion.review.blocks import Passage, Section
from companion.review.findings import Analysis
from companion.review.game_review import review_for
from companion.store.matches import Listing


@dataclass(frozen=True)
class Report:
    listing: Listing
    match: Match
    analysis: Analysis[Any]

    @classmethod
    def of_dice(cls, listing: Listing, match: Match) -> "Report":
        """All that can be said at once, with no evaluator."""
        rolls = analysis.find_rolls(match)
        dice = {side: analysis.summarise_dice(rolls, side) for side in SIDES}
        return cls(listing, match, Analysis(match.game.name, match.revision, rolls, dice))

    @property
    def title(self) -> str:
        return wording.title(self.listing)

    @property
    def particulars(self) -> list[str]:
        """The players if the title does not name them, the result, the date, the length and the game."""
        listing = self.listing
        players = wording.players(listing) if listing.title else ""
        said = (players, wording.result(listing), wording.day(listing.started), wording.length(listing))
        return [*filter(None, said), self.match.game.title]

    @property
    def verdict(self) -> str:
        return self.analysis.judgement.verdict if self.analysis.judgement else ""

    @cached_property
    def passages(self) -> list[Passage]:
        flags: dict[int, str] = {}
        if judgement := self.analysis.judgement:
            flags |= {swing.end: "Turning point" for swing in judgement.turning_points}
            flags |= {mistake.start + 1: "Mistake" for mistake in judgement.mistakes}
        return stepping.passages(self.match, flags)

    @cached_property
    def sections(self) -> list[Section]:
        return list(review_for(self.match.game).sections(self.match, self.analysis, stepping.chapters(self.passages)))
