"""Refusals that several rules share."""

from collections.abc import Container

from companion.engine.values import Refusal
from companion.games.narrative.rules.state import Phase, State, Unit


def not_now(state: State) -> Refusal | None:
    """Why nothing new can be started, if play is waiting on something."""
    if state.winner:
        return Refusal("The battle is over.")
    if state.questions:
        question = state.questions[0]
        unit = state.units[question.unit].name
        what = f"which advantage {unit} forfeits" if question.kind == "forfeit" else f"where {unit} is shoved"
        return Refusal(f"First {state.name(question.side)} must say {what}.")
    if state.trial:
        return Refusal(f"First roll the die for {state.units[state.trial.unit].name}.")
    if state.gambit_die:
        return Refusal(f"First {state.name('B')} must roll for the gambit.")
    return None


def out_of_phase(state: State, phase: Phase) -> Refusal | None:
    if state.phase == phase:
        return None
    return Refusal(f"That belongs to the {phase} phase, and this is the {state.phase} phase.")


def cannot_act(state: State, unit: Unit, phase: Phase) -> Refusal | None:
    if refusal := out_of_phase(state, phase):
        return refusal
    if state.side and unit.side != state.side:
        return Refusal(f"It is {state.name(state.side)}'s part of the phase, and {unit.name} is not theirs.")
    if not unit.able:
        return Refusal(f"{unit.name} is {'dead' if unit.dead else 'maimed'}.")
    return None


def no_enemy(unit: Unit, target: Unit) -> Refusal | None:
    if target.side == unit.side:
        return Refusal(f"{target.name} is no enemy of {unit.name}.")
    return Refusal(f"{target.name} is dead.") if target.dead else None


def no_such_area(name: str, known: Container[str]) -> Refusal | None:
    return None if name in known else Refusal(f"There is no area called {name}.")
