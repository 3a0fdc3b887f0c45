"""All that a phone needs to draw the table, worked out once however many phones there are."""

import secrets
import threading
from itertools import dropwhile, islice
from typing import Any

import msgspec
from msgspec import Struct

from companion.games.game import Outline
from companion.games.prompt import Prompt
from companion.match import Match
from companion.screen import Screen
from companion.table import Sitting, Snapshot

LOG_PAGE = 30


class Told(Struct):
    """The log's sentences for one command."""

    depth: int
    sentences: list[str]
    joined: bool


class Shown(Struct):
    """The match on the table. Its size does not grow with the match."""

    id: str
    game: str
    revision: int
    height: int
    can_undo: bool
    outline: Outline
    state: dict[str, Any]
    prompt: Prompt
    odds: dict[str, str]
    """The chance of each outcome of the awaited die, as a fraction."""
    screen: Screen
    log: list[Told]


class Update(Struct):
    run: str
    """Serials start again when the server does."""
    serial: int
    trouble: str | None
    match: Shown | None


class Updates:
    def __init__(self) -> None:
        self.run = secrets.token_hex(4)
        self._lock = threading.Lock()
        self._serial, self._encoded = -1, b""

    def encoded(self, snapshot: Snapshot) -> bytes:
        """The snapshot as JSON, or a later one if that is already to hand."""
        with self._lock:
            if snapshot.serial > self._serial:
                shown = _shown(snapshot.sitting) if snapshot.sitting else None
                trouble = str(snapshot.trouble) if snapshot.trouble else None
                self._encoded = msgspec.json.encode(Update(self.run, snapshot.serial, trouble, shown))
                self._serial = snapshot.serial
            return self._encoded


def log_of(match: Match, before: int | None = None) -> list[Told]:
    """A page of the log, newest first: the latest commands, or those below a depth."""
    moments = dropwhile(lambda moment: before is not None and moment.depth >= before, match.backwards())
    page = islice(moments, LOG_PAGE)
    return [Told(moment.depth, match.told(moment), moment.entry.joined) for moment in page if moment.entry]


def _shown(sitting: Sitting) -> Shown:
    match, referee, die = sitting.match, sitting.referee, sitting.prompt.die
    return Shown(
        id=sitting.id,
        game=match.game.name,
        revision=match.revision,
        height=referee.height,
        can_undo=bool(match.now.depth or referee.height or referee.queue),
        outline=match.outline,
        state=match.game.describe(match.state),
        prompt=sitting.prompt,
        odds={outcome: str(chance) for outcome, chance in die.odds().items()} if die else {},
        screen=sitting.screen,
        log=log_of(match),
    )
