"""The battle report: the story turn by turn, the token ledger, and each unit's fate."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from msgspec import Struct

from companion.analysis.model import Analysis
from companion.engine.match import Entry, Match
from companion.engine.prompt import counted, listed
from companion.engine.record import Record, exported
from companion.engine.values import SIDES, Side
from companion.games.narrative.lists.battles import is_person
from companion.games.narrative.review.deeds import deeds
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.events import NarrativeEvent
from companion.games.narrative.rules.log import tell
from companion.games.narrative.rules.pins import pins
from companion.games.narrative.rules.reducer import apply
from companion.games.narrative.rules.state import State, Unit, start
from companion.games.narrative.rules.wording import counter_sentence, punctuate
from companion.library.standings import Scorer
from companion.report import sections as common
from companion.report.blocks import Block, Chapter, Grid, Highlights, Row, Section, Story, Words
from companion.report.reporter import Condition, Piece, Reporter, Scene
from companion.report.wording import signed


class Payment(Struct, frozen=True):
    """One line of the token ledger."""

    number: int
    """That of the command that made it."""
    turn: int
    side: Side
    by: int
    why: str
    balance: int


class _DeathOrRevival(Struct, frozen=True):
    number: int
    turn: int
    unit: str
    died: bool
    by: str | None


def _history(match: Match) -> Iterator[tuple[int, State, Any]]:
    """Yields each event that stands, with the number of its command and the state before it."""
    for moment in match.moments():
        for state, event in moment.history(match.game):
            yield moment.depth, state, event


def ledger(match: Match) -> list[Payment]:
    """Lists every change to a side's tokens, beginning with those that it brought."""
    opening = start(match.setup)
    payments = [Payment(0, 0, side, n, "at the start", n) for side in SIDES if (n := opening.tokens(side))]
    for number, before, event in _history(match):
        if isinstance(event, did.TokensChanged | did.Flawed):
            after = apply(before, event)
            why = event.why if isinstance(event, did.TokensChanged) else "taken back by a Flaw"
            for side in SIDES:
                if by := after.tokens(side) - before.tokens(side):
                    payments.append(Payment(number, after.turn, side, by, why, after.tokens(side)))
    return payments


def narration(match: Match) -> dict[int, list[str]]:
    """Returns the players' own words, by the number of the command that they are about.

    Words that name no command go with the latest one that the log tells of. Failing that, they stand by themselves.
    """
    told: dict[int, list[str]] = {}
    for number, state, event in _history(match):
        if isinstance(event, did.Narrated):
            about = event.about or next(reversed(told), 0)
            told.setdefault(about if about in told else number, []).append(event.text)
        elif tell(state, event):
            told.setdefault(number, [])
    return {number: words for number, words in told.items() if words}


def fates(match: Match) -> list[Row]:
    """Returns a row for each unit: its name, what became of it, and its kills."""
    deaths: list[_DeathOrRevival] = []
    last_roll = 0
    for number, state, event in _history(match):
        match event:
            case did.Rolled():
                last_roll = number
            case did.Flawed():
                deaths = [each for each in deaths if each.number != last_roll]
            case did.ChitChanged(unit, "dead", by):
                cause = state.result.trial.unit if state.result else None
                deaths.append(_DeathOrRevival(number, state.turn, unit, by > 0, None if cause == unit else cause))
            case did.DeadChitAdded(unit):
                deaths.append(_DeathOrRevival(number, state.turn, unit, True, None))
    return [_fate(match.state, unit, deaths) for unit in match.state.units.values()]


def _fate(state: State, unit: Unit, deaths: list[_DeathOrRevival]) -> Row:
    own = [each for each in deaths if each.unit == unit.id]
    if unit.dead:
        killer = own[-1].by
        how = f"Killed by {state.units[killer].name}" if killer else "Died"
        words = f"{how} in turn {own[-1].turn}"
    elif unit.maimed:
        words = "Maimed"
    else:
        words = counted(unit.injury, "injury", "injuries") if unit.injury else "Unhurt"
    if own and not unit.dead:
        words += f", back from the dead in turn {own[-1].turn}"
    if counters := _counters(unit):
        words += f"; {listed(counters)}"
    kills = sum(each.died and each.by == unit.id for each in deaths)
    return Row((unit.name, words, str(kills)), unit.side, piece=unit.id)


def locate(state: State) -> tuple[str, str, Side | None]:
    if not state.turn:
        return "Set-up", "", state.side
    return f"Turn {state.turn}", state.phase.capitalize(), state.side


def ends_passage(state: State, following: Entry | None) -> bool:
    """Whether a passage ends here. A Flaw, and any narration, stay with the command that they answer."""
    answered = following and any(isinstance(event, did.Flawed | did.Narrated) for event in following.events)
    return state.waiting in ("choice", "over") and not answered


def is_aside(state: State, event: NarrativeEvent) -> bool:
    """Whether the story leaves an event out, so that a move is told once, when it is made."""
    return isinstance(event, did.Began | did.Narrated | did.MoveDeclared | did.Done)


def scene(state: State) -> Scene:
    def piece(unit: Unit) -> Piece:
        condition: Condition = "out" if unit.dead else "down" if unit.maimed else "standing"
        return Piece(unit.id, unit.side, unit.name, unit.area, condition, ("Dead",) if unit.dead else _chits(unit))

    def score(side: Side) -> str:
        return f"{sum(unit.able for unit in state.army(side))} fighting, {counted(state.tokens(side), 'token')}"

    units = state.units.values()
    occupied = {unit.area for unit in units}
    return Scene(
        tuple(map(piece, units)),
        {side: score(side) for side in SIDES},
        areas=tuple(place for place in state.places() if place in state.areas or place in occupied),
        melees=tuple((unit.id, enemy) for unit in state.army("A") for enemy in unit.engaged),
        pins=pins(state),
    )


def _chits(unit: Unit) -> tuple[str, ...]:
    held = {
        "Maimed": unit.maimed,
        f"Injury {unit.injury}": unit.injury,
        f"Defense {unit.defense}": unit.defense,
        f"+{len(unit.plus_one)}": unit.plus_one,
        "Slowed": unit.slowed,
    }
    return (*(label for label, has in held.items() if has), *_counters(unit))


def _counters(unit: Unit) -> list[str]:
    """The players' own counters on a unit, as in "Pinned" or "Experience 3"."""
    return [f"{name} {count}" if count > 1 else name for name, count in unit.counters.items()]


def sections(match: Match, analysis: Analysis[Any], chapters: tuple[Chapter, ...]) -> Iterator[Section]:
    names, outcomes, payments = match.outline.names, fates(match), ledger(match)
    passages = [passage for chapter in chapters for passage in chapter.passages]
    if blows := common.decisive_dice(match, analysis, passages):
        yield Section("Where it turned", (Highlights(tuple(blows), common.DECISIVE_DICE_KEY),), "lead")
    if setting := tuple(_setting(match.state)):
        yield Section("The scene", setting, "scene")
    yield Section("Each unit's fate", tuple(_fates_grid(outcomes, side, names[side]) for side in SIDES), "cast")
    yield Section("The story", (Story(chapters, folded=False),))
    yield Section("The token ledger", tuple(_ledger_grid(payments, side, names[side]) for side in SIDES))
    yield from common.dice_sections(analysis, names)


def introduce(match: Match) -> str:
    def host(side: Side) -> str:
        name, army = match.outline.names[side], match.setup.force(side).army
        return f"{name}, leading {army}," if army and army != name else name

    place = match.setup.battlefield and re.sub("^The ", "the ", match.setup.battlefield)
    return f"{host('A')} met {host('B')} at {place}." if place else f"{host('A')} met {host('B').removesuffix(',')}."


def _setting(state: State) -> Iterator[Words]:
    if scenery := " ".join(punctuate(text) for text in (state.terrain, state.atmosphere) if text):
        yield Words(scenery)
    for side, faction in state.factions.items():
        catch = faction.complication and f"The catch: {punctuate(faction.complication)}"
        if aim := " ".join(filter(None, [punctuate(faction.objective), catch])):
            name = state.name(side)
            yield Words(f"{name}'{'' if name.endswith('s') else 's'} orders. {aim}")
    yield from (Words(f"{counter.name}: {counter_sentence(counter)}.") for counter in state.counters)


def _fates_grid(rows: list[Row], side: Side, name: str) -> Grid:
    return Grid(name, ("Unit", "Fate", "Kills"), tuple(row for row in rows if row.side == side), figures=(2,))


def _ledger_grid(payments: list[Payment], side: Side, name: str) -> Block:
    def row(paid: Payment) -> Row:
        why = paid.why[:1].upper() + paid.why[1:]
        return Row((str(paid.turn or "–"), why, signed(paid.by), str(paid.balance)), side, paid.number)

    rows = tuple(row(paid) for paid in payments if paid.side == side)
    if not rows:
        return Words(f"{name} never held a token.")
    return Grid(name, ("Turn", "Why", "Change", "Left"), rows, figures=(2, 3))


def rematch(match: Match) -> Record:
    """Returns the same set-up with the guided set-up's commands, which are no part of a record's `setup`."""
    moments = match.moments()[1:]
    set_up = takewhile(lambda moment: moment.earlier and not moment.earlier.state.turn, moments)
    entries = [moment.entry for moment in set_up if moment.entry and not moment.state.winner]
    return exported(match, [Entry(entry.command, entry.events, entry.joined) for entry in entries])


SCORER = Scorer(is_person)
REPORTER: Reporter[State] = Reporter(
    locate=locate,
    ends_passage=ends_passage,
    is_aside=is_aside,
    sections=sections,
    scene=scene,
    deeds=deeds,
    introduce=introduce,
    map=lambda setup: setup.picture,
    narration=narration,
)
