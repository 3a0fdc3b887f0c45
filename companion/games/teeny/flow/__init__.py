"""Teeny at the table: moves from the camera, dice from the buttons. docs/play.md tells it as the players meet it."""

from msgspec import structs

from companion.flow.flow import Flow, Position, Step
from companion.games.teeny.flow import activation, looking, phone, pressing, screens, solo
from companion.games.teeny.flow.scene import Scene
from companion.games.teeny.flow.state import BoardState, FlowState
from companion.games.teeny.rules.state import State
from companion.games.values import Command, Side
from companion.signals import Press, Signal, Tick


def begin(state: State) -> FlowState:
    return FlowState(BoardState(bases={mini.id: mini.at for mini in state.minis.values() if mini.at}))


def on_signal(flow_state: FlowState, state: State, signal: Signal) -> Step[FlowState]:
    before = scene = Scene(flow_state, state, signal.seconds)
    if flow_state.pass_asked is not None and signal.seconds - flow_state.pass_asked >= pressing.PASS_SECONDS:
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
    return Step(scene.flow_state, scene.commands, scene.cue, scene.undoable)


def rewind(earlier: FlowState, now: FlowState, state: State) -> FlowState:
    """The bases stay where they really are, so an undone move is not read again, and the screen can say what to do."""
    return structs.replace(
        earlier, sight=now.sight, question=now.question, plans=now.plans,
        pass_asked=None, warned=None, range_asked=False, complaint="",
    )  # fmt: skip


def pending_commands(flow_state: FlowState, state: State) -> tuple[Command, ...]:
    return activation.shown(Scene(flow_state, state)).commands if flow_state.owes_end else ()


def ai_position(flow_state: FlowState, state: State) -> Position[State] | None:
    """The opponent decides its own Dashes after a strike, and then thinks ahead to the activation that is shown."""
    scene = Scene(flow_state, state)
    for each in (state, activation.shown(scene).state):
        if (solo.is_its_go(each) or solo.may_place_first(each)) and solo.key(each) not in flow_state.plans:
            return Position(solo.key(each), each)
    return None


def _up(scene: Scene) -> Side | None:
    return activation.shown(scene).state.side


FLOW: Flow[State, FlowState] = Flow(
    state_type=FlowState,
    begin=begin,
    on_signal=on_signal,
    follow=phone.follow,
    rewind=rewind,
    screen=lambda flow_state, state: screens.screen(Scene(flow_state, state)),
    prompt=lambda flow_state, state: phone.prompt(Scene(flow_state, state)),
    must_wait=lambda flow_state, state, press: pressing.must_wait(Scene(flow_state, state), press),
    preface=phone.preface,
    after_last_command=phone.after_last_command,
    pending_commands=pending_commands,
    ai_position=ai_position,
    on_ai_move=solo.on_ai_move,
)
