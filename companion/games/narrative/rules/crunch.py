"""Crunch: how traits modify a unit's numbers and dice, and the tables that turn a modified roll into an outcome."""

from companion.games.narrative.rules.counters import Rolls
from companion.games.narrative.rules.events import Rolled
from companion.games.narrative.rules.state import Outcome, State, Term, Trial, Unit
from companion.games.narrative.rules.traits import Crunch, Range

BASES: dict[Crunch, int] = {
    "toughness": 4,
    "grit": 0,
    "finish": 3,
    "reach": 0,
    "moves": 1,
    "attacks": 1,
    "defend": 1,
    "crowd": 4,
    "boon-cost": 1,
    "flaw-cost": 1,
    "slowed-gain": 1,
}
_AT_LEAST_ONE = ("toughness", "boon-cost", "flaw-cost")


def terms(state: State, unit: Unit, on: Crunch, range: Range | None = None, face: int | None = None) -> list[Term]:
    """What each of its traits adds to one number, for an attack at that range or a modified roll of that face."""
    return [
        Term(effect.by, trait.name)
        for trait in state.traits(unit)
        if (effect := trait.effect) and effect.on == on and effect.only in (None, range) and effect.face in (None, face)
    ]


def total(parts: list[Term]) -> int:
    return sum(term.by for term in parts)


def stat(state: State, unit: Unit, on: Crunch) -> int:
    """Returns one of `BASES` as modified for this unit, where it stands."""
    return max(1 if on in _AT_LEAST_ONE else 0, BASES[on] + total(terms(state, unit, on)))


_BATTLE_STEPS: tuple[Outcome, ...] = ("miss", "defend", "injure", "maim", "kill")
_BATTLE_TABLE: tuple[Outcome, ...] = ("miss", "defend", "injure", "injure", "maim", "kill")
_SPECIAL_STEPS: tuple[Outcome, ...] = ("fail", "plus-one", "success")
_SPECIAL_TABLE: tuple[Outcome, ...] = ("fail", "fail", "plus-one", "plus-one", "success", "success")
SUCCESSES: tuple[Outcome, ...] = ("injure", "maim", "kill", "success")


def modifiers(state: State, trial: Trial, boon: bool = False) -> list[Term]:
    """Lists everything that is added to a die: injuries, Crunch, counters and chits."""
    unit, target = state.units[trial.unit], state.units[trial.target]
    hurt = unit.injury - stat(state, unit, "grit")
    injuries = [Term(-hurt, "injury" if hurt == 1 else "injuries")] if hurt > 0 else []
    if boon and state.switches.boon == "injuries":
        return injuries
    if trial.kind != "attack":
        own = terms(state, unit, "special") + _counter_terms(state, unit, "rolls", "special")
        return [*injuries, *own, *trial.terms]
    own = terms(state, unit, "attack", trial.range) + _counter_terms(state, unit, "rolls", "attack")
    against = terms(state, target, "attacked", trial.range) + _counter_terms(state, target, "attacked")
    return [*injuries, *own, *against, *trial.terms]


def _counter_terms(state: State, unit: Unit, *on: Rolls) -> list[Term]:
    return [
        Term(by, counter.label(held))
        for counter, held in state.counters_on(unit)
        if counter.on in on and (by := counter.modifier(held))
    ]


def resolve_roll(state: State, trial: Trial, value: int, boon: str | None = None) -> Rolled:
    """Modifies a face and looks up its outcome. `boon` has the words of a Boon that stands in for the die."""
    parts = modifiers(state, trial, boon is not None)
    modified = min(6, max(1, value + total(parts)))
    if trial.kind == "attack":
        outcome = _attack_outcome(state, trial, value, modified)
    else:
        steps = terms(state, state.units[trial.unit], "special-table", face=modified)
        outcome = _shift_outcome(_SPECIAL_TABLE[modified - 1], steps, _SPECIAL_STEPS)
    return Rolled(value, modified, outcome, tuple(parts), boon)


def _attack_outcome(state: State, trial: Trial, value: int, modified: int) -> Outcome:
    unit, target = state.units[trial.unit], state.units[trial.target]
    finishing = value if state.switches.finish == "natural" else modified
    if target.maimed and finishing >= stat(state, target, "finish"):
        return "kill"
    steps = [
        *terms(state, unit, "attack-table", trial.range, modified),
        *terms(state, target, "attacked-table", trial.range, modified),
    ]
    return _shift_outcome(_BATTLE_TABLE[modified - 1], steps, _BATTLE_STEPS)


def _shift_outcome(outcome: Outcome, steps: list[Term], along: tuple[Outcome, ...]) -> Outcome:
    """Moves an outcome along its table by the sum of `steps`, stopping at either end."""
    return along[min(len(along) - 1, max(0, along.index(outcome) + total(steps)))]
