"""Following bases from view to view across the painted areas."""

from companion.flow.narrative.held import Base, Held
from companion.games.narrative.state import State, as_side
from companion.games.words import SIDES, Side
from companion.signals import View
from companion.squares import letters

TOO_MANY = "Several bases moved. Enter their moves by hand."


def painted(state: State) -> dict[str, str]:
    """The area of each painted square."""
    return {square: area.id for area in state.areas.values() for square in area.squares}


def looked(held: Held, state: State, view: View) -> Held:
    """What is held after a view. A square that the camera is unsure of is taken to be as it was."""
    if view.rows is None or view.hand:
        return held.but(hidden=True)
    before = held.seen
    seen = {square: as_side(letter.upper()) for square, letter in letters(view.rows).items()}
    if before is None:
        return held.but(hidden=False, seen=seen)
    seen = {square: side for square, side in seen.items() if square not in view.unsure}
    seen |= {square: before[square] for square in view.unsure if square in before}
    held, areas = held.but(hidden=False, seen=seen), painted(state)
    for side in SIDES:
        left = [square for square in areas if before.get(square) == side != seen.get(square)]
        landed = [square for square in areas if seen.get(square) == side != before.get(square)]
        if left or landed:
            held = _followed(held, areas, side, left, landed)
    return held


def _followed(held: Held, areas: dict[str, str], side: Side, left: list[str], landed: list[str]) -> Held:
    fresh = [Base(side, held.astray.get(square, areas[square]), held.known.get(square)) for square in left]
    known = {square: unit for square, unit in held.known.items() if square not in left}
    astray = {square: origin for square, origin in held.astray.items() if square not in left}
    earlier = [base for base in held.lifted if base.side == side]
    pairs = _paired(fresh or earlier[-len(landed) :], landed, areas)
    lifted = [*held.lifted, *fresh]
    for base, square in pairs or ():
        lifted.remove(base)
        known |= {square: base.unit} if base.unit else {}
        astray |= {square: base.origin} if areas[square] != base.origin else {}
    if pairs is None:
        return held.but(known=known, astray=astray, note=TOO_MANY)
    return held.but(known=known, astray=astray, lifted=tuple(lifted), note="")


def _paired(bases: list[Base], squares: list[str], areas: dict[str, str]) -> list[tuple[Base, str]] | None:
    """Which base landed on which square; None if more than one story fits."""
    bases, strangers, pairs = list(bases), [], []
    for square in squares:
        if local := next((base for base in bases if base.origin == areas[square]), None):
            bases.remove(local)
            pairs.append((local, square))
        else:
            strangers.append(square)
    if bases and strangers:
        origins, ends = {base.origin for base in bases}, {areas[square] for square in strangers}
        if (len(origins) > 1 and (len(ends) > 1 or len(bases) > len(strangers))) or (
            len(ends) > 1 and len(strangers) > len(bases)
        ):
            return None
    return pairs + list(zip(bases, strangers, strict=False))
