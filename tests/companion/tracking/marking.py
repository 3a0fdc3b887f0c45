"""Plays a scripted match to a referee, and marks how well it follows."""

from collections import Counter
from difflib import SequenceMatcher
from itertools import groupby

from companion.engine.record import opening
from companion.engine.signals import Tick
from companion.flow.referee import Referee
from companion.games.teeny.rules import GAME


def follow(record, signals):
    """Yields each signal with the referee that it met, and then None with the last."""
    referee = Referee.of(opening(record))
    for signal in signals:
        yield signal, referee
        referee = referee.on_signal(Tick(signal.seconds)).referee.on_signal(signal).referee
    yield None, referee


def finish(referee):
    """The match as it is recorded once nothing more is coming."""
    match = referee.match
    for command in referee.pending_commands():
        match = match.play(command)
    return match


def mark(script, by_name=True):
    """Counts what was right. Unless `by_name`, any of a side's minis will do for any other."""

    def board(squares):
        return tuple(sorted((name if by_name else name[0], at) for name, at in squares.items() if at))

    marks, glances = Counter(matches=1, glances=len(script.glances)), list(script.glances)
    for signal, referee in follow(script.record, script.signals):
        while glances and (signal is None or glances[0].seconds < signal.seconds):
            true, shown = glances.pop(0), referee.glance()
            is_right = _whose_go(shown) in [_whose_go(state) for state in (true.state, true.earlier) if state]
            marks.update(goes=int(is_right), boards=int(board(shown.minis) == board(_squares(true.state))))
            marks.update(lost=int(referee.is_lost()), lost_rightly=int(referee.is_lost() and not is_right))
            sure = [name for name, at in shown.minis.items() if at and name not in referee.flow_state.nameless]
            marks.update(minis=sum(map(bool, shown.minis.values())), said=len(sure))
            marks.update(said_rightly=sum(true.state.minis[name].at == shown.minis[name] for name in sure))
    match = finish(referee)
    recorded = [key for key, _ in groupby(board(_squares(moment.state)) for moment in match.moments())]
    true = [key for key, _ in groupby(board(_squares(state)) for state in _states_between_goes(script))]
    found = SequenceMatcher(None, true, recorded, autojunk=False).get_matching_blocks()
    marks.update(positions=len(true), found=sum(block.size for block in found))
    marks.update(ends=int((match.state.winner, recorded[-1]) == (script.state.winner, true[-1])))
    return marks


def _states_between_goes(script):
    state = opening(script.record).state
    for command in script.commands:
        state = GAME.after(state, [command])
        if state.turn and (state.winner or not state.active):
            yield state


def _whose_go(state):
    return (state.waiting, state.step, state.side) if state.waiting == "activation" else state.waiting


def _squares(state):
    return {name: mini.at for name, mini in state.minis.items()}
