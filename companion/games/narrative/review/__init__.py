"""The battle report: the story turn by turn, the token ledger, and each unit's fate."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any

from msgspec import Struct

from companion.analysis.model import Analysis
from companion.engine.match import Entry, Match
from companion.engine.record import Record, exported
from companion.engine.values import SIDES, Side
from companion.games.narrative.lists.battles import is_person
from companion.games.narrative.review.deeds import deeds
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.events import NarrativeEvent
from companion.games.narrative.rules.log import tell
from companion.games.narrative.rules.pins import pins
from companion.games.narrative.rules.reducer import apply
from companion.games.narrative.rules.setup import Setup
from companion.games.narrative.rules.state import State, Unit, start
from companion.games.narrative.rules.wording import counter_sentence, punctuate
from companion.library.standings import Scorer
from companion.report import sections as common
from companion.report.blocks import Block, Chapter, Grid, Highlights, Row, Section, Story, Words
from companion.report.reporter import Condition, Piece, Reporter, Scene
from companion.report.wording import counted, listed, signed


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
    words: str
    """As in "Killed by Ash in turn 3"."""
    kills: int


class BattleStory(Struct, frozen=True):
    narration: dict[int, list[str]]
    """The players' own words, by the depth of the moment that they are about."""
    ledger: list[Payment]
    fates: list[Fate]


class _DeathOrRevival(Struct, frozen=True):
    number: int
    turn: int
    unit: str
    died: bool
    by: str | None


def battle_story(setup: Setup, commands: Iterable[Sequence[Any]]) -> BattleStory:
    """Works out the narration, ledger and fates. `commands` has the events of each command that stands, in order."""
    state = start(setup)
    told: dict[int, list[str]] = {}
    ledger = [Payment(0, 0, side, n, "at the start", n) for side in SIDES if (n := state.tokens(side))]
    deaths: list[_DeathOrRevival] = []
    last_roll = 0
    for number, events in enumerate(commands, 1):
        words: list[str] = []
        is_told = False
        for event in events:
            before, state = state, apply(state, event)
            ledger += _payments(number, before, state, event)
            match event:
                case did.Narrated(text, about):
                    told.get(about or next(reversed(told), 0), words).append(text)
                    continue
                case did.Rolled():
                    last_roll = number
                case did.Flawed():
                    deaths = [each for each in deaths if each.number != last_roll]
                case did.ChitChanged(unit, "dead", by):
                    cause = state.result.trial.unit if state.result else None
                    deaths.append(_DeathOrRevival(number, state.turn, unit, by > 0, None if cause == unit else cause))
                case did.DeadChitAdded(unit):
                    deaths.append(_DeathOrRevival(number, state.turn, unit, True, None))
            is_told = is_told or bool(tell(before, event))
        if is_told or words:
            told[number] = words
    narration = {number: words for number, words in told.items() if words}
    return BattleStory(narration, ledger, [_fate(state, unit, deaths) for unit in state.units.values()])


def _payments(number: int, before: State, after: State, event: NarrativeEvent) -> list[Payment]:
    why = event.why if isinstance(event, did.TokensChanged) else "taken back by a Flaw"
    changes = {side: after.tokens(side) - before.tokens(side) for side in SIDES}
    return [Payment(number, after.turn, side, by, why, after.tokens(side)) for side, by in changes.items() if by]


def _fate(state: State, unit: Unit, deaths: list[_DeathOrRevival]) -> Fate:
    own = [each for each in deaths if each.unit == unit.id]
    kills = sum(each.died and each.by == unit.id for each in deaths)
    if unit.dead:
        killer = own[-1].by
        how = f"Killed by {state.units[killer].name}" if killer else "Died"
        words = f"{how} in turn {own[-1].turn}"
    else:
        words = "Maimed" if unit.maimed else counted(unit.injury, "injury", "injuries") if unit.injury else "Unhurt"
    if own and not unit.dead:
        words += f", back from the dead in turn {own[-1].turn}"
    if counters := _counters(unit):
        words += f"; {listed(counters)}"
    return Fate(unit.id, unit.name, unit.side, words, kills)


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
    counts = {"Injury ": unit.injury, "Defense ": unit.defense, "+": len(unit.plus_one)}
    chits = ("Maimed" * unit.maimed, *(f"{chit}{n}" for chit, n in counts.items() if n), "Slowed" * unit.slowed)
    return (*filter(None, chits), *_counters(unit))


def _counters(unit: Unit) -> list[str]:
    """The players' own counters on a unit, as in "Pinned" or "Experience 3"."""
    return [f"{name} {count}" if count > 1 else name for name, count in unit.counters.items()]


def sections(match: Match, analysis: Analysis[Any], chapters: tuple[Chapter, ...]) -> Iterator[Section]:
    story, names = _story(match), match.outline.names
    passages = [passage for chapter in chapters for passage in chapter.passages]
    if blows := common.decisive_dice(match, analysis, passages):
        yield Section("Where it turned", (Highlights(tuple(blows), common.DECISIVE_DICE_KEY),), "lead")
    if setting := tuple(_setting(match.state)):
        yield Section("The scene", setting, "scene")
    yield Section("Each unit's fate", tuple(_fates(story, side, names[side]) for side in SIDES), "cast")
    yield Section("The story", (Story(chapters, folded=False),))
    yield Section("The token ledger", tuple(_ledger(story, side, names[side]) for side in SIDES))
    yield from common.dice_sections(analysis, names)


def _story(match: Match) -> BattleStory:
    return battle_story(match.setup, [moment.entry.events for moment in match.moments() if moment.entry])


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


def _fates(story: BattleStory, side: Side, name: str) -> Grid:
    rows = (
        Row((fate.name, fate.words, str(fate.kills)), side, piece=fate.unit)
        for fate in story.fates
        if fate.side == side
    )
    return Grid(name, ("Unit", "Fate", "Kills"), tuple(rows), figures=(2,))


def _ledger(story: BattleStory, side: Side, name: str) -> Block:
    def row(paid: Payment) -> Row:
        why = paid.why[:1].upper() + paid.why[1:]
        return Row((str(paid.turn or "–"), why, signed(paid.by), str(paid.balance)), side, paid.number)

    rows = tuple(row(paid) for paid in story.ledger if paid.side == side)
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
    narration=lambda match: _story(match).narration,
)
