"""Where each place lies on a battlefield's picture, so that wherever a unit goes, it is somewhere on the map."""

from functools import lru_cache
from itertools import product
from statistics import fmean

from companion.games.narrative.rules.state import State

Pin = tuple[int, int]
"""Per cent from the left and from the top."""

CLEARANCE = (25, 32)
"""The width and the height that a pin covers on a phone, in per cent of the picture."""
_SPOTS = tuple(product(range(5, 100, 5), range(5, 100, 5)))
_FOOT = (50, 95)


def pins(state: State) -> dict[str, Pin]:
    """A pin for every place, or none if the battlefield has no picture."""
    if not state.has_picture:
        return {}
    given = {area.id: area.at for area in state.areas.values()}
    return _lay_out(tuple((place, state.region(place), given.get(place)) for place in state.places()))


@lru_cache(maxsize=8)
def _lay_out(places: tuple[tuple[str, str, Pin | None], ...]) -> dict[str, Pin]:
    """A place that the players gave no pin takes the clear spot that is nearest to where it belongs."""
    laid = {place: pin for place, _, pin in places if pin}
    for place, region, _ in places:
        if place not in laid:
            inside = [pin for _, own, pin in places if pin and own == region]
            outside = [pin for _, own, pin in places if pin and own != region]
            # A region's edge is on the side that faces the rest of the map.
            x, y = _middle([_middle(inside)] * 2 + [_middle(outside or inside)]) if inside else _FOOT
            laid[place] = min(_SPOTS, key=lambda at: (_overlap(at, laid), (at[0] - x) ** 2 + (at[1] - y) ** 2))
    return laid


def _middle(several: list[Pin]) -> Pin:
    return round(fmean(x for x, _ in several)), round(fmean(y for _, y in several))


def _overlap(spot: Pin, laid: dict[str, Pin]) -> int:
    (x, y), (width, height) = spot, CLEARANCE
    return sum(max(0, width - abs(x - left)) * max(0, height - abs(y - top)) for left, top in laid.values())
