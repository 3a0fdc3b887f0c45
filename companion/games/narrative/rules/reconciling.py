"""After a correction, brings what play is waiting for into line with the corrected state."""

from collections import Counter

from msgspec import structs

from companion.engine.values import Refusal
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules import movement, rolling
from companion.games.narrative.rules.commands import Attack, Attempt, Declaration, Resist, Special
from companion.games.narrative.rules.reducer import Decision, EventBuilder
from companion.games.narrative.rules.state import Hazard, State, Trial


def reconcile(before: State, correction: Decision) -> Decision:
    """Returns a correction's events, followed by their effects on the die, hazards, moves and forfeits in waiting."""
    if isinstance(correction, Refusal):
        return correction
    builder = EventBuilder(before, *correction)
    had, has = _hazards(before), _hazards(builder.state)
    if not before.free:  # a referee who is called back asks for nothing that it was not there to see
        _threaten(builder, has - had, has)
    if _is_spared(builder.state, had - has, has):
        builder.add(*_withdrawal(builder.state))
    elif builder.state.trial:
        _redeclare(builder, before)
    _spare(builder, had - has, has)
    movement.withdraw_impossible(builder)
    drop_idle_questions(builder)
    return builder.events


def drop_idle_questions(builder: EventBuilder) -> None:
    """Skips each forfeit that is asked of a unit with no advantage left."""
    while builder.state.waiting == "forfeit":
        if builder.state.advantages(builder.state.units[builder.state.questions[0].unit]):
            return
        builder.add(did.Answered())


def _redeclare(builder: EventBuilder, before: State) -> None:
    """Judges the awaited die's declaration again. One that no longer stands is taken back, and costs nothing."""
    state, trial = builder.state, builder.state.trial
    assert trial
    command = _declaration(before, trial)
    # What the rules refused already was allowed by both players, and that agreement still holds.
    agreed = isinstance(rolling.declare(_undeclared(before), command, agreed=False), Refusal)
    undeclared = _undeclared(state)
    again = rolling.declare(undeclared, command, agreed)
    if isinstance(again, Refusal) or state.units[trial.unit].dead:
        builder.add(*_withdrawal(state))
        return
    redeclared = EventBuilder(undeclared, *again).state
    assert redeclared.trial
    revised = structs.replace(redeclared.trial, terms=(*redeclared.trial.terms, *state.adjustments))
    if revised != trial:
        builder.add(did.Redeclared(revised), *_chit_changes(state, redeclared, trial))


def _declaration(state: State, trial: Trial) -> Declaration:
    """Returns the command that declares this trial."""
    if trial.kind == "attack":
        return Attack(trial.unit, trial.target)
    if trial.kind == "resist":
        return Resist(trial.unit, trial.action)
    abilities = state.traits(state.units[trial.unit], "ability")
    if any((trait.name, trait.effect) == (trial.action, trial.effect) for trait in abilities):
        return Special(trial.unit, trial.action, trial.target)
    return Attempt(trial.unit, trial.action, trial.target, trial.effect)


def _undeclared(state: State) -> State:
    """Returns the state as it was before the awaited die was declared, with the battle not yet over."""
    return EventBuilder(state, *_withdrawal(state)).state.but(winner=None)


def _withdrawal(state: State) -> list[did.NarrativeEvent]:
    """Takes the awaited die's declaration back, and returns the chits that it spent."""
    trial = state.trial
    assert trial
    events: list[did.NarrativeEvent] = [did.DieDropped(withdrawn=True)]
    spent = sum(abs(term.by) for term in trial.terms[: len(trial.terms) - len(state.adjustments)])
    if trial.kind == "attack":
        if spent and not state.units[trial.target].dead:
            events.append(did.ChitChanged(trial.target, "defense", spent))
    elif spent and state.switches.plus_one == "spent" and not state.units[trial.unit].dead:
        events.append(did.ChitChanged(trial.unit, "plus-one", spent, trial.action))
    return events


def _chit_changes(state: State, wanted: State, trial: Trial) -> list[did.ChitChanged]:
    """Returns the changes that leave the trial's chits as they are in `wanted`."""
    defense = wanted.units[trial.target].defense - state.units[trial.target].defense
    plus_one = len(wanted.units[trial.unit].plus_one) - len(state.units[trial.unit].plus_one)
    changes = [
        did.ChitChanged(trial.target, "defense", defense),
        did.ChitChanged(trial.unit, "plus-one", plus_one, trial.action),
    ]
    return [change for change in changes if change.by]


def _threaten(builder: EventBuilder, brought: Counter[Hazard], held: Counter[Hazard]) -> None:
    """Asks for a roll against each hazard that the correction brought, unless the unit has already made it."""
    for hazard, count in brought.items():
        asked = (*builder.state.hazards, *builder.state.faced).count(hazard)
        builder.add(*[did.Threatened(hazard)] * min(count, held[hazard] - asked))


def _is_spared(state: State, removed: Counter[Hazard], held: Counter[Hazard]) -> bool:
    """Whether the awaited die is against a hazard that the correction removed."""
    is_resisting = state.trial is not None and state.trial.kind == "resist"
    return is_resisting and state.faced[-1] in removed and state.faced[-1] not in held


def _spare(builder: EventBuilder, removed: Counter[Hazard], held: Counter[Hazard]) -> None:
    """Drops the waiting hazards that the correction removed, and any that were left to a dead unit."""
    for hazard in dict.fromkeys(builder.state.hazards):
        state = builder.state
        if hazard in removed or state.units[hazard.unit].dead:
            wanted = max(0, held[hazard] - state.faced.count(hazard))
            builder.add(*[did.Spared(hazard)] * (state.hazards.count(hazard) - wanted))


def _hazards(state: State) -> Counter[Hazard]:
    """Counts what the side to act would have to resist if its part of the special phase opened now."""
    if state.phase != "special" or not state.side or state.free:
        return Counter()
    living = (unit for unit in state.army(state.side) if not unit.dead)
    return Counter(
        Hazard(unit.id, trait) for unit in living for trait in state.traits(unit, "special-weakness") if trait.resist
    )
