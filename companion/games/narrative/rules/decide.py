"""Judges any narrative command, and lists the legal ones."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from companion.engine.values import FACES, SIDES, Concede, Draw, Refusal, Roll, other
from companion.games.narrative.rules import commands as ask
from companion.games.narrative.rules import corrections, guide, movement, reconciling, rolling, turns
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.commands import NarrativeCommand
from companion.games.narrative.rules.reducer import Decision, EventBuilder
from companion.games.narrative.rules.setup import Area
from companion.games.narrative.rules.state import State, Unit
from companion.games.narrative.rules.traits import MAX_TRAITS

USUAL_COUNTS = range(1, 13)


def decide(state: State, command: NarrativeCommand) -> Decision:
    """Returns the events that a command causes, or the reason that it is refused."""
    events = _unknown_unit(state, command) or _dispatch(state, command)
    return events if isinstance(events, Refusal) else _one_trait_too_many(state, events) or events


def _dispatch(state: State, command: NarrativeCommand) -> Decision:
    match command:
        case ask.Narrate(text, about):
            return [did.Narrated(text.strip(), about)] if text.strip() else Refusal("There are no words in that.")
        case ask.Rename():
            return corrections.rename(command)
        case ask.Paint():
            return corrections.paint(state, command)
        case ask.Define() | ask.Retire() | ask.Tally():
            return corrections.count(state, command)
        case ask.Correct(allow=None):
            return corrections.correct(state, command)
        case _ if state.winner:
            return Refusal("The battle is over.")
        case ask.Correct():
            return _allow(state, command)
        case ask.Finish(winner):
            return [did.Finished(winner)]
        case Concede(side):
            return [did.Finished(other(side), conceded=True)]
        case Draw():
            return [did.Finished("draw")]
    if isinstance(command, ask.Preparation) or (state.stage and isinstance(command, ask.Turf)):
        return guide.prepare(state, command)
    if state.stage:
        return guide.done(state) if isinstance(command, ask.Done) else Refusal("First finish the set-up.")
    if state.free and not isinstance(command, ask.Done):
        return Refusal("The free tracker referees nothing. Change the chits yourselves, or call the referee back.")
    return _play(state, command)


def _unknown_unit(state: State, command: NarrativeCommand) -> Refusal | None:
    for field in ("unit", "target"):
        if (name := getattr(command, field, None)) and name not in state.units:
            return Refusal(f"There is no unit called {name}.")
    return None


def _one_trait_too_many(state: State, events: Iterable[did.NarrativeEvent]) -> Refusal | None:
    """A list holds no more, so a gang with more could be neither saved nor fielded again."""
    for event in events:
        if isinstance(event, did.TraitGained) and len(state.held_by(event.holder, event.id)) >= MAX_TRAITS:
            return Refusal(f"Nothing can hold more than {MAX_TRAITS} traits. Take one away first.")
    return None


def _allow(state: State, command: ask.Correct) -> Decision:
    """Plays a command that the rules refuse, because both players agree to it."""
    assert command.allow
    if command != ask.Correct(allow=command.allow):
        return Refusal("Allow one command, and correct anything else by itself.")
    if isinstance(command.allow, ask.Take | ask.Impose | ask.Survey):
        late = _unknown_unit(state, command.allow) or guide.choose_late(state, command.allow)
        return late if isinstance(late, Refusal) else reconciling.reconcile(state, [did.Allowed(), *late])
    if state.stage or state.free:
        return Refusal("There is no referee to overrule just now.")
    if isinstance(command.allow, ask.Special | ask.Attempt | ask.Attack):
        unit = state.units.get(command.allow.unit)
        if unit and unit.dead:
            return Refusal(f"{unit.name} is dead. Take its Dead chit off first.")
    events = _unknown_unit(state, command.allow) or _play(state, command.allow, agreed=True)
    if isinstance(command.allow, ask.Move | ask.Engage | ask.Turf):
        events = reconciling.reconcile(state, events)
    return events if isinstance(events, Refusal) else [did.Allowed(), *events]


def _play(state: State, command: ask.Play, agreed: bool = False) -> Decision:
    match command:
        case Roll(value) if value not in FACES:
            return Refusal("A die shows 1 to 6.")
        case Roll(value):
            gambit = state.phase == "gambit" and not (state.trial or state.questions)
            return turns.roll_off(state, value) if gambit else rolling.roll(state, value)
        case ask.Gambit():
            return turns.gambit(state, command)
        case ask.Move() | ask.Engage():
            return movement.declare(state, command, agreed)
        case ask.Slow():
            return movement.slow(state, command)
        case ask.Attack() | ask.Special() | ask.Attempt() | ask.Resist():
            return rolling.declare(state, command, agreed)
        case ask.Adjust():
            return rolling.adjust(state, command)
        case ask.Boon():
            return rolling.boon(state, command, agreed)
        case ask.Flaw():
            return rolling.flaw(state, command, agreed)
        case ask.Forfeit():
            return _then_next_question(state, rolling.forfeit(state, command))
        case ask.Shove():
            return _then_next_question(state, movement.shove(state, command))
        case ask.Turf():
            return turns.turf(state, command, agreed)
        case ask.Done():
            return turns.done(state)
    assert_never(command)


def _then_next_question(state: State, answer: Decision) -> Decision:
    if isinstance(answer, Refusal):
        return answer
    builder = EventBuilder(state, *answer)
    reconciling.drop_idle_questions(builder)
    return builder.events


def is_legal(state: State, command: NarrativeCommand) -> bool:
    return not isinstance(decide(state, command), Refusal)


def legal_commands(state: State) -> list[NarrativeCommand]:
    """Lists the legal commands that need no words from the players. They are always enough to go on."""
    return [command for command in _candidates(state) if is_legal(state, command)]


def _candidates(state: State) -> Iterator[NarrativeCommand]:
    """Yields every command that might be legal, for `decide` to judge."""
    yield ask.Done()
    if state.stage:
        yield from _set_up_candidates(state)
        return
    yield from map(Roll, FACES)
    if state.trial:
        roller = state.units[state.trial.unit]
        yield from map(ask.Boon, dict.fromkeys(trait.name for trait in state.traits(roller, "boon")))
    if result := state.result:
        flaws = result.before.traits(result.before.units[result.trial.unit], "flaw")
        yield from map(ask.Flaw, dict.fromkeys(trait.name for trait in flaws))
    if state.questions:
        unit = state.units[state.questions[0].unit]
        yield from dict.fromkeys(ask.Forfeit(unit.id, trait.name) for trait in state.advantages(unit))
        yield from (ask.Shove(), *map(ask.Shove, state.places()))
        yield from (ask.Shove(target=enemy.id) for enemy in state.enemies(unit))
    elif state.waiting == "choice":
        yield from (ask.Gambit(side, "token") for side in SIDES)
        yield from dict.fromkeys(ask.Resist(hazard.unit, hazard.trait.name) for hazard in state.hazards)
        for unit in state.army(state.side) if state.side else ():
            yield from _unit_candidates(state, unit)


def _unit_candidates(state: State, unit: Unit) -> Iterator[NarrativeCommand]:
    match state.phase:
        case "movement":
            yield from (ask.Engage(unit.id, enemy.id) for enemy in state.enemies(unit))
            yield from (ask.Move(unit.id, place) for place in state.places())
            yield ask.Slow(unit.id)
        case "special":
            near = [target.id for target in state.units.values() if target.area == unit.area]
            for ability in dict.fromkeys(trait.name for trait in state.traits(unit, "ability")):
                yield from (ask.Special(unit.id, ability, target) for target in near)
        case "battle":
            yield from (ask.Attack(unit.id, enemy.id) for enemy in state.enemies(unit))


def _set_up_candidates(state: State) -> Iterator[NarrativeCommand]:
    yield from map(ask.Muster, USUAL_COUNTS)
    yield from map(ask.Claim, SIDES)
    if not state.areas:
        yield ask.Survey(Area("Open ground"))
    if state.stage == "deployment":
        places = state.places()
        yield from (ask.Deploy(unit, to, asked) for unit in state.units for to in places for asked in (False, True))
