"""Which base is which. The camera sees only colours, so each mini is followed from one clear view to the next."""

from collections.abc import Iterator
from itertools import combinations, permutations
from typing import NamedTuple

from companion.games.teeny.flow.scene import Scene
from companion.games.teeny.flow.state import Shift
from companion.games.teeny.rules.state import Mini
from companion.games.values import Side


class Changes(NamedTuple):
    """How one side's bases in the view differ from where they were."""

    left: list[Mini]
    """The living whose squares are now surely without them."""
    perhaps_left: list[Mini]
    lifted: list[Mini]
    """The living that were off the board already."""
    cleared: list[Mini]
    """The slain whose squares are now without them."""
    arrived: list[str]
    perhaps_arrived: list[str]

    def pairings(self) -> Iterator[tuple[Shift, ...]]:
        """Each way of saying who went where. What is sure is used first; a guess only gives a move its other end."""
        movers, squares = self.left, self.arrived
        if len(movers) < len(squares):
            movers = movers + self.lifted + self.perhaps_left
        elif len(movers) > len(squares):
            squares = squares + self.perhaps_arrived
        count = min(len(movers), len(squares))
        for minis in permutations(movers, count):
            for ends in combinations(squares, count):
                yield tuple(Shift(mini.id, to) for mini, to in zip(minis, ends, strict=True))

    @property
    def adrift(self) -> list[Mini]:
        """The living that may be anywhere."""
        return self.left + self.lifted + self.perhaps_left


def changes(scene: Scene, side: Side) -> Changes:
    sight = scene.sight
    minis = [mini for mini in scene.state.minis.values() if mini.side == side]
    shown = [square for square, letter in sight.letters.items() if letter.upper() == side]
    known = {sight.bases.get(mini.id) for mini in minis} | sight.strays.keys()
    gone = [mini for mini in minis if mini.id in sight.bases and sight.bases[mini.id] not in shown]
    sure = [mini for mini in gone if sight.bases[mini.id] not in sight.unsure]
    new = [square for square in shown if square not in known]
    return Changes(
        left=[mini for mini in sure if mini.at],
        perhaps_left=[mini for mini in gone if mini.at and mini not in sure],
        lifted=[mini for mini in minis if mini.at and mini.id not in sight.bases],
        cleared=[mini for mini in sure if not mini.at],
        arrived=[square for square in new if square not in sight.unsure],
        perhaps_arrived=[square for square in new if square in sight.unsure],
    )


def put(scene: Scene, shift: Shift) -> Scene:
    """The mini's base is on that square, and so nothing else is."""
    sight = scene.sight
    return scene.note(
        bases={mini: square for mini, square in sight.bases.items() if square != shift.to} | {shift.mini: shift.to},
        lifted={mini: when for mini, when in sight.lifted.items() if mini != shift.mini},
        strays={square: when for square, when in sight.strays.items() if square != shift.to},
    )


def lift(scene: Scene, mini: Mini) -> Scene:
    sight = scene.sight
    return scene.note(
        bases={other: square for other, square in sight.bases.items() if other != mini.id},
        lifted=sight.lifted | {mini.id: scene.seconds},
    )


def return_lifted(scene: Scene, side: Side) -> Scene:
    """A base that turns up where a missing mini belongs is that mini, and is no move."""
    found = changes(scene, side)
    for mini in found.adrift:
        square = scene.square_of(mini)
        if square and shows(scene, square, side) and not taken_by_the_living(scene, square, side):
            scene = put(scene, Shift(mini.id, square))
    return scene


def let_go(scene: Scene, side: Side) -> Scene:
    """What no move accounts for: minis that are off the board, and bases that are nobody's."""
    found = changes(scene, side)
    for mini in found.left + found.cleared:
        scene = lift(scene, mini)
    bodies = [mini for mini in found.cleared if mini.slain]
    for mini, square in zip(bodies, found.arrived, strict=False):  # pushed aside rather than lifted
        scene = put(scene, Shift(mini.id, square))
    return scene.note(
        lifted={mini: when for mini, when in scene.sight.lifted.items() if scene.state.minis[mini].at},
        strays=scene.sight.strays | dict.fromkeys(found.arrived[len(bodies) :], scene.seconds),
    )


def forget_strays_that_left(scene: Scene) -> Scene:
    sight = scene.sight
    strays = {square: when for square, when in sight.strays.items() if square in sight.letters}
    return scene.note(strays=strays, left_over=tuple(square for square in sight.left_over if square in sight.letters))


def shows(scene: Scene, square: str, side: Side) -> bool:
    return scene.sight.letters.get(square, "").upper() == side


def taken_by_the_living(scene: Scene, square: str, side: Side) -> bool:
    return any(scene.sight.bases.get(mini.id) == square for mini in scene.state.on_board(side))
