"""Teeny's events, and how each changes the state. Applying an event never judges it."""

from typing import Any, Literal, assert_never

from msgspec import structs

from companion.engine.values import SIDES, Event, Side, Winner
from companion.games.teeny.rules.commands import Identity
from companion.games.teeny.rules.state import ACTIONS, MAX_SPECIALS, Activation, State, Strike


class Placed(Event, frozen=True, tag="placed"):
    mini: str
    to: str
    attack: int
    speed: int


class Awaited(Event, frozen=True, tag="awaited"):
    """Who is up next: to place or to roll off, or, with a step, to activate."""

    side: Side
    step: int | None = None


class TurnBegan(Event, frozen=True, tag="turn-began"):
    turn: int


class RolledOff(Event, frozen=True, tag="rolled-off"):
    side: Side
    value: int


class PoolsUnknown(Event, frozen=True, tag="pools-unknown"):
    """Nobody gave the roll-off."""


class Tied(Event, frozen=True, tag="tied"):
    pass


class TookImpetus(Event, frozen=True, tag="took-impetus"):
    side: Side


class Activated(Event, frozen=True, tag="activated"):
    mini: str


class WentOutOfTurn(Event, frozen=True, tag="went-out-of-turn"):
    """As `Activated`, for a mini whose go it was not."""

    mini: str


class Moved(Event, frozen=True, tag="moved"):
    mini: str
    to: str


class Dashed(Event, frozen=True, tag="dashed"):
    mini: str
    to: str


class StoodUp(Event, frozen=True, tag="stood-up"):
    mini: str


class Attacked(Event, frozen=True, tag="attacked"):
    mini: str
    target: str | None
    focus: bool = False


class TriedKnockdown(Event, frozen=True, tag="tried-knockdown"):
    mini: str
    target: str


class TriedSpecial(Event, frozen=True, tag="tried-special"):
    mini: str
    name: str
    target: str
    at_once: bool = False
    """Whether it needs no die, so that its effect comes next."""


class RolledToHit(Event, frozen=True, tag="rolled-to-hit"):
    value: int | None
    """None, here and for the other dice of a strike, if nobody gave it."""
    hit: bool


class Struck(Event, frozen=True, tag="struck"):
    """A hit lands on its target, which must make this many saves; with none to make, it is slain next."""

    mini: str
    saves: int


class RolledToSave(Event, frozen=True, tag="rolled-to-save"):
    value: int | None
    saved: bool


class RolledKnockdown(Event, frozen=True, tag="rolled-knockdown"):
    value: int | None
    felled: bool


class RolledSpecial(Event, frozen=True, tag="rolled-special"):
    """If it worked, its effect comes next."""

    value: int | None
    worked: bool


class Pushed(Event, frozen=True, tag="pushed"):
    mini: str
    to: str


class Felled(Event, frozen=True, tag="felled"):
    mini: str


class Raised(Event, frozen=True, tag="raised"):
    """Another mini stood it up, which costs it nothing."""

    mini: str


class Swapped(Event, frozen=True, tag="swapped"):
    mini: str
    target: str


class Slain(Event, frozen=True, tag="slain"):
    mini: str


class Ended(Event, frozen=True, tag="ended"):
    mini: str


class Scored(Event, frozen=True, tag="scored"):
    """A side gains these points for its objectives."""

    side: Side
    points: int


class TurnsRanOut(Event, frozen=True, tag="turns-ran-out"):
    """The scenario's last turn has ended. The result comes next."""


class Won(Event, frozen=True, tag="won"):
    winner: Winner
    called_off: bool = False


class Allowed(Event, frozen=True, tag="allowed"):
    """The players agreed to what follows, though the rules would not have."""


class MiniCorrected(Event, frozen=True, tag="mini-corrected"):
    mini: str
    at: str | None
    down: bool
    slain: bool
    acted: bool
    attack: int
    speed: int


class Identified(Event, frozen=True, tag="identified"):
    """Each of these minis takes the square and the condition of the one that it was taken for."""

    minis: tuple[Identity, ...]


class SpecialsCorrected(Event, frozen=True, tag="specials-corrected"):
    side: Side
    specials: int


class PointsCorrected(Event, frozen=True, tag="points-corrected"):
    side: Side
    points: int


class StrikeDropped(Event, frozen=True, tag="strike-dropped"):
    """A correction left the open strike with nobody to land on."""


class StrikeWithdrawn(Event, frozen=True, tag="strike-withdrawn"):
    """A correction put the open strike against the rules, so its mini gets back what it paid."""


class Overturned(Event, frozen=True, tag="overturned"):
    """A correction turned a die of the open strike into a failure."""

    roll: Literal["hit", "save"]
    value: int


class SavesRecounted(Event, frozen=True, tag="saves-recounted"):
    """A correction changed how many saves the target has still to make. With none left, it has saved."""

    left: int


class Reopened(Event, frozen=True, tag="reopened"):
    """A correction gave the beaten side a mini back."""


Declaration = Attacked | TriedKnockdown | TriedSpecial
"""The event that opens a strike."""

TeenyEvent = (
    Placed | Awaited | TurnBegan | RolledOff | Tied | TookImpetus | Activated | Moved | Dashed | StoodUp | Attacked
    | TriedKnockdown | RolledToHit | Struck | RolledToSave | RolledKnockdown | Slain | Ended | Won | Allowed
    | PoolsUnknown | WentOutOfTurn | Identified
    | TriedSpecial | RolledSpecial | Pushed | Felled | Raised | Swapped | Scored | TurnsRanOut | PointsCorrected
    | MiniCorrected | SpecialsCorrected | StrikeDropped | StrikeWithdrawn | Overturned | SavesRecounted | Reopened
)  # fmt: skip


def apply(state: State, event: TeenyEvent) -> State:
    """Returns the state after one event."""
    match event:
        case Placed(mini, to, attack, speed):
            placed = state.with_mini(mini, at=to, attack=attack, speed=speed)
            return placed.but(first=state.first or state.minis[mini].side)
        case Awaited(side, step):
            return state.but(side=side, step=step, interrupted=None)
        case TurnBegan(turn):
            rested = {mini.id: structs.replace(mini, acted=False) for mini in state.minis.values()}
            return state.but(turn=turn, minis=rested, specials=dict.fromkeys(SIDES, 0), pools_unknown=False)
        case RolledOff(side, specials) | SpecialsCorrected(side, specials):
            return state.but(specials={**state.specials, side: specials}, pools_unknown=False)
        case PoolsUnknown():
            return state.but(specials=dict.fromkeys(SIDES, MAX_SPECIALS), pools_unknown=True)
        case Tied():
            return state.but(specials=dict.fromkeys(SIDES, 0))
        case TookImpetus(side):
            return state.but(impetus=side)
        case WentOutOfTurn(mini):
            return state.but(active=Activation(mini), side=state.minis[mini].side, interrupted=state.side)
        case Activated(mini):
            return state.but(active=Activation(mini), side=state.minis[mini].side)
        case Moved(mini, to):
            return _spend(state.with_mini(mini, at=to), actions=1)
        case Dashed(mini, to):
            dashes = state.activation(state.actor).dashes + 1
            return _spend(state.with_mini(mini, at=to), specials=1, dashes=dashes)
        case StoodUp(mini):
            return _spend(state.with_mini(mini, down=False), actions=1)
        case Attacked(_, target, focus):
            return _open_strike(state, "hit", target, specials=int(focus), focused=focus)
        case TriedKnockdown(_, target):
            return _open_strike(state, "knockdown", target, specials=1)
        case RolledToHit(die, hit):
            return _advance_strike(state, waiting="target", target=None, dice=(die,)) if hit else state.but(strike=None)
        case Struck(mini, saves):
            if not saves:
                return state.but(strike=None)
            return _advance_strike(state, waiting="save", target=mini, saves_left=saves)
        case RolledToSave(die, saved):
            assert state.strike
            left, dice = state.strike.saves_left - 1, (*state.strike.dice, die)
            return _advance_strike(state, saves_left=left, dice=dice) if saved and left else state.but(strike=None)
        case RolledKnockdown(_, felled):
            return state.with_mini(state.target.id, down=felled or state.target.down).but(strike=None)
        case Slain(mini):
            return state.with_mini(mini, at=None, down=False, slain=True)
        case Ended(mini):
            return state.with_mini(mini, acted=True).but(active=None, strike=None)
        case Won(winner, called_off):
            return state.but(winner=winner, called_off=called_off)
        case Allowed():
            return state
        case MiniCorrected():
            stats = structs.asdict(event)
            return state.with_mini(stats.pop("mini"), **stats)
        case Identified(identities):
            return _identify(state, identities)
        case RolledSpecial() | StrikeDropped() | Overturned():
            return state.but(strike=None)
        case StrikeWithdrawn():
            return _withdraw_strike(state)
        case SavesRecounted(left):
            return _advance_strike(state, saves_left=left) if left else state.but(strike=None)
        case Reopened():
            return state.but(winner=None)
        case TriedSpecial(_, name, target, at_once):
            tried = _open_strike(state, "special", target, specials=1)
            return tried.but(strike=None) if at_once else _advance_strike(tried, special=name)
        case Pushed(mini, to):
            return state.with_mini(mini, at=to)
        case Felled(mini) | Raised(mini):
            return state.with_mini(mini, down=isinstance(event, Felled))
        case Swapped(mini, target):
            return state.with_mini(mini, at=state.minis[target].at).with_mini(target, at=state.minis[mini].at)
        case Scored(side, points):
            return state.with_points(side, state.points_of(side) + points)
        case PointsCorrected(side, points):
            return state.with_points(side, points)
        case TurnsRanOut():
            return state.but(out_of_turns=True)
    assert_never(event)


def apply_all(state: State, *events: TeenyEvent) -> State:
    for event in events:
        state = apply(state, event)
    return state


def _identify(state: State, identities: tuple[Identity, ...]) -> State:
    minis = dict(state.minis)
    for each in identities:
        mini, figure = state.minis[each.mini], state.minis[each.taken_for]
        if not state.setup.warband(mini.side).minis:  # stats that were typed at the table were the figure's own
            mini = structs.replace(mini, attack=figure.attack, speed=figure.speed)
        minis[mini.id] = structs.replace(mini, at=figure.at, down=figure.down, slain=figure.slain, acted=each.acted)
    return state.but(minis=minis)


def _spend(state: State, actions: int = 0, specials: int = 0, **done: Any) -> State:
    """Takes actions and specials from the active mini, stopping at zero for an act that the players allowed."""
    assert state.active
    side, specials = state.actor.side, 0 if state.pools_unknown else specials
    return state.but(
        active=structs.replace(state.active, actions=max(0, state.active.actions - actions), **done),
        specials={**state.specials, side: max(0, state.specials[side] - specials)},
    )


def _open_strike(
    state: State, waiting: Literal["hit", "knockdown", "special"], target: str | None, specials: int, **done: Any
) -> State:
    assert state.active
    strike = Strike(waiting, target, state.active, specials_paid=min(specials, state.specials[state.actor.side]))
    return _spend(state, ACTIONS, specials, struck=True, **done).but(strike=strike)


def _advance_strike(state: State, **changes: Any) -> State:
    assert state.strike
    return state.but(strike=structs.replace(state.strike, **changes))


def _withdraw_strike(state: State) -> State:
    """Refunds the open strike. If that was all that its mini had done, the activation has not begun either."""
    assert state.strike
    side, before = state.actor.side, state.strike.activation_before
    specials = {**state.specials, side: min(MAX_SPECIALS, state.specials[side] + state.strike.specials_paid)}
    return state.but(strike=None, active=None if before == Activation(before.mini) else before, specials=specials)
