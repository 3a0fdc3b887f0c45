"""The running referee, and the one writer: it decides, stores, and only then shows."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from msgspec import structs

from companion.errors import CompanionError, Stale, StorageError
from companion.flow.referee import Referee, Ruling
from companion.games.prompt import Prompt
from companion.games.words import Command
from companion.match import Match
from companion.record import Record, imported
from companion.screen import Cue, Screen
from companion.signals import Advice, Blind, Button, Press, Signal, Tick, View
from companion.store import Store
from companion.store.matches import Unreadable

log = logging.getLogger(__name__)


class InPlay(Stale):
    """A request would take an unfinished match off the table, and its sender has not said that it may."""

    def __init__(self, message: str, match_id: str) -> None:
        super().__init__(message)
        self.match_id = match_id


@dataclass(frozen=True)
class Sitting:
    """A stored match as it stands. It never changes, so any thread may read it at leisure."""

    id: str
    referee: Referee
    zero: float
    """What the table's clock read when the match's own clock read nothing."""

    @property
    def match(self) -> Match:
        return self.referee.match

    @cached_property
    def prompt(self) -> Prompt:
        return self.referee.prompt()

    @cached_property
    def screen(self) -> Screen:
        return self.referee.screen()


Seated = TypeVar("Seated", Sitting, None)


@dataclass(frozen=True)
class Snapshot:
    """What the table has to show."""

    serial: int = 0
    sitting: Sitting | None = None
    """The match on the table, if there is one."""
    cue: Cue | None = None
    cue_serial: int = 0
    """The serial at which the cue was given, so that a listener who skips snapshots still sounds it, once."""
    trouble: StorageError | None = None
    """Why the last input could not be stored; None again once one is."""

    @property
    def screen(self) -> Screen | None:
        if self.trouble:
            return Screen("Not saved", (self.trouble.cause, "Mend it, then press again."))
        return self.sitting.screen if self.sitting else None


class Table:
    """Views, presses, ticks and taps reach it from any thread, and are taken one at a time."""

    def __init__(self, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        """Takes up whichever match was on the table. Signals must be stamped by `clock`."""
        self.store = store
        self.clock = clock
        self.snapshot = Snapshot()
        self._writing = threading.RLock()
        self._opening = threading.RLock()
        """Held while a stored match is read in, which may take seconds. Never take it while holding `_writing`."""
        self._published = threading.Condition()
        self._aside: Sitting | None = None
        self._sight: View | Blind = Blind(0)
        self._sight_heard = False
        self._outside_writes = store.database.count_outside_writes()
        self.reload()

    def wait(self, after: int, timeout: float | None = None) -> Snapshot:
        """The newest snapshot, once its serial is past `after` or the time is up. It never holds up the writer."""
        with self._published:
            self._published.wait_for(lambda: self.snapshot.serial > after, timeout)
            return self.snapshot

    def sitting(self, match_id: str) -> Sitting:
        """Any stored match, on the table or not. Raises NotFound or Unreadable."""
        current = self.snapshot.sitting
        if current and current.id == match_id:
            return current
        with self._opening:
            if sitting := self._held(match_id):
                return sitting
            sitting = self._opened(match_id)
            with self._writing:
                self._aside = sitting
            return sitting

    def start(self, record: Record, replacing: str | None = None, source_id: str | None = None) -> Sitting:
        """Imports a record, and makes it the table's match. Raises Malformed, Refused, InPlay or StorageError.

        Given `replacing`, or the id of the match that the record was made from, a request that is repeated gives the
        match that it started the first time.
        """
        match, entries = imported(record)
        seconds = max((entry.seconds or 0 for entry in entries), default=0)
        with self._writing:
            current, named = self.snapshot.sitting, {replacing, source_id} - {None}
            if current and named and current.id not in named and self.store.referees.is_current(record, match, entries):
                return current
            self.check_replacing(replacing)
            match_id = self.store.referees.start(record, match, entries)
            return self._seat(Sitting(match_id, Referee.of(match), self.clock() - seconds))

    def resume(self, match_id: str, replacing: str | None = None) -> Sitting:
        """Puts a stored match back on the table. Raises NotFound, InPlay or StorageError."""
        with self._opening:
            with self._writing:
                if (current := self.snapshot.sitting) and current.id == match_id:
                    self.store.referees.resume(match_id)
                    return current
                self.check_replacing(replacing)
                self._aside = None  # so that nothing is played in it while it is read
            sitting = self._opened(match_id)
            with self._writing:
                self.check_replacing(replacing)
                self.store.referees.resume(match_id)
                return self._seat(sitting)

    def delete(self, match_id: str, replacing: str | None = None) -> None:
        """Hides a match, and takes it off the table if it is there. Raises NotFound, InPlay or StorageError."""
        with self._writing:
            with self.store.database.transaction():
                if is_current := self.store.referees.current() == match_id:
                    self.check_replacing(replacing)
                    self.store.referees.clear()
                self.store.matches.amend(match_id, deleted=True)
            if is_current:
                self._seat(None)

    def check_replacing(self, replacing: str | None) -> None:
        """Raises InPlay if an unfinished match is on the table, unless `replacing` is its id, or None for any."""
        sitting = self.snapshot.sitting
        if sitting and replacing not in (None, sitting.id) and not (outline := sitting.match.outline).winner:
            players = f"{outline.names['A']} v {outline.names['B']}"
            raise InPlay(f"{players} is on the table, and is not over.", sitting.id)

    def reload(self) -> None:
        """Takes up whichever match the store says is on the table, as at the start or after a restore."""
        referees = self.store.referees
        with self._opening:
            with self._writing:
                self._aside, current, match_id = None, self.snapshot.sitting, referees.current()
                if not match_id or (
                    current and current.id == match_id and referees.is_up_to_date(match_id, current.referee)
                ):
                    return
            try:
                sitting = self._opened(match_id)
            except Unreadable:
                self.store.notice = "The match in play cannot be opened. It is kept in the library."
                return
            with self._writing:
                if referees.current() == match_id:
                    self._seat(sitting)

    def submit(self, match_id: str, commands: Sequence[Command], revision: int | None = None) -> Sitting:
        """One tap's commands, stored together or not at all. Raises Stale, Refused or StorageError."""
        with self._writing_to(match_id, revision) as sitting:
            return self._keep(sitting, sitting.referee.take(commands, self.clock() - sitting.zero))

    def undo(self, match_id: str, revision: int | None = None, height: int | None = None) -> Sitting:
        """Takes back one input. Not every input moves the revision, so a phone also says which `height` it saw."""
        with self._writing_to(match_id, revision, height) as sitting:
            return self._keep(sitting, sitting.referee.undo(self.clock() - sitting.zero))

    def answer(self, match_id: str, question: tuple[str, ...], button: Button) -> Sitting:
        """Presses a button for a phone, if the screen still has these lines. Raises Stale or StorageError."""
        with self._writing_to(match_id) as sitting:
            screen = sitting.screen
            if not (sitting is self.snapshot.sitting and screen.lines == question and button in screen.answers):
                raise Stale("The table is no longer asking that.")
            self._take(Press(self.clock(), button))
            return self.sitting(match_id)

    def settle(self) -> None:
        """Records what the players have been shown as done, though it is held: no next input is coming."""
        with self._writing:
            if (sitting := self.snapshot.sitting) and (owed := sitting.referee.owed()):
                self.submit(sitting.id, owed)

    def hear(self, signal: Signal | Advice) -> None:
        """A press, a view or a tick. What cannot be stored is refused aloud."""
        if isinstance(signal, Tick):
            self._follow_outside_writes()
        with self._writing:
            try:
                self._take(signal)
            except StorageError as error:
                if isinstance(signal, Press):
                    self._publish(cue="refused", trouble=error)

    def _take(self, signal: Signal | Advice) -> None:
        if isinstance(signal, View | Blind):
            self._sight, self._sight_heard = signal, False
        # The camera reports only changes, so a new match, or a disk that has recovered, is told the last again.
        if not self._sight_heard:
            self._pass_on(structs.replace(self._sight, seconds=signal.seconds))
            self._sight_heard = True
        if not isinstance(signal, View | Blind):
            self._pass_on(signal)

    def _follow_outside_writes(self) -> None:
        """`companion restore` runs in a process of its own, and can bring the table another match."""

        def reload() -> None:
            with suppress(CompanionError):
                self.reload()

        with suppress(StorageError):
            if (count := self.store.database.count_outside_writes()) != self._outside_writes:
                self._outside_writes = count
                threading.Thread(target=reload, name="reload", daemon=True).start()

    def _pass_on(self, signal: Signal | Advice) -> None:
        if not (sitting := self.snapshot.sitting):
            return
        before = sitting.referee
        signal = structs.replace(signal, seconds=round(max(0, signal.seconds - sitting.zero), 3))
        ruling = before.hear(signal)
        after = ruling.referee
        changed = (after.held, after.queue, after.asking) != (before.held, before.queue, before.asking)
        if changed or ruling.entries or ruling.cue:
            self._keep(sitting, ruling, None if isinstance(signal, Tick) else signal)

    def _keep(self, sitting: Sitting, ruling: Ruling, signal: Signal | Advice | None = None) -> Sitting:
        try:
            self.store.referees.keep(sitting.id, sitting.referee, ruling, signal)
        except StorageError as error:
            if str(self.snapshot.trouble) != str(error):
                log.error("%s", error)
                self._publish(cue="refused", trouble=error)
            raise
        kept = replace(sitting, referee=ruling.referee)
        if sitting is self.snapshot.sitting:
            self._publish(kept, ruling.cue)
        else:
            self._aside = kept
        return kept

    def _opened(self, match_id: str) -> Sitting:
        referee, seconds = self.store.referees.open(match_id)
        return Sitting(match_id, referee, self.clock() - seconds)

    def _held(self, match_id: str) -> Sitting | None:
        with self._writing:
            return next((each for each in (self.snapshot.sitting, self._aside) if each and each.id == match_id), None)

    @contextmanager
    def _writing_to(self, match_id: str, revision: int | None = None, height: int | None = None) -> Iterator[Sitting]:
        """Gives the match under the writer's lock, having opened it outside. Raises Stale if it has moved on."""
        while True:
            self.sitting(match_id)
            with self._writing:
                if sitting := self._held(match_id):  # or another has been opened in its place meanwhile
                    if revision not in (None, sitting.match.revision) or height not in (None, sitting.referee.height):
                        raise Stale("The match has moved on since you looked.")
                    yield sitting
                    return

    def _seat(self, sitting: Seated) -> Seated:
        self._aside, self._sight_heard = None, False
        with self._published:
            self.snapshot = replace(self.snapshot, serial=self.snapshot.serial + 1, sitting=sitting, trouble=None)
            self._published.notify_all()
        return sitting

    def _publish(
        self, sitting: Sitting | None = None, cue: Cue | None = None, trouble: StorageError | None = None
    ) -> None:
        with self._published:
            last, serial = self.snapshot, self.snapshot.serial + 1
            cue_serial = serial if cue else last.cue_serial
            self.snapshot = Snapshot(serial, sitting or last.sitting, cue or last.cue, cue_serial, trouble)
            self._published.notify_all()
