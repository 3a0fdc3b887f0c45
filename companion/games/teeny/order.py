"""Who is up next: in deployment, in the roll-off, and down the speed steps."""

from companion.games.teeny.events import Awaited, RolledOff, TeenyEvent, Tied, TookImpetus, TurnBegan, Won, after
from companion.games.teeny.state import State
from companion.games.words import SIDES, Side, other


def next_to_place(state: State, preferred: Side) -> list[TeenyEvent]:
    """The sides alternate, and the one with minis left over places the rest."""
    side = next((side for side in (preferred, other(preferred)) if state.unplaced(side)), None)
    return [Awaited(side)] if side else _next_turn(state)


def roll_off(state: State, die: int) -> list[TeenyEvent]:
    """A's die, then B's. The lower has impetus, and each side's own die is its specials."""
    if state.side == "A":
        return [RolledOff("A", die), Awaited("B")]
    rolled = RolledOff("B", die)
    impetus: Side
    if die != state.specials["A"]:
        impetus = "B" if die < state.specials["A"] else "A"
    elif state.switches.tie == "swap":
        impetus = other(state.impetus) if state.impetus else state.first or "A"
    else:
        return [rolled, Tied(), Awaited("A")]
    return [rolled, TookImpetus(impetus), *next_to_act(after(state, rolled, TookImpetus(impetus)), impetus)]


def next_to_act(state: State, preferred: Side) -> list[TeenyEvent]:
    """Fastest first. Within a step the sides alternate, and each new step opens with the impetus side."""
    if (step := _fastest_step(state)) is None:
        return _next_turn(state)
    side = preferred if step == state.step else state.impetus or preferred
    return [Awaited(side if state.ready(side, step) else other(side), step)]


def due_to_act(state: State) -> Awaited | None:
    """Whose go it is by the minis alone: the side that has had fewer goes in the step, or else the impetus side."""
    if (step := _fastest_step(state)) is None:
        return None
    gone = [mini.side for mini in state.minis.values() if mini.acted and mini.speed == step]
    ready = [side for side in SIDES if state.ready(side, step)]
    return Awaited(min(ready, key=lambda side: (gone.count(side), side != state.impetus)), step)


def victory(state: State) -> list[TeenyEvent]:
    """The last side with a mini wins at once."""
    alive = [side for side in SIDES if state.on_board(side) or state.unplaced(side)]
    return [] if len(alive) == len(SIDES) else [Won(alive[0] if alive else "draw")]


def _fastest_step(state: State) -> int | None:
    return max((mini.speed for mini in state.minis.values() if mini.at and not mini.acted), default=None)


def _next_turn(state: State) -> list[TeenyEvent]:
    return [TurnBegan(state.turn + 1), Awaited("A")]
