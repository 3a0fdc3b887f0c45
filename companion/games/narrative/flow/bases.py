"""The flow's state, and the matching of bases from view to view across the painted areas."""

from typing import TypedDict, Unpack

from msgspec import Struct, structs

from companion.engine.signals import View
from companion.engine.squares import letters
from companion.engine.values import SIDES, Side
from companion.games.narrative.rules.state import State, as_side
from companion.tracking.matching import match_bases


class Base(Struct, frozen=True):
    """A base that has left its square."""

    side: Side
    origin: str
    """The area that it belongs in."""
    unit: str | None = None


class _Changes(TypedDict, total=False):
    selected: int | None
    note: str
    hidden: bool
    seen: dict[str, Side] | None
    known: dict[str, str]
    astray: dict[str, str]
    lifted: tuple[Base, ...]


class FlowState(Struct, frozen=True, omit_defaults=True):
    selected: int | None = None
    """Which of the choices NEXT has come to."""
    note: str = ""
    """Why the last input did nothing."""
    hidden: bool = False
    seen: dict[str, Side] | None = None
    """Whose base stood on each square in the last clear view."""
    known: dict[str, str] = {}
    """The unit on each square whose base has been followed. Bases of one colour look alike."""
    astray: dict[str, str] = {}
    """The area that each base came from, by its square, for those that no move accounts for yet."""
    lifted: tuple[Base, ...] = ()

    def but(self, **changes: Unpack[_Changes]) -> "FlowState":
        return structs.replace(self, **changes)

    def afresh(self) -> "FlowState":
        """The state once play has moved on: it keeps only what the camera knows."""
        return self.but(selected=None, note="", lifted=())


TOO_MANY = "Several bases moved. Enter their moves by hand."


def painted_areas(state: State) -> dict[str, str]:
    """The area of each painted square."""
    return {square: area.id for area in state.areas.values() for square in area.squares}


def follow_bases(flow_state: FlowState, state: State, view: View) -> FlowState:
    """Updates the state from a view. A square that the camera is unsure of is taken to be as it was."""
    if view.rows is None or view.hand:
        return flow_state.but(hidden=True)
    before = flow_state.seen
    seen = {square: as_side(letter.upper()) for square, letter in letters(view.rows).items()}
    if before is None:
        return flow_state.but(hidden=False, seen=seen)
    seen = {square: side for square, side in seen.items() if square not in view.unsure}
    seen |= {square: before[square] for square in view.unsure if square in before}
    flow_state, areas = flow_state.but(hidden=False, seen=seen), painted_areas(state)
    for side in SIDES:
        left = [square for square in areas if before.get(square) == side != seen.get(square)]
        landed = [square for square in areas if seen.get(square) == side != before.get(square)]
        if left or landed:
            flow_state = _follow_side(flow_state, areas, side, left, landed)
    return flow_state


def _follow_side(
    flow_state: FlowState, areas: dict[str, str], side: Side, left: list[str], landed: list[str]
) -> FlowState:
    """Matches the squares that a side's bases have left to those that they have landed on."""
    fresh = [Base(side, flow_state.astray.get(square, areas[square]), flow_state.known.get(square)) for square in left]
    known = {square: unit for square, unit in flow_state.known.items() if square not in left}
    astray = {square: origin for square, origin in flow_state.astray.items() if square not in left}
    earlier = [base for base in flow_state.lifted if base.side == side]
    pairs = _pair_bases(fresh or earlier[-len(landed) :], landed, areas)
    lifted = [*flow_state.lifted, *fresh]
    for base, square in pairs or ():
        lifted.remove(base)
        known |= {square: base.unit} if base.unit else {}
        astray |= {square: base.origin} if areas[square] != base.origin else {}
    if pairs is None:
        return flow_state.but(known=known, astray=astray, note=TOO_MANY)
    return flow_state.but(known=known, astray=astray, lifted=tuple(lifted), note="")


def _pair_bases(bases: list[Base], squares: list[str], areas: dict[str, str]) -> list[tuple[Base, str]] | None:
    """Which base landed on which square; None if more than one story fits."""
    landings = match_bases(range(len(bases)), squares, lambda n, square: bases[n].origin != areas[square])
    stayed = {n: square for n, square in landings.items() if bases[n].origin == areas[square]}
    leavers = [base.origin for n, base in enumerate(bases) if n not in stayed]
    arrivals = [areas[square] for square in squares if square not in stayed.values()]
    many_origins, many_ends = len(set(leavers)) > 1, len(set(arrivals)) > 1
    if arrivals and many_origins and (many_ends or len(leavers) > len(arrivals)):
        return None
    if leavers and many_ends and len(arrivals) > len(leavers):
        return None
    return [(bases[n], square) for n, square in sorted(landings.items())]
