"""Teeny at the table: the players just play, and the tracker follows.

docs/play.md tells it as the players meet it. To read the code, start with
`following`, which runs the tracker on each input, and `model`, which lists all that may have happened.
"""

from collections.abc import Sequence

import msgspec

from companion.engine.match import Moment
from companion.engine.prompt import Choice
from companion.engine.signals import AiMove, Blind, Tick, View
from companion.flow.flow import AiTask, Flow, FlowSignal, Step
from companion.games.teeny.flow import activation, camera, catching_up, following, phone, screens, throws, undo
from companion.games.teeny.flow.state import FlowState, PlayStyle, StoredStory, decode
from companion.games.teeny.flow.story import load_recorded
from companion.games.teeny.rules.commands import TeenyCommand

MAX_PLANS = 4
"""Enough for a striker's Dashes and the activation after them, and for a die to be undone."""


def begin(now: Moment) -> FlowState:
    return FlowState((StoredStory(),), style=PlayStyle(scripted=True))


def on_signal(flow_state: FlowState, now: Moment, signal: FlowSignal) -> Step[FlowState]:
    """Notes a view, which is judged with the inputs that were held for it, or else at the Tick that follows."""
    if isinstance(signal, View | Blind):
        return Step(flow_state.but(camera=camera.see(flow_state.camera, signal, now)))
    if not isinstance(signal, Tick):
        return Step(flow_state)
    if camera.has_news(flow_state.camera):
        return following.track(flow_state, now, signal.seconds)
    return following.on_tick(flow_state, now, signal.seconds)


def catch_up(flow_state: FlowState, now: Moment) -> Sequence[Choice]:
    return list(catching_up.offer_catch_up(load_recorded(flow_state, now), camera.observe(flow_state.camera)))


def ai_position(flow_state: FlowState, now: Moment) -> AiTask | None:
    """The opponent decides its own Dashes after a strike, and then thinks ahead to the activation that is shown."""
    if not now.state.setup.solo:
        return None
    for state in (now.state, activation.shown(load_recorded(flow_state, now)).state):
        is_asked = activation.is_opponents_go(state) or activation.may_place_first(state)
        if is_asked and activation.plan_key(state) not in flow_state.plans:
            return AiTask(activation.plan_key(state), state)
    return None


def on_ai_move(flow_state: FlowState, advice: AiMove) -> FlowState:
    commands = msgspec.convert(advice.commands, tuple[TeenyCommand, ...])
    latest = [*flow_state.plans.items(), (advice.position, commands)][-MAX_PLANS:]
    return flow_state.but(plans=dict(latest))


FLOW: Flow[FlowState] = Flow(
    begin=begin,
    decode=decode,
    on_signal=on_signal,
    screen=lambda flow_state, now: screens.preview(flow_state, now, ())[0],
    prompt=phone.prompt,
    before_command=phone.before_command,
    after_command=phone.after_command,
    rewind=undo.rewind,
    must_wait=lambda flow_state, now, press: flow_state.camera.status == "hidden",
    on_inputs=following.on_inputs,
    preview=screens.preview,
    order_dice=throws.order_dice,
    pending_commands=following.pending_commands,
    glance=screens.glance,
    catch_up=catch_up,
    is_lost=catching_up.is_lost,
    ai_position=ai_position,
    on_ai_move=on_ai_move,
)
