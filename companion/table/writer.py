"""One match's only writer. It judges each input, stores the result, and only then publishes it."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from msgspec import structs, to_builtins

from companion.engine.errors import StorageError
from companion.engine.match import Match
from companion.engine.prompt import Prompt
from companion.engine.screen import Cue, Screen
from companion.engine.signals import AiMove, Blind, Button, Press, Signal, Tap, Tick, View
from companion.engine.values import Command
from companion.flow.referee import Referee, Transition
from companion.store.referees import Referees

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LiveMatch:
    """A stored match with its referee. It is immutable, so any thread may read it."""

    id: str
    referee: Referee
    zero: float
    """The table's clock at the match's time zero."""

    @property
    def match(self) -> Match:
        return self.referee.match

    def match_seconds(self, seconds: float) -> float:
        """Converts a time on the table's clock to the match's."""
        return round(max(0, seconds - self.zero), 3)

    @cached_property
    def is_over(self) -> bool:
        return self.match.outline.winner is not None

    @cached_property
    def prompt(self) -> Prompt:
        return self.referee.prompt()

    @cached_property
    def screen(self) -> Screen:
        return self.referee.screen()


@dataclass(frozen=True)
class Judged:
    """What a referee has made of a signal. It stands only as long as that referee is the match's."""

    referee: Referee
    signal: Signal | Tap | AiMove
    """On the match's clock."""
    transition: Transition

    @classmethod
    def of(cls, live: LiveMatch, signal: Signal | Tap | AiMove) -> Self:
        signal = structs.replace(signal, seconds=live.match_seconds(signal.seconds))
        return cls(live.referee, signal, live.referee.on_signal(signal))

    @classmethod
    def acknowledging(cls, live: LiveMatch, button: Button, now: float) -> Self:
        press = Press(live.match_seconds(now), button)
        return cls(live.referee, press, live.referee.acknowledge(press))


@dataclass(frozen=True)
class Snapshot:
    """The published state of the table, or of one match."""

    serial: int = 0
    live: LiveMatch | None = None
    """The match, if there is one."""
    cue: Cue | None = None
    cue_serial: int = 0
    """The serial at which the cue was given, so that a listener who skips snapshots still sounds it, once."""
    trouble: StorageError | None = None
    """Why the last input could not be stored; None again once one is."""

    @property
    def screen(self) -> Screen | None:
        if self.trouble:
            return Screen("Not saved", (self.trouble.cause, "Mend it, then press again."))
        return self.live.screen if self.live else None


class Writer:
    """Whoever gives it an input holds `lock`, and has checked that it is not closed."""

    def __init__(self, live: LiveMatch, referees: Referees, publish: Callable[["Writer", Cue | None], None]) -> None:
        self.id, self.live = live.id, live
        self.trouble: StorageError | None = None
        self.lock = threading.RLock()
        self.is_closed = False
        self._referees, self._publish = referees, publish
        self._view: View | Blind | None = None

    def close(self) -> None:
        """Waits for the input in hand, so that whoever opens the match next reads all of it."""
        with self.lock:
            self.is_closed = True

    def submit(self, commands: Sequence[Command], now: float) -> LiveMatch:
        tap = Tap(self.live.match_seconds(now), to_builtins(list(commands)))
        return self.store(self.live.referee.take(commands, tap.seconds), tap)

    def undo(self, now: float) -> LiveMatch:
        tap = Tap(self.live.match_seconds(now))
        return self.store(self.live.referee.undo(tap.seconds), tap)

    def show(self, view: View | Blind, now: float, judged: Judged | None = None) -> None:
        """Hands over the camera's latest view, unless the match has had it.

        The camera reports only changes, so a new match, or a disk that has recovered, is told the last again.
        """
        if view is not self._view:
            self.dispatch(structs.replace(view, seconds=now), judged)
            self._view = view

    def dispatch(self, signal: Signal | Tap | AiMove, judged: Judged | None = None) -> None:
        """Judges a signal and stores what comes of it. `judged` is the same signal, if it has been judged already."""
        if not (judged and judged.referee is self.live.referee):
            judged = Judged.of(self.live, signal)
        before, transition = judged.referee, judged.transition
        after = transition.referee
        if (before.flow_state, before.gate) != (after.flow_state, after.gate) or transition.entries or transition.cue:
            self.store(transition, None if isinstance(signal, Tick) else judged.signal)

    def store(self, transition: Transition, signal: Signal | Tap | AiMove | None = None) -> LiveMatch:
        try:
            self._referees.keep(self.id, self.live.referee, transition, signal)
        except StorageError as error:
            if str(self.trouble) != str(error):
                log.error("%s", error)
                self.refuse(error)
            raise
        self.live, self.trouble = replace(self.live, referee=transition.referee), None
        self._publish(self, transition.cue)
        return self.live

    def refuse(self, error: StorageError) -> None:
        """Says that an input could not be stored."""
        self.trouble = error
        self._publish(self, "refused")
