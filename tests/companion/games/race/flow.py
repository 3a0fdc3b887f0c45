from companion.engine.screen import Screen
from companion.engine.signals import Press
from companion.engine.values import Roll
from companion.flow.flow import Flow, Step
from tests.companion.games.race.rules import prompt


def on_signal(flow_state, now, signal):
    is_die = isinstance(signal, Press) and signal.digit and not now.state.winner
    return Step(flow_state, [Roll(signal.digit)], "taken") if is_die else Step(flow_state)


FLOW = Flow(
    begin=lambda now: None,
    decode=lambda text: None,
    on_signal=on_signal,
    screen=lambda flow_state, now: Screen(prompt(now.state).headline, ("{A} to {B}".format_map(now.state.pips),)),
    prompt=lambda flow_state, now: prompt(now.state),
)
