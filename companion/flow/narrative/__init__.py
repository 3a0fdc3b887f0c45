"""The narrative skirmish at the table: the buttons, the OLED and, where areas are painted, the camera."""

from companion.flow.flow import Flow, Step
from companion.flow.narrative import bases, buttons, offers, proposals, screens
from companion.flow.narrative.held import Held
from companion.games.narrative.state import State
from companion.signals import Blind, Press, Signal, View


def hear(held: Held, state: State, signal: Signal) -> Step[Held]:
    match signal:
        case Press():
            return buttons.pressed(held, state, signal)
        case Blind():
            return Step(held.but(hidden=False))
        case View() if bases.painted(state):
            return _viewed(held, state, signal)
        case View():  # where the bases stand is worth knowing already, in case areas are painted later
            return Step(bases.looked(held, state, signal) if signal.is_settled else held)
    return Step(proposals.settled(held, state))


def _viewed(held: Held, state: State, view: View) -> Step[Held]:
    now = proposals.settled(bases.looked(held, state, view), state)
    was, found = proposals.proposals(held, state), proposals.proposals(now, state)
    if found.strays.keys() - was.strays.keys() or (now.note and now.note != held.note):
        return Step(now, cue="refused")
    if found.commands == was.commands:
        return Step(now)
    proposed = bool(set(found.commands) - set(was.commands))
    return Step(now.but(selected=None), cue="taken" if proposed else None, undoable=proposed)


def must_wait(held: Held, state: State, press: Press) -> bool:
    """OK would end the moves while an arm may be hiding the last of them."""
    return press.button == "OK" and held.hidden and state.phase == "movement" and bool(bases.painted(state))


def rewind(earlier: Held, now: Held, state: State) -> Held:
    """The bases stand where they now do, so a move that has been undone is not read again."""
    return earlier.but(hidden=now.hidden, seen=now.seen, note="", lifted=())


FLOW: Flow[State, Held] = Flow(
    held_type=Held,
    begin=lambda state: Held(),
    hear=hear,
    follow=lambda held, before, after: held.afresh(),
    rewind=rewind,
    screen=screens.screen,
    prompt=offers.prompt,
    must_wait=must_wait,
    preface=offers.preface,
)
