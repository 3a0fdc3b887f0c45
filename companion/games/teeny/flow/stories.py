"""Bases that have shifted, told as moves within the rules; and what it takes to allow one that cannot be."""

from collections.abc import Iterable
from itertools import permutations

from companion.games.teeny.flow import activation, bases, solo
from companion.games.teeny.flow.scene import Scene
from companion.games.teeny.flow.state import Shift
from companion.games.teeny.rules import activations
from companion.games.teeny.rules.commands import Correct, Dash, Move, Stand, TeenyCommand
from companion.games.teeny.rules.decide import is_legal


def stories(scene: Scene, pairings: Iterable[tuple[Shift, ...]]) -> list[Scene]:
    """Every different thing that may legally have happened, taking each pairing's shifts in any order."""
    found = {}
    for pairing in pairings:
        for order in permutations(pairing):
            if story := _told(scene, order):
                found[story.commands, story.flow_state.move] = story
    return list(found.values())


def moved(scene: Scene, shift: Shift) -> Scene | None:
    """The scene with that as the provisional move, or None if it is against the rules."""
    if not (turn := _with_the_go(scene, shift.mini)):
        return None
    flow_state, mini = turn.flow_state, turn.state.minis[shift.mini]
    if shift.to == mini.at:
        return bases.put(turn, shift).hold(move=None).sound("taken")
    plan = solo.plan(flow_state, turn.state)
    if (plan and shift != Shift(plan.mini, plan.to or "")) or activations.approach(turn.state, mini, shift.to) is None:
        return None
    special = flow_state.special if mini == activation.selected(turn) else None
    turn = bases.put(turn, shift).hold(move=shift, selected=mini.id, special=special, pass_asked=None)
    if special and not activation.chosen_aim(turn):
        turn = turn.hold(special=None)
    return (
        turn.sound("taken") if flow_state.move else turn.choose()
    )  # one UNDO takes back a move, however often rethought


def why_illegal(scene: Scene, shift: Shift) -> str:
    """Why that is no legal move, in a few words; empty if it is one."""
    if moved(scene, shift):
        return ""
    if scene.state.waiting == "place":
        return "already placed"
    if scene.state.waiting != "activation":
        return "roll first"
    if not (turn := _with_the_go(scene, shift.mini)):
        return "not its go"
    if solo.plan(turn.flow_state, turn.state):
        return "not the plan"
    return (
        "too far"
        if shift.to in activations.shortest_paths(turn.state, turn.state.minis[shift.mini])
        else "no way there"
    )


def allowed(scene: Scene, shift: Shift) -> Scene:
    """Both players say that the mini is there. If it is its go, that is its move."""
    if not scene.flow_state.adrift and (legal := moved(scene, shift)):
        return legal
    turn = None if scene.flow_state.adrift else _with_the_go(scene, shift.mini)
    if turn and not turn.state.on(shift.to):
        mini = turn.state.minis[shift.mini]
        step = (Dash if activation.has_struck(turn.state) else Move)(mini.id, shift.to)
        getting_up = [Stand(mini.id)] if is_legal(turn.state, Stand(mini.id)) else []
        return bases.put(turn.do(*getting_up, Correct(allow=step)), shift)
    return bases.put(_corrected(scene, shift), shift)


def still_legal(scene: Scene, move: Shift | None) -> Shift | None:
    """A provisional move, if something else that has changed still lets it stand."""
    mini = next((mini for mini in scene.state.may_act() if move and mini.id == move.mini), None)
    if move and mini and mini.at != move.to and activations.approach(scene.state, mini, move.to) is not None:
        return move
    return None


def _told(scene: Scene, shifts: Iterable[Shift]) -> Scene | None:
    for shift in shifts:
        if not (onward := moved(scene, shift)):
            return None
        scene = onward
    return scene


def _with_the_go(scene: Scene, mini: str) -> Scene | None:
    """The scene in which that mini may act: this one, or the one after the activation in hand."""
    move = scene.flow_state.move
    if (move.mini == mini) if move else any(each.id == mini for each in scene.state.may_act()):
        return scene
    following = activation.ended_unasked(scene)
    return following if following and any(each.id == mini for each in following.state.may_act()) else None


def _corrected(scene: Scene, shift: Shift) -> Scene:
    move, occupant = scene.flow_state.move, scene.state.on(shift.to)
    if occupant and occupant.id == shift.mini:
        return scene.choose(move=None)
    commands: list[TeenyCommand] = [Correct(mini=shift.mini, at=shift.to)]
    if occupant and move and move.mini == occupant.id:  # the square is free once that move is made
        commands[:0] = activations.approach(scene.state, occupant, move.to) or []
    elif occupant:
        commands = [Correct(mini=shift.mini, swap=occupant.id)]
    corrected = scene.do(*commands)
    return corrected.hold(move=still_legal(corrected, move if move and move.mini != shift.mini else None))
