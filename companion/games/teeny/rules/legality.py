"""The rules of an activation, each as the reason that an act breaks it. Both players may overrule any."""

from companion.engine.prompt import clipped
from companion.engine.squares import distance
from companion.engine.values import other
from companion.games.teeny.rules.commands import Act, Attack, Dash, End, Knockdown, Move, Stand, UseSpecial
from companion.games.teeny.rules.scenario import KNOCKDOWN, Special
from companion.games.teeny.rules.state import ACTIONS, Mini, State


def why_illegal(state: State, mini: Mini, act: Act) -> str | None:
    """Returns the first rule that the act breaks, in the players' words, or None if it is legal."""
    if reason := _out_of_turn(state, mini):
        return reason
    match act:
        case Move(_, to):
            return _is_down(mini) or _has_no_action(state, mini, "move") or _too_far(mini, to)
        case Dash(_, to):
            return _is_down(mini) or _may_not_dash(state, mini) or _too_far(mini, to)
        case Stand():
            return _has_no_action(state, mini, "stand up")
        case Attack(_, target, focus):
            return (
                _is_down(mini)
                or _cannot_strike(state, mini, "attack")
                or (out_of_range(mini, state.minis[target]) if target else _nobody_in_range(state, mini))
                or (_may_not_focus(state, mini) if focus else None)
            )
        case Knockdown(_, target):
            return _may_not_use(state, mini, KNOCKDOWN, state.minis[target])
        case UseSpecial(_, name, target):
            return _may_not_use(state, mini, state.special_named(name), state.minis[target])
        case End():
            return None


def enemies_in_range(state: State, mini: Mini) -> list[Mini]:
    """Lists the enemies that a mini could attack from where it stands, in warband order."""
    return [enemy for enemy in state.on_board(other(mini.side)) if distance(mini.square, enemy.square) <= mini.attack]


def out_of_range(mini: Mini, target: Mini) -> str | None:
    if (squares := distance(mini.square, target.square)) > mini.attack:
        striker = clipped(mini.name)
        return f"{clipped(target.name)} is {squares} squares from {striker}, whose Attack reaches {mini.attack}."
    return None


def _out_of_turn(state: State, mini: Mini) -> str | None:
    if state.active:
        return None if state.active.mini == mini.id else f"{clipped(state.actor.name)} has not ended its activation."
    if mini.acted:
        return f"{clipped(mini.name)} has already acted this turn."
    if mini.speed != state.step:
        return f"{clipped(mini.name)} has Speed {mini.speed}, and this is step {state.step}."
    if mini.side != state.side:
        return f"It is {state.name(other(mini.side))}'s go."
    return None


def _is_down(mini: Mini) -> str | None:
    return f"{clipped(mini.name)} is down, and must stand up first." if mini.down else None


def _has_no_action(state: State, mini: Mini, verb: str) -> str | None:
    done = state.activation(mini)
    if done.struck:
        return f"{clipped(mini.name)} has struck, so it cannot {verb} now."
    return None if done.actions else f"{clipped(mini.name)} has no action left to {verb} with."


def _cannot_strike(state: State, mini: Mini, verb: str) -> str | None:
    reason = _has_no_action(state, mini, verb)
    if reason and not state.activation(mini).struck and not _may_not_dash(state, mini):
        return f"{reason} Undo, and Dash a square to keep one."
    return reason


def _has_no_special(state: State, mini: Mini, special: str) -> str | None:
    return None if state.specials[mini.side] else f"{state.name(mini.side)} has no special left for {special}."


def _too_far(mini: Mini, to: str) -> str | None:
    return None if distance(mini.square, to) == 1 else f"{to} is not next to {mini.at}."


def _nobody_in_range(state: State, mini: Mini) -> str | None:
    return None if enemies_in_range(state, mini) else f"No enemy is in range of {clipped(mini.name)}."


def _may_not_dash(state: State, mini: Mini) -> str | None:
    done = state.activation(mini)
    if state.switches.dash == "once" and done.dashes:
        return "The house rule allows one Dash an activation."
    if state.switches.dash == "once" and done.focused:
        return "The house rule allows no Dash with Focus."
    return _has_no_special(state, mini, "a Dash")


def _may_not_focus(state: State, mini: Mini) -> str | None:
    done = state.activation(mini)
    if done.actions < ACTIONS:
        return f"Focus takes both actions, and {clipped(mini.name)} has used one."
    if mini.attack == 1:
        return "Focus cannot help Attack 1: only a natural 1 misses."
    if state.switches.dash == "once" and done.dashes:
        return "The house rule allows no Focus with a Dash."
    return _has_no_special(state, mini, "a Focus")


def _may_not_use(state: State, mini: Mini, special: Special, target: Mini) -> str | None:
    called = "a Knockdown" if special is KNOCKDOWN else special.name
    return (
        _is_down(mini)
        or _cannot_strike(state, mini, f"try {called}")
        or _has_no_special(state, mini, called)
        or has_no_effect(special, target)
        or _beyond_reach(mini, special, target)
    )


def has_no_effect(special: Special, target: Mini) -> str | None:
    if special.effect == ("down" if target.down else "stand"):
        return f"{clipped(target.name)} is already {'down' if target.down else 'standing'}."
    return None


def _beyond_reach(mini: Mini, special: Special, target: Mini) -> str | None:
    if (squares := distance(mini.square, target.square)) <= special.range:
        return None
    if special.range == 1:
        return f"{clipped(target.name)} is not next to {clipped(mini.name)}."
    gap = f"{clipped(target.name)} is {squares} squares from {clipped(mini.name)}"
    return f"{gap}, and {special.name} reaches only {special.range}."
