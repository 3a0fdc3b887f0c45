"""The narrative game's `Flow`: a digit answers the die, OK is `done`, SPECIAL spends a token, and NEXT offers the rest.

Where areas are painted on the board, the camera proposes moves too.
"""

from collections.abc import Sequence

import msgspec

from companion.engine.match import Moment
from companion.engine.screen import Cue
from companion.engine.signals import Blind, Press, View
from companion.engine.values import Command, Refusal
from companion.flow.flow import Flow, FlowSignal, Input, ReadDie, Step, roll_of
from companion.games.narrative.flow import bases, proposals, screens
from companion.games.narrative.flow.bases import FlowState
from companion.games.narrative.flow.shortcuts import BattlePrompt, look_ahead
from companion.games.narrative.rules import GAME
from companion.games.narrative.rules.commands import Boon, Done, Flaw
from companion.games.narrative.rules.state import State


def on_signal(flow_state: FlowState, now: Moment, signal: FlowSignal) -> Step[FlowState]:
    state: State = now.state
    match signal:
        case Press() | ReadDie():
            return _on_press(flow_state, state, signal)
        case Blind():
            return Step(flow_state.but(hidden=False))
        case View() if bases.painted_areas(state):
            return _on_view(flow_state, state, signal)
        case View():  # where the bases stand is worth knowing already, in case areas are painted later
            return Step(bases.follow_bases(flow_state, state, signal) if signal.is_settled else flow_state)
    return Step(proposals.drop_resolved(flow_state, state))


def _on_press(flow_state: FlowState, state: State, press: Input) -> Step[FlowState]:
    offered = proposals.flow_prompt(flow_state, state)
    if press.digit:
        return _play(flow_state, state, [*_declaration(flow_state, offered), roll_of(press)])
    if press.button == "NEXT":
        return _select_next(flow_state, state, offered)
    if press.button == "SPECIAL":
        if flow_state.selected is not None and offered.suggested and offered.die:  # the Boon is for the roll that shows
            return _play(flow_state, state, [*_declaration(flow_state, offered), Boon()])
        choice = proposals.special_choice(offered)
        return _play(flow_state, state, choice.commands if choice else [Boon() if state.trial else Flaw()])
    choice = proposals.selected_choice(flow_state, offered)
    return _play(flow_state, state, choice.commands if choice else [*offered.pending, *look_ahead(state).dones, Done()])


def _declaration(flow_state: FlowState, offered: BattlePrompt) -> Sequence[Command]:
    """Returns what leads up to a digit's roll: the selected choice, the die on show, or a roll against a hazard."""
    choice = proposals.selected_choice(flow_state, offered)
    if choice and choice.kind in proposals.LEAD_TO_A_DIE:
        return choice.commands
    if offered.die:
        return offered.die.faces[0].commands[:-1]
    return next((choice.commands for choice in offered.choices if choice.kind == "resist"), ())


def _select_next(flow_state: FlowState, state: State, offered: BattlePrompt) -> Step[FlowState]:
    """Gives the base that last moved to the next unit that it could be, or else selects the next choice."""
    found = proposals.propose_moves(flow_state, state)
    if found.latest and found.others:
        known = flow_state.known | {found.latest: found.others[0].unit}
        return Step(flow_state.but(known=known, note=""), cue="taken", undoable=True)
    if not (choices := proposals.next_cycle(offered)):
        return Step(flow_state.but(note="Nothing to choose."), cue="refused")
    following = 0 if flow_state.selected is None else flow_state.selected + 1
    selected = following if following < len(choices) else None
    return Step(flow_state.but(selected=selected, note=""), cue="taken", undoable=True)


def _play(flow_state: FlowState, state: State, commands: Sequence[Command]) -> Step[FlowState]:
    after = GAME.after(state, commands)
    if isinstance(after, Refusal):
        return Step(flow_state.but(note=after.why), cue="refused")
    handed_over = look_ahead(after).state.side != look_ahead(state).state.side
    cue: Cue = "won" if after.winner else "turn" if handed_over else "taken"
    return Step(flow_state.afresh(), commands, cue)


def _on_view(flow_state: FlowState, state: State, view: View) -> Step[FlowState]:
    now = proposals.drop_resolved(bases.follow_bases(flow_state, state, view), state)
    was, found = proposals.propose_moves(flow_state, state), proposals.propose_moves(now, state)
    if found.strays.keys() - was.strays.keys() or (now.note and now.note != flow_state.note):
        return Step(now, cue="refused")
    if found.commands == was.commands:
        return Step(now)
    proposed = bool(set(found.commands) - set(was.commands))
    return Step(now.but(selected=None), cue="taken" if proposed else None, undoable=proposed)


def must_wait(flow_state: FlowState, now: Moment, press: Input) -> bool:
    """Whether a press must wait for a clear view, as OK must while an arm may be hiding the last move."""
    state: State = now.state
    return press.button == "OK" and flow_state.hidden and state.phase == "movement" and bool(bases.painted_areas(state))


def rewind(earlier: FlowState, latest: FlowState, now: Moment) -> FlowState:
    """Restores the selection after UNDO. The bases stay where they are, so an undone move is not read again."""
    return earlier.but(hidden=latest.hidden, seen=latest.seen, note="", lifted=())


FLOW: Flow[FlowState] = Flow(
    begin=lambda now: FlowState(),
    decode=msgspec.json.Decoder(FlowState).decode,
    on_signal=on_signal,
    screen=screens.screen,
    prompt=lambda flow_state, now: proposals.flow_prompt(flow_state, now.state),
    before_command=lambda flow_state, now, command: proposals.moves_before(flow_state, now.state, command),
    after_command=lambda flow_state, before, now: flow_state.afresh(),
    rewind=rewind,
    must_wait=must_wait,
)
