"""What the latest die did, in the one word that fills the OLED."""

from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from companion.engine.match import Moment
from companion.engine.screen import Verdict
from companion.engine.values import Roll
from companion.games.teeny.flow.position import Position
from companion.games.teeny.flow.state import StoredStory
from companion.games.teeny.flow.story import Story, backwards
from companion.games.teeny.flow.words import name_figure
from companion.games.teeny.rules import dice
from companion.games.teeny.rules.commands import Attack, Correct, Target
from companion.games.teeny.rules.decide import is_legal
from companion.games.teeny.rules.prompt import outcome
from companion.games.teeny.rules.state import State


def find_verdict(story: Story, now: Moment, rivals: Sequence[StoredStory]) -> Verdict | None:
    """The verdict of the record's last die, or of a hit that allowed no save, if that has only just happened."""
    for moment in islice(backwards(now), 2):
        if not (moment.entry and moment.earlier):
            break
        command, state = moment.entry.command, moment.earlier.state
        if isinstance(command, Roll):  # an imported one may be a roll that today's rules refuse
            return judge(story, state, command.value, rivals) if is_legal(state, command) else None
        if isinstance(command, Correct) and isinstance(command.allow, Roll):
            word = "SAVED" if state.waiting == "save" else "HIT"
            return Verdict(word, "as played", command.allow.value, _identify_die(state))
        if isinstance(command, Target) and moment.state.minis[command.mini].slain:
            return Verdict("SLAIN", name_figure(story, state.minis[command.mini]), None, _identify_die(state))
    return None


def judge(story: Story, state: State, die: int, rivals: Sequence[StoredStory]) -> Verdict:
    """The verdict of the die that `state` awaits. The story is only asked for names."""
    verdict = Verdict(outcome(state, die).upper(), "", die, _identify_die(state))
    if verdict.word == "TIE":
        return replace(verdict, detail="Roll again")
    if state.waiting == "roll-off":
        return replace(verdict, word="SPECIALS", detail=state.name(state.side or "A"))
    if state.waiting != "hit":
        return replace(verdict, detail=name_figure(story, state.target))
    if state.strike and state.strike.target and _slays(state, die):
        return replace(verdict, word="SLAIN", detail=name_figure(story, state.target))
    may_be_focus = _would_focus_hit(state, die, rivals)
    return replace(verdict, detail="unless Focus" if may_be_focus else name_figure(story, state.actor))


def _identify_die(state: State) -> str:
    """The same whether the die is still held under a hand or has been recorded, so that it is shown only once."""
    return f"{state.turn} {state.side} {state.active and state.active.mini} {state.strike and state.strike.saves_left}"


def _slays(state: State, die: int) -> bool:
    rolled = Position.of(state).after([Roll(die)])
    return bool(rolled and rolled.state.minis[state.target.id].slain)


def _would_focus_hit(state: State, die: int, rivals: Sequence[StoredStory]) -> bool:
    """Whether a rival story has this miss as a hit with Focus."""
    mini = state.actor
    if dice.hits(die, mini.attack, state.activation(mini).focused) or not dice.hits(die, mini.attack, True):
        return False
    commands = (command for rival in rivals for command in rival.commands[-2:])
    return any(isinstance(each, Attack) and each.focus and each.mini == mini.id for each in commands)
