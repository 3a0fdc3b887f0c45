"""Invariants of a Teeny state. Play never breaks one, but an edited record might."""

from companion.engine.squares import NEIGHBOURS
from companion.engine.values import SIDES
from companion.games.teeny.rules.play import bad_stats, leader
from companion.games.teeny.rules.state import MAX_POINTS, MAX_SPECIALS, Mini, State

MAX_TURNS = 100_000


def check_invariants(state: State) -> str | None:
    """Describes the first invariant that the state breaks, or returns None."""
    squares = [mini.at for mini in state.minis.values() if mini.at]
    if len(set(squares)) < len(squares):
        return "Two minis share a square."
    if not all(0 <= count <= MAX_SPECIALS for count in state.specials.values()):
        return "A side has a number of specials that it cannot have."
    if not all(0 <= points <= (MAX_POINTS if state.scenario.objectives else 0) for points in state.points):
        return "A side has a number of points that it cannot have."
    if not 0 <= state.turn <= (state.scenario.turns or MAX_TURNS):
        return "There is no such turn."
    if state.out_of_turns and not (state.winner and state.turn == state.scenario.turns):
        return "The turns cannot have run out."
    faults = (_check_mini(state, mini) for mini in state.minis.values())
    return next(filter(None, faults), None) or _check_play(state)


def _check_mini(state: State, mini: Mini) -> str | None:
    if mini.at is None:
        if mini.down or (state.turn > 0 and not mini.slain):
            return f"{mini.id} is neither on the board nor slain."
    elif mini.at not in NEIGHBOURS or mini.slain or mini.at in state.scenario.blocked:
        return f"{mini.id} cannot be on {mini.at[:20]!r}."
    if (mini.at or mini.attack or mini.speed) and bad_stats(mini.attack, mini.speed):
        return f"{mini.id} has stats that no mini can have."
    return None


def _check_play(state: State) -> str | None:
    alive = state.surviving_sides()
    if state.winner:
        earned = alive == ([] if state.winner == "draw" else [state.winner])
        earned |= state.out_of_turns and len(alive) == len(SIDES) and state.winner == leader(state)
        return None if state.called_off or earned else "The match is won, though both sides have minis."
    if len(alive) < len(SIDES):
        return "A side has no minis, yet the match goes on."
    if state.waiting == "place":
        stuck = not any(state.unplaced(side) for side in ([state.side] if state.side else SIDES))
        return "Nobody can place." if stuck or state.active or state.step else None
    if state.side is None or (state.waiting == "roll-off" and state.active):
        return "Nobody is awaited."
    if state.active and (state.actor.slain or state.actor.side != state.side):
        return "The active mini cannot be active."
    if state.waiting == "activation" and not state.may_act():
        return "No mini can act."
    return _check_strike(state)


def _check_strike(state: State) -> str | None:
    if not (strike := state.strike):
        return None
    if strike.special is not None and not state.scenario.special(strike.special):
        return "The scenario has no such special."
    at_friend = strike.special is not None and state.special.target == "friend"
    aimed_wrongly = strike.target is not None and (
        not state.target.at or (state.target.side == state.side) != at_friend
    )
    if not state.active or aimed_wrongly or (strike.waiting == "save" and strike.saves_left not in (1, 2)):
        return "The strike cannot have been made."
    return None
