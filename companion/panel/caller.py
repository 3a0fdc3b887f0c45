"""What a phone says aloud, in any game: the last die with its verdict, then what is awaited."""

from itertools import islice

from msgspec import Struct

from companion.engine.match import Match
from companion.engine.prompt import Prompt, spell
from companion.engine.screen import Screen
from companion.engine.values import Roll, Side

MAX_COMMANDS_SINCE_DIE = 30
"""After so many commands a die is old news."""


class RolledDie(Struct, frozen=True):
    side: Side
    value: int
    purpose: str
    outcome: str
    piece: str | None
    by_table: bool
    call: str
    revision: int
    """The match's revision once it was rolled, by which a phone knows whether it has called it."""


def find_last_die(match: Match) -> RolledDie | None:
    """The latest die that stands, in the words of the prompt that asked for it."""
    for moment in islice(match.now.backwards(), MAX_COMMANDS_SINCE_DIE):
        roll = moment.entry and moment.entry.command
        if isinstance(roll, Roll) and moment.earlier and (die := match.game.prompt(moment.earlier.state).die):
            if not (face := next((face for face in die.faces if face.value == roll.value), None)):
                return None  # an imported die comes with its events, and is not judged
            call = f"{spell(face.value).capitalize()}: {face.call or face.outcome}."
            return RolledDie(
                die.side, face.value, die.purpose, face.outcome, die.piece, roll.by_table, call, moment.revision
            )
    return None


def list_calls(prompt: Prompt, screen: Screen) -> list[str]:
    """What to say aloud: the table's question, or else its latest conclusion and then what is awaited."""
    if screen.answers:
        return [" ".join(screen.lines)]
    awaited = prompt.call or f"{prompt.headline}. {prompt.detail}".strip()
    return [f"{screen.remark}.", awaited] if screen.remark else [awaited]
