"""Teeny at the table: moves from the camera, dice from the buttons. docs/play.md tells it as the players meet it."""

from msgspec import structs

from companion.flow.flow import Flow, Position, Step
from companion.flow.teeny import activation, looking, phone, pressing, screens, solo
from companion.flow.teeny.held import Held, Sight
from companion.flow.teeny.scene import Scene
from companion.games.teeny.state import State
from companion.games.words import Command, Side
from companion.signals import Press, Signal, Tick


def begin(state: State) -> Held:
    return Held(Sight(bases={mini.id: mini.at for mini in state.minis.values() if mini.at}))


def hear(held: Held, state: State, signal: Signal) -> Step[Held]:
    before = scene = Scene(held, state, signal.seconds)
    if held.pass_asked is not None and signal.seconds - held.pass_asked >= pressing.PASS_SECONDS:
        scene = scene.hold(pass_asked=None)
    if isinstance(signal, Press):
        scene = pressing.press(scene, signal)
    elif isinstance(signal, Tick):
        scene = looking.look(scene)
    else:
        scene = looking.see(scene, signal)
    if scene.state.winner and not state.winner:
        scene = scene.sound("won")
    elif scene.cue == "taken" and scene.commands and _up(scene) != _up(before):
        scene = scene.sound("turn")
    return Step(scene.held, scene.commands, scene.cue, scene.undoable)


def rewind(earlier: Held, now: Held, state: State) -> Held:
    """The bases stay where they really are, so an undone move is not read again, and the screen can say what to do."""
    return structs.replace(
        earlier, sight=now.sight, question=now.question, plans=now.plans,
        pass_asked=None, warned=None, range_asked=False, complaint="",
    )  # fmt: skip


def owed(held: Held, state: State) -> tuple[Command, ...]:
    return activation.shown(Scene(held, state)).commands if held.owes_end else ()


def to_ponder(held: Held, state: State) -> Position[State] | None:
    """The opponent decides its own Dashes after a strike, and then thinks ahead to the activation that is shown."""
    scene = Scene(held, state)
    for each in (state, activation.shown(scene).state):
        if (solo.is_its_go(each) or solo.may_place_first(each)) and solo.key(each) not in held.plans:
            return Position(solo.key(each), each)
    return None


def _up(scene: Scene) -> Side | None:
    return activation.shown(scene).state.side


FLOW: Flow[State, Held] = Flow(
    held_type=Held,
    begin=begin,
    hear=hear,
    follow=phone.follow,
    rewind=rewind,
    screen=lambda held, state: screens.screen(Scene(held, state)),
    prompt=lambda held, state: phone.prompt(Scene(held, state)),
    must_wait=lambda held, state, press: pressing.must_wait(Scene(held, state), press),
    preface=phone.preface,
    overhear=phone.overhear,
    owed=owed,
    to_ponder=to_ponder,
    heed=solo.heed,
)
