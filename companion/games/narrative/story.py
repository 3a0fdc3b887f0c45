"""A battle looked back on: what happened turn by turn, why each token changed hands, and what became of each unit."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct

from companion.games.narrative import events as did
from companion.games.narrative.applying import apply
from companion.games.narrative.events import NarrativeEvent
from companion.games.narrative.setup import Setup
from companion.games.narrative.state import Phase, State, Unit, start
from companion.games.narrative.telling import tell
from companion.games.words import SIDES, Side


class Passage(Struct):
    """One command, in the turn (0 in set-up) and phase in which it was given."""

    number: int
    turn: int
    phase: Phase
    side: Side | None
    told: list[str]
    narration: list[str]


class Payment(Struct, frozen=True):
    """One line of the token ledger."""

    number: int
    turn: int
    side: Side
    by: int
    why: str
    balance: int


class Fate(Struct, frozen=True):
    unit: str
    name: str
    side: Side
    condition: Literal["unhurt", "injured", "maimed", "dead"]
    words: str
    """As in "Killed by Ash in turn 3"."""
    kills: int
    revivals: int


class Story(Struct, frozen=True):
    passages: list[Passage]
    ledger: list[Payment]
    fates: list[Fate]


class _Passing(Struct, frozen=True):
    """A death or a revival."""

    number: int
    turn: int
    unit: str
    died: bool
    by: str | None


def story(setup: Setup, commands: Iterable[Sequence[Any]]) -> Story:
    """`commands` has the events of each command that stands, in order."""
    state = start(setup)
    passages: dict[int, Passage] = {}
    ledger = [Payment(0, 0, side, n, "at the start", n) for side in SIDES if (n := state.tokens(side))]
    passings: list[_Passing] = []
    last_roll = 0
    for number, events in enumerate(commands, 1):
        passage = Passage(number, state.turn, state.phase, state.side, [], [])
        for event in events:
            before, state = state, apply(state, event)
            ledger += _payments(number, before, state, event)
            match event:
                case did.Narrated(text, about):
                    passages.get(about or next(reversed(passages), 0), passage).narration.append(text)
                    continue
                case did.Rolled():
                    last_roll = number
                case did.Flawed():
                    passings = [each for each in passings if each.number != last_roll]
                case did.ChitChanged(unit, "dead", by):
                    cause = state.result.trial.unit if state.result else None
                    passings.append(_Passing(number, state.turn, unit, by > 0, None if cause == unit else cause))
                case did.DeadChitAdded(unit):
                    passings.append(_Passing(number, state.turn, unit, True, None))
            if sentence := tell(before, event):
                passage.told.append(sentence)
        if passage.told or passage.narration:
            passages[number] = passage
    return Story(list(passages.values()), ledger, [_fate(state, unit, passings) for unit in state.units.values()])


def _payments(number: int, before: State, after: State, event: NarrativeEvent) -> list[Payment]:
    why = event.why if isinstance(event, did.TokensChanged) else "taken back by a Flaw"
    changes = {side: after.tokens(side) - before.tokens(side) for side in SIDES}
    return [Payment(number, after.turn, side, by, why, after.tokens(side)) for side, by in changes.items() if by]


def _fate(state: State, unit: Unit, passings: list[_Passing]) -> Fate:
    own = [each for each in passings if each.unit == unit.id]
    kills = sum(each.died and each.by == unit.id for each in passings)
    revivals = sum(not each.died for each in own)
    condition: Literal["unhurt", "injured", "maimed", "dead"]
    if unit.dead:
        killer = own[-1].by
        how = f"Killed by {state.units[killer].name}" if killer else "Died"
        condition, words = "dead", f"{how} in turn {own[-1].turn}"
    elif unit.maimed:
        condition, words = "maimed", "Maimed"
    elif unit.injury:
        condition, words = "injured", f"{unit.injury} {'injury' if unit.injury == 1 else 'injuries'}"
    else:
        condition, words = "unhurt", "Unhurt"
    if own and not unit.dead:
        words += f", back from the dead in turn {own[-1].turn}"
    return Fate(unit.id, unit.name, unit.side, condition, words, kills, revivals)
