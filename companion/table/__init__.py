"""The table hands each input to a match's writer: a tap to any match's, and a device's signal to its own match's."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress

from msgspec import structs

from companion.engine.errors import CompanionError, Stale, StorageError
from companion.engine.signals import AiMove, Blind, Button, Press, Signal, Tap, Throw, Tick, Tumble, View
from companion.engine.values import Command
from companion.store import Store
from companion.table.seating import InPlay, Seating
from companion.table.writer import Judged, LiveMatch, Snapshot, Writer

__all__ = ["InPlay", "LiveMatch", "Snapshot", "Table"]

NO_CAMERA = Blind(0)
MAX_ANTICIPATION_SECONDS = 0.05
"""How long after it has been judged an anticipated press may come, and still count as made when it was judged."""
MAX_GIVE_WAY_SECONDS = 0.05


class Table(Seating):
    """Takes views, presses, ticks and taps from any thread. Each match takes its own one at a time."""

    def __init__(self, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        """Resumes whichever matches were in play. Signals must be stamped by `clock`."""
        super().__init__(store, clock)
        self._last_view: View | Blind = NO_CAMERA
        self._pressing = threading.RLock()
        self._anticipated: Judged | None = None
        self._anticipated_until = 0.0
        self.reads_dice = False
        """Whether throws count. It is off until the players turn it on."""
        self._may_offer_dice = store.documents.get("table", "reads-dice") is None
        self._outside_writes = store.database.count_outside_writes()
        self.reload()

    def reload(self) -> None:
        super().reload()
        with self._seating:
            self.reads_dice = self.store.documents.get("table", "reads-dice") is True

    def submit(self, match_id: str, commands: Sequence[Command], revision: int | None = None) -> LiveMatch:
        """Plays one tap's commands, which are stored together or not at all. Raises Stale, Refused or StorageError."""
        with self._writing_to(match_id, revision) as writer:
            return writer.submit(commands, self.clock())

    def undo(self, match_id: str, revision: int | None = None, height: int | None = None) -> LiveMatch:
        """Takes back one input. Not every input moves the revision, so a phone also says which `height` it saw."""
        with self._writing_to(match_id, revision, height) as writer:
            return writer.undo(self.clock())

    def answer(self, match_id: str, question: tuple[str, ...], button: Button) -> LiveMatch:
        """Presses a button for a phone, if the screen still has these lines. Raises Stale or StorageError."""
        with self._writing_to(match_id) as writer:
            screen = writer.live.screen
            if not (match_id in self._writers and screen.lines == question and button in screen.answers):
                raise Stale("The table is no longer asking that.")
            self._hand_over(writer, Press(self.clock(), button))
            return writer.live

    def set_reads_dice(self, on: bool) -> None:
        """Stores whether the dice that the camera reads count. Raises StorageError."""
        with self._seating:
            self.store.documents.put("table", "reads-dice", on)
            self.reads_dice, self._may_offer_dice = on, False

    def flush(self) -> None:
        """Records the pending commands, for when no further input is coming."""
        with self._writing_to_own() as writer:
            if writer and (pending_commands := writer.live.referee.pending_commands()):
                writer.submit(pending_commands, self.clock())

    def anticipate(self, button: Button) -> None:
        """Judges a press while its button is still being debounced. Nothing comes of that unless the press follows."""
        if (live := self.snapshot.live) and not self._find_anticipated(live, button):
            with self._pressing:
                self._anticipated = Judged.acknowledging(live, button, self.clock())
            self._anticipated_until = self.clock() + MAX_ANTICIPATION_SECONDS

    def press(self, button: Button) -> None:
        """Handles a press whose player is waiting. A Tick should follow at once, to finish what an UNDO has begun."""
        if live := self.snapshot.live:
            with suppress(Exception):  # the main loop reports a fault, and an UNDO may be the way past it
                self.tell(live.id, Tick(self.clock()))  # in case this press has overtaken the last one's Tick
        self.anticipate(button)
        self.on_signal(Press(self.clock(), button))

    def give_way(self) -> None:
        """Waits briefly for a press that is being judged. Python runs one thread at a time, and has no priorities."""
        if self._pressing.acquire(timeout=MAX_GIVE_WAY_SECONDS):
            self._pressing.release()

    def on_signal(self, signal: Signal | Tap | AiMove) -> None:
        """Handles a press, a view or a tick. A press that cannot be stored gets the refusal sound."""
        judged = self._judge_early(signal) if isinstance(signal, View) else None
        with self._pressing if isinstance(signal, Press) else nullcontext(), self._writing_to_own() as writer:
            if isinstance(signal, View | Blind):
                self._last_view = structs.replace(signal)  # a copy, since a writer knows by identity which it has had
            if writer:
                try:
                    self._hand_over(writer, signal, judged)
                except StorageError as error:
                    if isinstance(signal, Press):
                        writer.refuse(error)
        if isinstance(signal, Tick):
            self._follow_outside_writes()
            for match_id in self._writers.keys() - {writer and writer.id}:
                self.tell(match_id, signal)

    def tell(self, match_id: str, signal: Tick | AiMove) -> None:
        """Hands a signal that is no device's to an open match."""
        if writer := self._writers.get(match_id):
            with writer.lock, suppress(StorageError):
                if not writer.is_closed:
                    self._hand_over(writer, signal)

    def _judge_early(self, view: View) -> Judged | None:
        """The search for what a hand did is the longest, so it runs outside the lock.

        A press that comes meanwhile is answered at once, as one made under that hand, and the view is judged again.
        """
        live, last = self.snapshot.live, self._last_view
        if not (live and view.is_settled and isinstance(last, View) and not last.is_settled):
            return None
        return Judged.of(live, view)

    def _find_anticipated(self, live: LiveMatch, button: Button) -> Judged | None:
        judged = self._anticipated
        if not (judged and judged.referee is live.referee and self.clock() < self._anticipated_until):
            return None
        return judged if judged.signal == Press(judged.signal.seconds, button) else None

    def _hand_over(self, writer: Writer, signal: Signal | Tap | AiMove, judged: Judged | None = None) -> None:
        writer.show(self._last_view if writer is self._own else NO_CAMERA, signal.seconds, judged)
        if isinstance(signal, Tumble | Throw) and not self.reads_dice:
            self._offer_dice(writer, signal)
        elif isinstance(signal, Press):
            writer.dispatch(signal, self._find_anticipated(writer.live, signal.button))
        elif not isinstance(signal, View | Blind):
            writer.dispatch(signal)

    def _offer_dice(self, writer: Writer, signal: Tumble | Throw) -> None:
        """Tells the players that the camera could read their dice: once a run, until they have set the switch."""
        if self._may_offer_dice and isinstance(signal, Throw) and any(die.value for die in signal.dice):
            self._may_offer_dice = False
            writer.store(writer.live.referee.offer_dice(writer.live.match_seconds(signal.seconds)))

    def _follow_outside_writes(self) -> None:
        """Reloads if another process has written to the store, as `companion restore` does."""

        def reload() -> None:
            with suppress(CompanionError):
                self.reload()

        with suppress(StorageError):
            if (count := self.store.database.count_outside_writes()) != self._outside_writes:
                self._outside_writes = count
                threading.Thread(target=reload, name="reload", daemon=True).start()

    @contextmanager
    def _writing_to_own(self) -> Iterator[Writer | None]:
        with self._seating, self._own.lock if self._own else nullcontext():
            yield self._own

    @contextmanager
    def _writing_to(self, match_id: str, revision: int | None = None, height: int | None = None) -> Iterator[Writer]:
        """Gives a match's writer under its lock, having opened it outside. Raises Stale if the match has moved on."""
        while True:
            writer = self._writer(match_id)
            with writer.lock:
                if not writer.is_closed:  # or it has been put aside meanwhile, and must be opened again
                    live = writer.live
                    if revision not in (None, live.match.revision) or height not in (None, live.referee.height):
                        raise Stale("The match has moved on since you looked.")
                    yield writer
                    return
