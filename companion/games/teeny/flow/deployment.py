"""Deployment: each base that lands is its side's next mini."""

from itertools import zip_longest

from companion.games.teeny.flow import activation, bases, solo
from companion.games.teeny.flow.scene import Scene
from companion.games.teeny.flow.state import Shift
from companion.games.teeny.rules.commands import Place
from companion.games.teeny.rules.setup import ATTACKS, SPEEDS
from companion.games.teeny.rules.state import Mini
from companion.games.values import SIDES, Side, other
from companion.signals import Press
from companion.squares import FILES

QUICKEST_PLACING_SECONDS = 1.0

_UNSEEN_RANKS = {"A": "321456", "B": "456321"}


def next_mini(scene: Scene, side: Side) -> Mini:
    """The next in warband order, unless NEXT has picked another."""
    plan, unplaced = solo.plan(scene.flow_state, scene.state), scene.state.unplaced(side)
    wanted = plan.mini if plan else scene.flow_state.selected
    return next((mini for mini in unplaced if mini.id == wanted), unplaced[0])


def side_to_place(scene: Scene) -> Side:
    """Before anyone has placed, it is the side that NEXT has picked, or else the first that a player holds."""
    state, selected = scene.state, scene.flow_state.selected
    if state.side:
        return state.side
    if selected:
        return state.minis[selected].side
    return other(state.setup.solo.side) if state.setup.solo else "A"


def first_sight(scene: Scene) -> Scene:
    """Bases that nobody has had time to place are left from the last match, unless the players say otherwise."""
    sight = scene.sight
    squares = tuple(square for square in sight.letters if square not in sight.unsure and not scene.state.on(square))
    too_soon = scene.seconds < QUICKEST_PLACING_SECONDS * len(squares)
    return scene.note(ever_clear=True, left_over=squares if too_soon and scene.state.waiting == "place" else ())


def look(scene: Scene) -> Scene:
    """Places every base that has landed, as far as it is clear which mini each is."""
    while scene.state.waiting == "place" and (squares := _next_squares(scene)):
        answers = tuple(Shift(next_mini(scene, _side_on(scene, square)).id, square) for square in squares)
        objection = _objection(scene, answers[0])
        if objection or len(answers) > 1 or _in_doubt(scene, answers[0]):
            if not scene.flow_state.move:
                return scene.ask(answers, objection)
            break
        if scene.flow_state.move == answers[0]:
            break
        scene = place(scene, answers[0])
    if scene.flow_state.move and scene.flow_state.move.to not in scene.sight.letters:
        scene = scene.hold(move=None, attack=None)
    return scene.hold(question=None)


def place(scene: Scene, shift: Shift) -> Scene:
    """Places the mini, or holds it until its stats have been typed."""
    plan = solo.plan(scene.flow_state, scene.state)
    if plan and shift == Shift(plan.mini, plan.to or ""):
        return bases.put(scene.do(*plan.commands), shift)
    if not scene.state.minis[shift.mini].attack:
        return scene.hold(move=shift, attack=None).sound("taken")
    return _placed(scene, Place(shift.mini, shift.to))


def press(scene: Scene, press: Press) -> Scene:
    side = side_to_place(scene)
    if press.button == "NEXT":
        return _pick_another(scene)
    if press.digit:
        return _type_stat(scene, press.digit)
    if press.button != "OK":
        return scene.refuse("No specials yet")
    if scene.sight.left_over and scene.sight.camera != "blind":
        return scene.note(left_over=()).sound("taken")
    if (plan := solo.plan(scene.flow_state, scene.state)) and plan.to:
        return scene.do(*plan.commands)
    if solo.places_first(scene.flow_state, scene.state):
        return scene.refuse("")
    if scene.sight.camera == "blind" and not scene.flow_state.move:
        return place(_on_trust(scene), _unseen(scene, side))
    return scene.refuse("Type its stats" if scene.flow_state.move else "Place a mini")


def _placed(scene: Scene, command: Place) -> Scene:
    return bases.put(scene.do(activation.agreed(scene.state, command)), Shift(command.mini, command.to))


def _side_on(scene: Scene, square: str) -> Side:
    return "A" if bases.shows(scene, square, "A") else "B"


def _next_squares(scene: Scene) -> list[str]:
    """The bases that could be the next placement: those that landed first, of the side whose turn it is."""
    state, sight = scene.state, scene.sight
    guessed = {square: scene.seconds for side in SIDES for square in bases.changes(scene, side).perhaps_arrived}
    landed = {
        square: when
        for square, when in (guessed | sight.strays).items()
        if square not in sight.left_over and not state.on(square) and state.unplaced(_side_on(scene, square))
    }
    by_side = {side: [square for square in landed if _side_on(scene, square) == side] for side in SIDES}
    squares = by_side[state.side] or list(landed) if state.side else list(landed)
    squares = [square for square in squares if _is_plain(scene, square)] or squares
    first = min((landed[square] for square in squares), default=0)
    earliest = [square for square in squares if landed[square] == first]
    if len({_side_on(scene, square) for square in earliest}) > 1 and len(by_side["A"]) != len(by_side["B"]):
        ahead = max(by_side.values(), key=len)  # the sides alternate, so the one with more down began
        return [square for square in earliest if square in ahead]
    return earliest


def _is_plain(scene: Scene, square: str) -> bool:
    """Minis are placed standing, so a base that seems to lie is as doubtful as one that the camera is unsure of."""
    return scene.sight.letters[square].isupper() and square not in scene.sight.unsure


def _in_doubt(scene: Scene, shift: Shift) -> bool:
    """A doubtful base is borne out once the other side has plainly placed after it."""
    rival = other(scene.state.minis[shift.mini].side)
    waiting = (square for square in scene.sight.strays if square not in scene.sight.left_over)
    followed = any(_side_on(scene, square) == rival and _is_plain(scene, square) for square in waiting)
    return not (_is_plain(scene, shift.to) or (scene.state.side and followed))


def _objection(scene: Scene, shift: Shift) -> str:
    if scene.state.side not in (None, scene.state.minis[shift.mini].side):
        return "not its go"
    plan = solo.plan(scene.flow_state, scene.state)
    return "not the plan" if plan and plan.to != shift.to else ""


def _pick_another(scene: Scene) -> Scene:
    """Before anyone has placed, NEXT goes through both warbands by turns, so one press gives the other side the go."""
    state = scene.state
    first = side_to_place(scene.hold(selected=None))
    warbands = [state.unplaced(side) for side in ([first] if state.side else [first, other(first)])]
    minis = [mini.id for rank in zip_longest(*warbands) for mini in rank if mini]
    current = scene.flow_state.selected if scene.flow_state.selected in minis else minis[0]
    return scene.choose(selected=minis[(minis.index(current) + 1) % len(minis)])


def _type_stat(scene: Scene, digit: int) -> Scene:
    """Attack, then Speed."""
    side = side_to_place(scene)
    if not scene.flow_state.move and scene.sight.camera == "blind" and not next_mini(scene, side).attack:
        scene = _on_trust(scene).hold(move=_unseen(scene, side))
    if not (shift := scene.flow_state.move):
        return scene.refuse("Place a mini first")
    if scene.flow_state.attack is None:
        return scene.choose(attack=digit) if digit in ATTACKS else scene.refuse("Attack is 1 to 5")
    if digit not in SPEEDS:
        return scene.refuse("Speed is 2 to 6")
    return _placed(scene, Place(shift.mini, shift.to, scene.flow_state.attack, digit))


def _on_trust(scene: Scene) -> Scene:
    return scene.hold(trusting=True, adrift=True)


def _unseen(scene: Scene, side: Side) -> Shift:
    """With no camera the record still needs a square for each mini, so the sides are drawn up in two lines."""
    free = (file + rank for rank in _UNSEEN_RANKS[side] for file in FILES if not scene.state.on(file + rank))
    return Shift(next_mini(scene, side).id, next(free))
