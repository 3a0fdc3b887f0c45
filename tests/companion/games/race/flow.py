from msgspec import Struct

from companion.flow.flow import Flow, Step
from companion.games.values import Roll
from companion.screen import Screen
from companion.signals import Press
from tests.companion.games.race.rules import prompt


class FlowState(Struct, frozen=True):
    pass


def on_signal(flow_state, state, signal):
    is_die = isinstance(signal, Press) and signal.digit and not state.winner
    return Step(flow_state, [Roll(signal.digit)], "taken") if is_die else Step(flow_state)


FLOW = Flow(
    state_type=FlowState,
    begin=lambda state: FlowState(),
    on_signal=on_signal,
    follow=lambda flow_state, before, after: flow_state,
    rewind=lambda earlier, latest, state: earlier,
    screen=lambda flow_state, state: Screen(prompt(state).headline, ("{A} to {B}".format_map(state.pips),)),
    prompt=lambda flow_state, state: prompt(state),
)
