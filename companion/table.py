"""The one writer. It judges each input, stores the result, and only then publishes it."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from msgspec import structs, to_builtins

from companion.engine.errors import CompanionError, Stale, StorageError
from companion.engine.match import Match
from companion.engine.prompt import Prompt
from companion.engine.record import Record, imported
from companion.engine.screen import Cue, Screen
from companion.engine.signals import AiMove, Blind, Button, Press, Signal, Tap, Throw, Tick, Tumble, View
from companion.engine.values import Command
from companion.flow.referee import Referee, Transition
from companion.store import Store
from companion.store.matches import Unreadable

log = logging.getLogger(__name__)


class InPlay(Stale):
    """A request would take an unfinished match off the table, and its sender has not said that it may."""

    def __init__(self, message: str, match_id: str) -> None:
        super().__init__(message)
        self.match_id = match_id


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
    def prompt(self) -> Prompt:
        return self.referee.prompt()

    @cached_property
    def screen(self) -> Screen:
        return self.referee.screen()


MaybeLive = TypeVar("MaybeLive", LiveMatch, None)


@dataclass(frozen=True)
class Snapshot:
    """The table's published state."""

    serial: int = 0
    live: LiveMatch | None = None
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
        return self.live.screen if self.live else None


class Table:
    """Takes views, presses, ticks and taps from any thread, one at a time."""

    def __init__(self, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        """Resumes whichever match was on the table. Signals must be stamped by `clock`."""
        self.store = store
        self.clock = clock
        self.snapshot = Snapshot()
        self._writing = threading.RLock()
        self._opening = threading.RLock()
        """Held while a stored match is read in, which may take seconds. Never take it while holding `_writing`."""
        self._published = threading.Condition()
        self._subscribers: list[Callable[[], object]] = []
        self._off_table: LiveMatch | None = None
        self._last_view: View | Blind = Blind(0)
        self._view_delivered = False
        self.reads_dice = store.documents.get("table", "reads-dice") is True
        """Whether throws count. It is off until the players turn it on."""
        self._may_offer_dice = store.documents.get("table", "reads-dice") is None
        self._outside_writes = store.database.count_outside_writes()
        self.reload()

    def wait(self, after: int, timeout: float | None = None) -> Snapshot:
        """Returns the newest snapshot once its serial passes `after`, or at the timeout. It never blocks the writer."""
        with self._published:
            self._published.wait_for(lambda: self.snapshot.serial > after, timeout)
            return self.snapshot

    @contextmanager
    def subscribed(self, wake: Callable[[], object]) -> Iterator[None]:
        """Calls `wake` at each new snapshot. It runs on the writer's thread, so it must return at once."""
        with self._published:
            self._subscribers.append(wake)
        try:
            yield
        finally:
            with self._published:
                self._subscribers.remove(wake)

    def open_match(self, match_id: str) -> LiveMatch:
        """Returns any stored match, on the table or not. Raises NotFound or Unreadable."""
        current = self.snapshot.live
        if current and current.id == match_id:
            return current
        with self._opening:
            if live := self._loaded(match_id):
                return live
            live = self._load(match_id)
            with self._writing:
                self._off_table = live
            return live

    def start(self, record: Record, replacing: str | None = None, source_id: str | None = None) -> LiveMatch:
        """Imports a record, and makes it the table's match. Raises Malformed, Refused, InPlay or StorageError.

        Given `replacing`, or the id of the match that the record was made from, a request that is repeated gives the
        match that it started the first time.
        """
        match, entries = imported(record)
        seconds = max((entry.seconds or 0 for entry in entries), default=0)
        with self._writing:
            current, named = self.snapshot.live, {replacing, source_id} - {None}
            if current and named and current.id not in named and self.store.referees.is_current(record, match, entries):
                return current
            self.check_replacing(replacing)
            match_id = self.store.referees.start(record, match, entries)
            return self._set_live(LiveMatch(match_id, Referee.of(match), self.clock() - seconds))

    def resume(self, match_id: str, replacing: str | None = None) -> LiveMatch:
        """Puts a stored match back on the table. Raises NotFound, InPlay or StorageError."""
        with self._opening:
            with self._writing:
                if (current := self.snapshot.live) and current.id == match_id:
                    self.store.referees.resume(match_id)
                    return current
                self.check_replacing(replacing)
                self._off_table = None  # so that nothing is played in it while it is read
            live = self._load(match_id)
            with self._writing:
                self.check_replacing(replacing)
                self.store.referees.resume(match_id)
                return self._set_live(live)

    def delete(self, match_id: str, replacing: str | None = None) -> None:
        """Hides a match, and takes it off the table if it is there. Raises NotFound, InPlay or StorageError."""
        with self._writing:
            with self.store.database.transaction():
                if is_current := self.store.referees.current() == match_id:
                    self.check_replacing(replacing)
                    self.store.referees.clear()
                self.store.matches.amend(match_id, deleted=True)
            if is_current:
                self._set_live(None)

    def check_replacing(self, replacing: str | None) -> None:
        """Raises InPlay if an unfinished match is on the table, unless `replacing` is its id or None."""
        live = self.snapshot.live
        if live and replacing not in (None, live.id) and not (outline := live.match.outline).winner:
            players = f"{outline.names['A']} v {outline.names['B']}"
            raise InPlay(f"{players} is on the table, and is not over.", live.id)

    def reload(self) -> None:
        """Takes up whichever match the store says is on the table, as at the start or after a restore."""
        referees = self.store.referees
        with self._opening:
            with self._writing:
                if referees.follow_replacement():
                    self.reads_dice = self.store.documents.get("table", "reads-dice") is True
                    self._set_live(None)
                self._off_table, current, match_id = None, self.snapshot.live, referees.current()
                if not match_id or (
                    current and current.id == match_id and referees.is_up_to_date(match_id, current.referee)
                ):
                    return
            try:
                live = self._load(match_id)
            except Unreadable:
                self.store.notice = "The match in play cannot be opened. It is kept in the library."
                return
            with self._writing:
                if referees.current() == match_id:
                    self._set_live(live)

    def submit(self, match_id: str, commands: Sequence[Command], revision: int | None = None) -> LiveMatch:
        """Plays one tap's commands, which are stored together or not at all. Raises Stale, Refused or StorageError."""
        with self._writing_to(match_id, revision) as live:
            tap = Tap(live.match_seconds(self.clock()), to_builtins(list(commands)))
            return self._store(live, live.referee.take(commands, tap.seconds), tap)

    def undo(self, match_id: str, revision: int | None = None, height: int | None = None) -> LiveMatch:
        """Takes back one input. Not every input moves the revision, so a phone also says which `height` it saw."""
        with self._writing_to(match_id, revision, height) as live:
            tap = Tap(live.match_seconds(self.clock()))
            return self._store(live, live.referee.undo(tap.seconds), tap)

    def answer(self, match_id: str, question: tuple[str, ...], button: Button) -> LiveMatch:
        """Presses a button for a phone, if the screen still has these lines. Raises Stale or StorageError."""
        with self._writing_to(match_id) as live:
            screen = live.screen
            if not (live is self.snapshot.live and screen.lines == question and button in screen.answers):
                raise Stale("The table is no longer asking that.")
            self._handle(Press(self.clock(), button))
            return self.open_match(match_id)

    def set_reads_dice(self, on: bool) -> None:
        """Stores whether the dice that the camera reads count. Raises StorageError."""
        with self._writing:
            self.store.documents.put("table", "reads-dice", on)
            self.reads_dice, self._may_offer_dice = on, False

    def flush(self) -> None:
        """Records the pending commands, for when no further input is coming."""
        with self._writing:
            if (live := self.snapshot.live) and (pending_commands := live.referee.pending_commands()):
                self.submit(live.id, pending_commands)

    def on_signal(self, signal: Signal | Tap | AiMove) -> None:
        """Handles a press, a view or a tick. A press that cannot be stored gets the refusal sound."""
        if isinstance(signal, Tick):
            self._follow_outside_writes()
        judged = self._judge_early(signal) if isinstance(signal, View) else None
        with self._writing:
            try:
                self._handle(signal, judged)
            except StorageError as error:
                if isinstance(signal, Press):
                    self._publish(cue="refused", trouble=error)

    def _judge_early(self, view: View) -> tuple[Referee, Transition] | None:
        """The search for what a hand did is the longest, so it runs outside the lock.

        A press that comes meanwhile is answered at once, as one made under that hand, and the view is judged again.
        """
        live, last = self.snapshot.live, self._last_view
        if not (live and view.is_settled and isinstance(last, View) and not last.is_settled):
            return None
        return live.referee, live.referee.on_signal(structs.replace(view, seconds=live.match_seconds(view.seconds)))

    def _handle(self, signal: Signal | Tap | AiMove, judged: tuple[Referee, Transition] | None = None) -> None:
        if isinstance(signal, View | Blind):
            self._last_view, self._view_delivered = signal, False
        # The camera reports only changes, so a new match, or a disk that has recovered, is told the last again.
        if not self._view_delivered:
            self._dispatch(structs.replace(self._last_view, seconds=signal.seconds), judged)
            self._view_delivered = True
        if isinstance(signal, Tumble | Throw) and not self.reads_dice:
            self._offer_dice(signal)
        elif not isinstance(signal, View | Blind):
            self._dispatch(signal)

    def _offer_dice(self, signal: Tumble | Throw) -> None:
        """Tells the players that the camera could read their dice: once a run, until they have set the switch."""
        is_read = isinstance(signal, Throw) and any(die.value for die in signal.dice)
        if is_read and self._may_offer_dice and (live := self.snapshot.live):
            self._may_offer_dice = False
            self._store(live, live.referee.offer_dice(live.match_seconds(signal.seconds)))

    def _follow_outside_writes(self) -> None:
        """Reloads if another process has written to the store, as `companion restore` does."""

        def reload() -> None:
            with suppress(CompanionError):
                self.reload()

        with suppress(StorageError):
            if (count := self.store.database.count_outside_writes()) != self._outside_writes:
                self._outside_writes = count
                threading.Thread(target=reload, name="reload", daemon=True).start()

    def _dispatch(self, signal: Signal | Tap | AiMove, judged: tuple[Referee, Transition] | None = None) -> None:
        if not (live := self.snapshot.live):
            return
        before = live.referee
        signal = structs.replace(signal, seconds=live.match_seconds(signal.seconds))
        transition = judged[1] if judged and judged[0] is before else before.on_signal(signal)
        after = transition.referee
        if (before.flow_state, before.gate) != (after.flow_state, after.gate) or transition.entries or transition.cue:
            self._store(live, transition, None if isinstance(signal, Tick) else signal)

    def _store(self, live: LiveMatch, transition: Transition, signal: Signal | Tap | AiMove | None = None) -> LiveMatch:
        try:
            self.store.referees.keep(live.id, live.referee, transition, signal)
        except StorageError as error:
            if str(self.snapshot.trouble) != str(error):
                log.error("%s", error)
                self._publish(cue="refused", trouble=error)
            raise
        stored = replace(live, referee=transition.referee)
        if live is self.snapshot.live:
            self._publish(stored, transition.cue)
        else:
            self._off_table = stored
        return stored

    def _load(self, match_id: str) -> LiveMatch:
        referee, seconds = self.store.referees.open(match_id)
        return LiveMatch(match_id, referee, self.clock() - seconds)

    def _loaded(self, match_id: str) -> LiveMatch | None:
        with self._writing:
            return next((each for each in (self.snapshot.live, self._off_table) if each and each.id == match_id), None)

    @contextmanager
    def _writing_to(self, match_id: str, revision: int | None = None, height: int | None = None) -> Iterator[LiveMatch]:
        """Gives the match under the writer's lock, having opened it outside. Raises Stale if it has moved on."""
        while True:
            self.open_match(match_id)
            with self._writing:
                if live := self._loaded(match_id):  # or another has been opened in its place meanwhile
                    if revision not in (None, live.match.revision) or height not in (None, live.referee.height):
                        raise Stale("The match has moved on since you looked.")
                    yield live
                    return

    def _set_live(self, live: MaybeLive) -> MaybeLive:
        self._off_table, self._view_delivered = None, False
        with self._published:
            self.snapshot = replace(self.snapshot, serial=self.snapshot.serial + 1, live=live, trouble=None)
            self._wake_listeners()
        return live

    def _publish(
        self, live: LiveMatch | None = None, cue: Cue | None = None, trouble: StorageError | None = None
    ) -> None:
        with self._published:
            last, serial = self.snapshot, self.snapshot.serial + 1
            cue_serial = serial if cue else last.cue_serial
            self.snapshot = Snapshot(serial, live or last.live, cue or last.cue, cue_serial, trouble)
            self._wake_listeners()

    def _wake_listeners(self) -> None:
        self._published.notify_all()
        for wake in self._subscribers:
            wake()
