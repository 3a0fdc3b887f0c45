"""Teeny at the table: the players just play, and the tracker follows. docs/play.md tells it as they meet it."""

from collections.abc import Sequence

import msgspec

from companion.engine.match import Moment
from companion.engine.prompt import Choice
from companion.engine.signals import AiMove
from companion.flow.flow import Flow, Position
from companion.games.teeny.flow import activation, following, phone, questions, screens, throws
from companion.games.teeny.flow.state import FlowState, Manner, StoredStory
from companion.games.teeny.flow.story import load_likeliest
from companion.games.teeny.flow.upgrade import decode
from companion.games.teeny.rules.commands import TeenyCommand

MAX_PLANS = 4
"""Enough for a striker's Dashes and the activation after them, and for a die to be undone."""


def begin(now: Moment) -> FlowState:
    return FlowState((StoredStory(),), manner=Manner(scripted=True))


def catch_up(flow_state: FlowState, now: Moment) -> Sequence[Choice]:
    return list(questions.offer_catch_up(load_likeliest(flow_state, now), following.observe(flow_state.camera)))


def ai_position(flow_state: FlowState, now: Moment) -> Position | None:
    """The opponent decides its own Dashes after a strike, and then thinks ahead to the activation that is shown."""
    if not now.state.setup.solo:
        return None
    for state in (now.state, activation.shown(load_likeliest(flow_state, now)).state):
        is_asked = activation.is_opponents_go(state) or activation.may_place_first(state)
        if is_asked and activation.plan_key(state) not in flow_state.plans:
            return Position(activation.plan_key(state), state)
    return None


def on_ai_move(flow_state: FlowState, advice: AiMove) -> FlowState:
    commands = msgspec.convert(advice.commands, tuple[TeenyCommand, ...])
    latest = [*flow_state.plans.items(), (advice.position, commands)][-MAX_PLANS:]
    return flow_state.but(plans=dict(latest))


FLOW: Flow[FlowState] = Flow(
    begin=begin,
    decode=decode,
    on_signal=following.on_signal,
    screen=screens.screen,
    prompt=phone.prompt,
    before_command=phone.before_command,
    after_command=phone.after_command,
    rewind=following.rewind,
    order_dice=throws.order_dice,
    pending_commands=following.pending_commands,
    catch_up=catch_up,
    ai_position=ai_position,
    on_ai_move=on_ai_move,
)
