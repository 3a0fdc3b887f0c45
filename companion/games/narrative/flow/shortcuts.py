"""Saves taps: looks past the parts of a turn in which nobody can act, and lays out the die of the likeliest next roll.

Nothing is played until a player chooses. Each choice carries the `done`s and the declaration that lead up to it, so
what belongs to a part that is looked past stays on offer, and one Undo takes the whole tap back.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec import structs

from companion.engine.prompt import Choice, Prompt, clipped
from companion.engine.values import Command, Refusal
from companion.games.narrative.rules import GAME, crunch, effects
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.commands import Attack, Done, Engage, Finish, Flaw, Resist, Special
from companion.games.narrative.rules.decide import decide, is_legal, legal_commands
from companion.games.narrative.rules.prompt import prompt
from companion.games.narrative.rules.reducer import EventBuilder
from companion.games.narrative.rules.state import Phase, State

MAX_PAIRS_CHARACTERS = 80


class BattlePrompt(Prompt, frozen=True):
    phase: Phase = "gambit"
    """The phase that the prompt speaks of, which may be later than the state's."""
    suggested: tuple[str, str] | None = None
    """Who is likely to roll next, and against whom, while that is still to be declared."""


@dataclass(frozen=True)
class Lookahead:
    """Where play stands once the parts of the turn in which nobody can act have been skipped."""

    idle: Sequence[State]
    """The parts that are looked past, starting with the present one."""
    state: State
    """The first part in which there is something to do."""
    suggestion: Attack | Special | Resist | None

    @property
    def dones(self) -> tuple[Done, ...]:
        return (Done(),) * len(self.idle)

    @property
    def declared(self) -> State | None:
        """The state with the suggestion declared. None while a Flaw is on offer, which one quick die would end."""
        if not self.suggestion or is_legal(self.state, Flaw()):
            return None
        return _after(self.state, self.suggestion)


def look_ahead(state: State) -> Lookahead:
    idle: list[State] = []
    while not (state.stage or state.free) and state.waiting == "choice":
        commands = [each for each in legal_commands(state) if not isinstance(each, Special) or _is_useful(state, each)]
        if commands != [Done()] or _may_lay_turf(state) or not _is_uneventful(state):
            return Lookahead(idle, state, _suggest(state, commands))
        idle.append(state)
        state = _after(state, Done())
    return Lookahead(idle, state, None)


def _after(state: State, command: Command) -> State:
    after = GAME.after(state, [command])
    assert not isinstance(after, Refusal)
    return after


def _is_useful(state: State, command: Special) -> bool:
    """Whether a success would help a friend or harm an enemy. An ability with no effect is the players' to judge."""
    unit, target = state.units[command.unit], state.units[command.target or command.unit]
    effect = next(trait.effect for trait in state.traits(unit, "ability") if trait.name == command.trait)
    if not effect:
        return True
    builder = EventBuilder(state)
    effects.take_effect(builder, target.id, command.trait, effect, unit.side)
    return bool(builder.events) and (effect.helps and effect.on != "shove") == (target.side == unit.side)


def _may_lay_turf(state: State) -> bool:
    return state.phase == "environment" and not state.turfed and bool(state.side and state.tokens(state.side))


def _is_uneventful(state: State) -> bool:
    """Whether `done` would leave every unit and token as the players see them now."""
    events = decide(state, Done())
    harmless = did.Done | did.Began | did.Threatened
    return not isinstance(events, Refusal) and all(isinstance(each, harmless) for each in events)


def _suggest(state: State, commands: Sequence[Command]) -> Attack | Special | Resist | None:
    """Guesses the next roll: a hazard, or else the first able unit against its last target or the nearest."""
    if hazard := next((each for each in commands if isinstance(each, Resist)), None):
        return hazard
    rolls = [each for each in commands if isinstance(each, Attack | Special)]

    def rank(command: Attack | Special) -> tuple[int, ...]:
        unit, target = state.units[command.unit], state.units[command.target or command.unit]
        again = any((trial.kind, trial.unit, trial.target) == ("attack", unit.id, target.id) for trial in state.trials)
        return again, target.id in unit.engaged, target.area == unit.area, target.maimed, target.injury

    return max((each for each in rolls if each.unit == rolls[0].unit), key=rank, default=None)


def battle_prompt(state: State) -> BattlePrompt:
    ahead = look_ahead(state)
    shown = prompt(ahead.state)
    choices = [*_prepend_commands(ahead.dones, (_with_next_part(ahead.state, choice) for choice in shown.choices))]
    choices += _prepend_commands(ahead.dones, _pair_off(ahead.state, shown.choices))
    for number, part in enumerate(ahead.idle):
        if part.phase == "special":
            attempts = (choice for choice in prompt(part).choices if choice.kind in ("special", "attempt"))
            choices += _prepend_commands(ahead.dones[:number], attempts)
    leading: tuple[Command, ...] = ahead.dones
    if ahead.suggestion and (declared := ahead.declared):
        leading, shown = (*leading, ahead.suggestion), prompt(declared)
        shown = structs.replace(shown, detail=f"Next: {shown.detail}", call=f"Next, {shown.call}")
        extras = (each for each in shown.choices if each.kind == "boon" or (each.kind == "adjust" and each.target))
        choices += _prepend_commands(leading, extras)
    if die := shown.die:
        faces = tuple(structs.replace(face, commands=(*leading, *face.commands)) for face in die.faces)
        shown = structs.replace(shown, die=structs.replace(die, faces=faces))
    roll = ahead.suggestion
    suggested = (roll.unit, getattr(roll, "target", roll.unit)) if roll else None
    fields = structs.asdict(structs.replace(shown, choices=tuple(choices)))
    return BattlePrompt(**fields, phase=ahead.state.phase, suggested=suggested)


def _prepend_commands(leading: Sequence[Command], choices: Iterable[Choice]) -> Iterator[Choice]:
    """Puts commands in front of each choice's own. A battle ends in the turn that it has reached, so not `finish`."""
    for choice in choices:
        ends = isinstance(choice.commands[0], Finish)
        yield choice if ends or not leading else structs.replace(choice, commands=(*leading, *choice.commands))


def _with_next_part(state: State, choice: Choice) -> Choice:
    """Labels Done with the next part of the turn that will be shown."""
    if choice.kind != "done" or state.stage or state.free:
        return choice
    then = look_ahead(_after(state, Done())).state
    if not then.side:
        return structs.replace(choice, note=f"then turn {then.turn}")
    return structs.replace(choice, note=f"then {state.name(then.side) if then.phase == state.phase else then.phase}")


def _pair_off(state: State, choices: Iterable[Choice]) -> Iterator[Choice]:
    """One tap for each free unit to engage the enemy beside it that has the fewest on it. Shooters go last."""
    open_to: dict[str, list[str]] = {}
    moved = {journey.unit for journey in state.journeys if journey.target}
    for command in (choice.commands[0] for choice in choices):
        if isinstance(command, Engage) and not state.units[command.unit].engaged and command.unit not in moved:
            open_to.setdefault(command.unit, []).append(command.target)
    fighters = {unit: near for unit, near in open_to.items() if not crunch.stat(state, state.units[unit], "reach")}
    pressed = [enemy for unit in state.units.values() for enemy in unit.engaged]
    pressed += [journey.target for journey in state.journeys if journey.target]
    pairs = []
    for unit, enemies in (fighters or open_to).items():
        pairs.append(Engage(unit, min(enemies, key=pressed.count)))
        pressed.append(pairs[-1].target)
    if pairs:
        named = [f"{state.units[pair.unit].name} → {state.units[pair.target].name}" for pair in pairs]
        note = clipped(", ".join(named), MAX_PAIRS_CHARACTERS)
        yield Choice("pair-off", "Pair off into melee", tuple(pairs), note=note)
