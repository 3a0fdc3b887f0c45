"""What the board shows, set against what the table holds. It is looked at again after every input."""

from itertools import product

from companion.games.teeny.flow import activation, bases, deployment, screens, stories
from companion.games.teeny.flow.scene import Scene
from companion.games.teeny.flow.state import Shift
from companion.games.values import SIDES, other
from companion.signals import Blind, View
from companion.squares import distance, letters

MAX_MOVES_IN_A_VIEW = 3
GRACE_SECONDS = 4.0
"""How long a mini may be off the board, or on its side, before it is mentioned."""


def see(scene: Scene, view: View | Blind) -> Scene:
    if isinstance(view, Blind):
        return scene.note(camera="blind").hold(question=None)
    if view.rows is None or view.hand:
        return scene.note(camera="hidden")
    seen = letters(view.rows)
    if seen != scene.sight.letters:
        scene = scene.hold(complaint="")
    scene = scene.note(camera="clear", letters=seen, unsure=view.unsure).hold(trusting=False)
    return scene if scene.sight.ever_clear else deployment.first_sight(scene)


def look(scene: Scene) -> Scene:
    if scene.sight.camera != "clear":
        return scene
    scene = bases.forget_strays_that_left(scene)
    for side in SIDES:
        scene = bases.return_lifted(scene, side)
    if scene.state.waiting == "target":
        scene = _hit_confirmed_by_lifting(scene)
    scene = _follow_the_living(scene)
    if _unexplained(scene) and not scene.state.winner:
        return _ask_about_shifts(scene)
    for side in SIDES:
        scene = bases.let_go(scene, side)
    scene = scene.hold(adrift=False)
    return _mind_the_time(deployment.look(scene) if scene.state.waiting == "place" else _ask_about_doubts(scene))


def play_on(scene: Scene) -> Scene:
    """The players go on past the question. It is not asked again, and the record stays as it was."""
    while question := scene.flow_state.question:
        shift = question.answers[0]
        if shift not in _unexplained(scene):
            return scene.note(ignored=(*scene.sight.ignored, *question.answers)).hold(question=None)
        scene = bases.put(scene, shift).hold(question=None)
        if _unexplained(scene):
            scene = _ask_about_shifts(scene)
    return scene


def _follow_the_living(scene: Scene) -> Scene:
    """Takes the shifts in the view as moves, if there is exactly one legal story for them."""
    if scene.flow_state.adrift:
        return scene
    scene = _put_back(scene)
    found = [bases.changes(scene, side) for side in SIDES]
    if sum(max(len(side.left), len(side.arrived)) for side in found) > 2 * MAX_MOVES_IN_A_VIEW:
        return scene
    pairings = [a + b for a, b in product(*(side.pairings() for side in found))]
    told = stories.stories(scene, (each for each in pairings if 0 < len(each) <= MAX_MOVES_IN_A_VIEW))
    return told[0] if len(told) == 1 else scene


def _put_back(scene: Scene) -> Scene:
    """A mini that has left its provisional square, while its old one has filled, has gone back."""
    if not (move := scene.flow_state.move):
        return scene
    mini = scene.state.minis[move.mini]
    found = bases.changes(scene, mini.side)
    if mini in found.adrift and mini.at in found.arrived:
        return stories.moved(scene, Shift(mini.id, mini.square)) or scene
    return scene


def _unexplained(scene: Scene) -> list[Shift]:
    """Each mini that might be the base on each square that has surely filled, the shortest way first."""
    found = [bases.changes(scene, side) for side in SIDES]
    shifts = [
        Shift(mini.id, square)
        for side in found
        for square in side.arrived
        # In deployment a new base is a new mini, however long one that was placed has been in somebody's hand.
        for mini in (side.left if scene.state.waiting == "place" else side.adrift)
    ]
    return sorted(shifts, key=lambda shift: distance(scene.state.minis[shift.mini].square, shift.to))


def _ask_about_shifts(scene: Scene) -> Scene:
    """Asks about one square at a time: first one that no legal move reaches, since it may only need putting back."""
    shifts = _unexplained(scene)
    objections = {shift: "" if scene.flow_state.adrift else stories.why_illegal(scene, shift) for shift in shifts}
    reached = {shift.to for shift in shifts if not objections[shift]}
    square = next((shift.to for shift in shifts if shift.to not in reached), shifts[0].to)
    answers = sorted((shift for shift in shifts if shift.to == square), key=lambda shift: bool(objections[shift]))
    return scene.ask(tuple(answers), objections[answers[0]])


def _ask_about_doubts(scene: Scene) -> Scene:
    """A legal move that the camera cannot vouch for: it is unsure, or the square had such a base on it before."""
    doubts = [
        shift
        for side in SIDES
        for mini in bases.changes(scene, side).adrift
        for square in scene.sight.letters
        if bases.shows(scene, square, side) and not bases.taken_by_the_living(scene, square, side)
        if stories.moved(scene, shift := Shift(mini.id, square))
    ]
    ignored = tuple(shift for shift in scene.sight.ignored if shift in doubts)
    scene = scene.note(ignored=ignored)
    answers = tuple(shift for shift in doubts if shift not in ignored)
    return scene.ask(answers) if answers else scene.hold(question=None)


def _hit_confirmed_by_lifting(scene: Scene) -> Scene:
    """The die has decided that somebody is hit. Lifting an enemy that has no save only says who."""
    state, targets = scene.state, activation.hit_targets(scene)
    found = bases.changes(scene, other(state.actor.side))
    just_lifted = [mini for mini, when in scene.sight.lifted.items() if scene.seconds - when < GRACE_SECONDS]
    gone = found.left + [mini for mini in found.lifted if mini.id in just_lifted]
    if len(gone) <= len(found.arrived):
        return scene
    victims = [mini for mini in gone if mini in targets and activation.has_no_save(state, mini)]
    if len(victims) > 1 and found.arrived:  # one of them has only moved
        victims = [mini for mini in victims if mini == activation.chosen_target(scene, targets)]
    return activation.name_target(scene, victims[0]) if len(victims) == 1 else scene


def _mind_the_time(scene: Scene) -> Scene:
    if not screens.mishaps(scene):
        return scene.note(amiss_since=None, overdue=False)
    since = scene.seconds if scene.sight.amiss_since is None else scene.sight.amiss_since
    return scene.note(amiss_since=since, overdue=scene.seconds - since >= GRACE_SECONDS)
