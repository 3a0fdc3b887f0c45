"""The narrative skirmish, as a review sees it: a battle report."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from companion.games.narrative import events as did
from companion.games.narrative import story as battle
from companion.games.narrative.events import NarrativeEvent
from companion.games.narrative.state import State
from companion.games.words import SIDES, Side
from companion.match import Entry, Match
from companion.record import Record, exported
from companion.review.findings import Analysis
from companion.review.library import sections as common
from companion.review.library.blocks import Block, Chapter, Grid, Row, Section, Story, Words
from companion.review.library.lenses.lens import Lens
from companion.review.library.wording import signed


def place(state: State) -> tuple[str, str, Side | None]:
    if not state.turn:
        return "Set-up", "", state.side
    return f"Turn {state.turn}", state.phase.capitalize(), state.side


def closes(state: State, following: Entry | None) -> bool:
    """A Flaw, and whatever the players had to say, belong with what they answer."""
    answered = following and any(isinstance(event, did.Flawed | did.Narrated) for event in following.events)
    return state.waiting in ("choice", "over") and not answered


def is_aside(state: State, event: NarrativeEvent) -> bool:
    """A move is told once, when it is made."""
    return isinstance(event, did.Began | did.Narrated | did.MoveDeclared)


def narration(match: Match) -> dict[int, list[str]]:
    return {passage.number: passage.narration for passage in _story(match).passages if passage.narration}


def sections(match: Match, analysis: Analysis, chapters: tuple[Chapter, ...]) -> Iterator[Section]:
    story, names = _story(match), match.outline.names
    if scene := tuple(_scene(match.state)):
        yield Section("The scene", scene)
    yield Section("Each unit's fate", tuple(_fates(story, side, names[side]) for side in SIDES))
    yield Section("The story", (Story(chapters, folded=False),))
    yield Section("The token ledger", tuple(_ledger(story, side, names[side]) for side in SIDES))
    yield from common.dice(analysis, names)


def _story(match: Match) -> battle.Story:
    events: list[Any] = [moment.entry.events for moment in match.moments() if moment.entry]
    return battle.story(match.setup, events)


def _scene(state: State) -> Iterator[Words]:
    yield from (Words(text) for text in (state.terrain, state.atmosphere) if text)
    for faction in state.factions.values():
        if faction.objective:
            yield Words(f"{faction.name}'s objective: {faction.objective}")
        if faction.complication:
            yield Words(f"{faction.name}'s complication: {faction.complication}")


def _fates(story: battle.Story, side: Side, name: str) -> Grid:
    rows = (Row((fate.name, fate.words, str(fate.kills)), side) for fate in story.fates if fate.side == side)
    return Grid(name, ("Unit", "Fate", "Kills"), tuple(rows), figures=(2,))


def _ledger(story: battle.Story, side: Side, name: str) -> Block:
    def row(paid: battle.Payment) -> Row:
        why = paid.why[:1].upper() + paid.why[1:]
        return Row((str(paid.turn or "–"), why, signed(paid.by), str(paid.balance)), side, paid.number)

    rows = tuple(row(paid) for paid in story.ledger if paid.side == side)
    if not rows:
        return Words(f"{name} never held a token.")
    return Grid(name, ("Turn", "Why", "Change", "Left"), rows, figures=(2, 3))


def rematch(match: Match) -> Record:
    """With all that was settled in the guided set-up, which is no part of a record's `setup`."""
    moments = match.moments()[1:]
    set_up = takewhile(lambda moment: moment.earlier and not moment.earlier.state.turn, moments)
    entries = [moment.entry for moment in set_up if moment.entry and not moment.state.winner]
    return exported(match, [Entry(entry.command, entry.events, entry.joined) for entry in entries])


LENS: Lens[State] = Lens(
    stride="Action",
    place=place,
    closes=closes,
    is_aside=is_aside,
    sections=sections,
    rematch=rematch,
    narration=narration,
)
