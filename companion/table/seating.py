"""Which matches are open, and where: one has the table's devices, and the others are played beside it, on phones.

Locks are taken in this order: `_opening`, `_seating`, a writer's, the database's or `_published`.
"""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import count
from weakref import WeakKeyDictionary

from companion.engine.errors import NotFound, Refused, Stale
from companion.engine.record import Record, imported
from companion.engine.screen import Cue
from companion.flow.referee import Referee
from companion.store import Store
from companion.store.matches import Unreadable
from companion.table.writer import LiveMatch, Snapshot, Writer

MAX_BESIDE = 11
"""How many matches may be open beside the table's own."""
BESIDE = "beside"
"""The kind of document that marks a match as one of those."""


class InPlay(Stale):
    """A request would take an unfinished match from its players, and its sender has not said that it may."""

    def __init__(self, message: str, match_id: str) -> None:
        super().__init__(message)
        self.match_id = match_id


class Seating:
    """The part of `Table` that starts, moves and closes matches, and publishes them.

    A match that is started or resumed goes on the table. With `beside`, it disturbs no other: it takes the place of the
    one that `replacing` names, or else the devices if they are free, and is otherwise played on phones.
    """

    def __init__(self, store: Store, clock: Callable[[], float]) -> None:
        self.store = store
        self.clock = clock
        self.snapshot = Snapshot()
        """That of the match with the devices."""
        self._opening = threading.RLock()
        """Held while a stored match is read in, which may take seconds."""
        self._seating = threading.RLock()
        self._published = threading.Condition()
        self._subscribers: list[Callable[[], object]] = []
        self._own: Writer | None = None
        self._writers: Mapping[str, Writer] = {}
        """Every open match's, the table's own first. It is replaced and never changed, so any thread may read it."""
        self._spare: Writer | None = None
        """That of the last match to be asked for that is not open."""
        self._snapshots: dict[str, Snapshot] = {}
        self._serials, self._seating_serial = count(1), 0
        self._predecessors: WeakKeyDictionary[Writer, set[str]] = WeakKeyDictionary()
        self._sources: WeakKeyDictionary[Writer, str | None] = WeakKeyDictionary()

    def wait(self, after: int, timeout: float | None = None) -> Snapshot:
        """Returns the newest snapshot once its serial passes `after`, or at the timeout. It never blocks the writer."""
        with self._published:
            self._published.wait_for(lambda: self.snapshot.serial > after, timeout)
            return self.snapshot

    @contextmanager
    def subscribed(self, wake: Callable[[], object]) -> Iterator[None]:
        """Calls `wake` when any match changes. It runs on the writer's thread, so it must return at once."""
        with self._published:
            self._subscribers.append(wake)
        try:
            yield
        finally:
            with self._published:
                self._subscribers.remove(wake)

    def snapshot_of(self, match_id: str) -> Snapshot:
        """One match's, which is empty unless it is open. Its serial also moves when any match begins, moves or ends."""
        with self._published:
            snapshot = self._snapshots.get(match_id, Snapshot())
            return replace(snapshot, serial=max(snapshot.serial, self._seating_serial))

    def open_matches(self) -> dict[str, LiveMatch]:
        """By id, the table's own first. One that is over stays open for its phones, until its place is needed."""
        return {match_id: writer.live for match_id, writer in self._writers.items()}

    def open_match(self, match_id: str) -> LiveMatch:
        """Returns any stored match, open or not. Raises NotFound or Unreadable."""
        return self._writer(match_id).live

    def follow(self, match_id: str) -> LiveMatch | None:
        """The open match that this one's phones belong with: itself, or one that has replaced it."""
        writers = self._writers
        successors = (each for each in writers.values() if match_id in self._predecessors.get(each, ()))
        return writer.live if (writer := writers.get(match_id) or next(successors, None)) else None

    def start(
        self, record: Record, replacing: str | None = None, source_id: str | None = None, beside: bool = False
    ) -> LiveMatch:
        """Imports a record, and opens it. Raises Malformed, Refused, InPlay or StorageError.

        Given `replacing`, or the id of the match or the request that the record came from, a request that is repeated
        gives the match that it started the first time.
        """
        match, entries = imported(record)
        seconds = max((entry.seconds or 0 for entry in entries), default=0)
        with self._seating:
            for match_id in self.list_repeats(replacing, source_id, beside):
                live, title = self._writers[match_id].live, self.store.matches.listing(match_id).title
                if title == record.title and live.match.is_same_as(match):
                    return live
            self.check_room(replacing, beside)
            live = LiveMatch(self.store.matches.add(record, match, entries), Referee.of(match), self.clock() - seconds)
            return self._seat(Writer(live, self.store.referees, self._publish), replacing, source_id, beside)

    def resume(
        self, match_id: str, replacing: str | None = None, source_id: str | None = None, beside: bool = False
    ) -> LiveMatch:
        """Opens a stored match, as `start` does a new one. Raises NotFound, Refused, InPlay or StorageError."""
        with self._opening:
            with self._seating:
                self.check_room(replacing, beside, match_id)
                if (writer := self._writers.get(match_id)) and (beside or writer is self._own):
                    self.store.matches.amend(match_id, deleted=False)
                    return writer.live
                if writer:
                    return self._seat(writer, replacing, source_id, beside)
                self._drop_spare()  # so that nothing is played in it while it is read
            writer = self._load(match_id)
            with self._seating:
                self.check_room(replacing, beside)
                return self._seat(writer, replacing, source_id, beside)

    def move(self, match_id: str, to_devices: bool) -> LiveMatch:
        """Gives an open match the devices, if they are free, or frees them. Raises NotFound, InPlay or Refused."""
        with self._seating:
            if not (writer := self._writers.get(match_id)):
                raise NotFound("That match is not in play. Resume it first.")
            if to_devices:
                self.check_replacing(match_id)
                self._arrange(writer, self._writers)
            elif writer is self._own:
                self._check_room_beside()
                self._arrange(None, self._writers)
            return writer.live

    def put_aside(self, match_id: str) -> None:
        """Closes a match, which stays in the library. Raises StorageError."""
        with self._seating:
            self._arrange(*self._without(match_id))

    def delete(self, match_id: str, replacing: str | None = None) -> None:
        """Hides a match, and closes it. Raises NotFound, InPlay or StorageError."""
        with self._seating:
            self._check_consent(self._writers.get(match_id), replacing)
            self._arrange(*self._without(match_id), lambda: self.store.matches.amend(match_id, deleted=True))

    def check_replacing(self, replacing: str | None) -> None:
        """Raises InPlay if an unfinished match is on the table, unless `replacing` is its id or None."""
        self._check_consent(self._own, replacing)

    def check_room(self, replacing: str | None, beside: bool = False, match_id: str | None = None) -> None:
        """Raises InPlay or Refused if a match could not be opened now. One that is already there needs no room."""
        writers, own = self._writers, self._own
        if not beside:
            if not (own and own.id == match_id):
                self.check_replacing(replacing)
        elif not (match_id in writers or replacing in writers or self.are_devices_free):
            self._check_room_beside()

    @property
    def are_devices_free(self) -> bool:
        return not (live := self.snapshot.live) or live.is_over

    def list_repeats(self, replacing: str | None, source_id: str | None, beside: bool) -> list[str]:
        """The ids of the open matches that the same request may have started already."""
        if beside:
            return [each.id for each in self._writers.values() if source_id and self._sources.get(each) == source_id]
        own, named = self._own, {replacing, source_id} - {None}
        return [own.id] if own and named and own.id not in named else []

    def reload(self) -> None:
        """Opens whichever matches the store says are in play, as at the start or after a restore."""
        referees, loaded = self.store.referees, dict[str, Writer]()
        with self._opening:
            with self._seating, ExitStack() as locks:
                self._drop_spare()
                for writer in self._writers.values():
                    locks.enter_context(writer.lock)
                if referees.follow_replacement():
                    self._show(None, {})
                fresh = {key for key, live in self.open_matches().items() if referees.is_up_to_date(key, live.referee)}
            for match_id in set(self._list_stored()) - fresh:
                try:
                    loaded[match_id] = self._load(match_id)
                except Unreadable:
                    self.store.notice = "The match in play cannot be opened. It is kept in the library."
            with self._seating:
                known = {**self._writers, **loaded}
                writers = {match_id: known[match_id] for match_id in self._list_stored() if match_id in known}
                self._show(writers.get(referees.current() or ""), writers)

    def _list_stored(self) -> list[str]:
        """The matches that the store says are in play, the table's own first."""
        current, matches = self.store.referees.current(), self.store.matches
        beside = (matches.listing(key) for key in self.store.documents.keys(BESIDE) if matches.has(key))
        kept = [
            each.id
            for each in beside
            if each.id != current and not each.deleted and (each.id in self._writers or not each.winner)
        ]
        return [*filter(None, [current]), *kept[:MAX_BESIDE]]

    def _writer(self, match_id: str) -> Writer:
        if writer := self._writers.get(match_id):
            return writer
        with self._opening:
            with self._seating:  # which a match that is being closed holds until its last input is stored
                if writer := self._writers.get(match_id):
                    return writer
            if not (self._spare and self._spare.id == match_id):
                self._drop_spare()
                self._spare = self._load(match_id)
            return self._spare

    def _load(self, match_id: str) -> Writer:
        referee, seconds = self.store.referees.open(match_id)
        return Writer(LiveMatch(match_id, referee, self.clock() - seconds), self.store.referees, self._publish)

    def _drop_spare(self) -> None:
        if self._spare:
            self._spare.close()
        self._spare = None

    def _check_consent(self, writer: Writer | None, replacing: str | None) -> None:
        if writer and replacing not in (None, writer.id) and not writer.live.is_over:
            names, where = writer.live.match.outline.names, "on the table" if writer is self._own else "in play"
            raise InPlay(f"{names['A']} v {names['B']} is {where}, and is not over.", writer.id)

    def _check_room_beside(self) -> None:
        if sum(each is not self._own and not each.live.is_over for each in self._writers.values()) >= MAX_BESIDE:
            raise Refused(
                f"{MAX_BESIDE} matches are already being played on phones, which is as many as one table can keep. "
                "Finish one, or put one aside."
            )

    def _without(self, match_id: str | None) -> tuple[Writer | None, dict[str, Writer]]:
        own = self._own if self._own and self._own.id != match_id else None
        return own, {key: writer for key, writer in self._writers.items() if key != match_id}

    def _seat(self, writer: Writer, replacing: str | None, source_id: str | None, beside: bool) -> LiveMatch:
        replaced = self._writers.get(replacing or "") if beside else self._own
        takes_devices = replaced is self._own if replaced else self.are_devices_free
        own, writers = self._without(replaced.id if replaced else None)
        self._sources[writer] = source_id
        if replaced:
            self._predecessors[writer] = {replaced.id, *self._predecessors.get(replaced, ())}
        own = writer if takes_devices else own
        self._arrange(own, writers | {writer.id: writer}, lambda: self.store.matches.amend(writer.id, deleted=False))
        return writer.live

    def _arrange(
        self, own: Writer | None, writers: Mapping[str, Writer], also: Callable[[], None] = lambda: None
    ) -> None:
        """Stores where each match now is, with whatever `also` stores, and then shows it."""
        store, documents = self.store, self.store.documents
        with store.database.transaction():
            also()
            beside = [each for each in writers.values() if each is not own]
            beside = [each for each in beside if not store.matches.listing(each.id).deleted]
            while len(beside) > MAX_BESIDE:
                beside.remove(next((each for each in beside if each.live.is_over), beside[0]))
            if own is not self._own:
                store.referees.set_current(own.id if own else None)
            stored, wanted = set(documents.keys(BESIDE)), {each.id for each in beside}
            for match_id in stored - wanted:
                documents.remove(BESIDE, match_id)
            for match_id in wanted - stored:
                documents.put(BESIDE, match_id, True)
        self._show(own, {each.id: each for each in (own, *beside) if each})

    def _show(self, own: Writer | None, writers: Mapping[str, Writer]) -> None:
        if (own, writers) == (self._own, self._writers):
            return
        closed = set(self._writers.values()) - set(writers.values())
        with self._published:
            if own is not self._own:
                live, serial = own.live if own else None, self.snapshot.serial + 1
                self.snapshot = replace(self.snapshot, serial=serial, live=live, trouble=None)
            self._own, self._writers, self._seating_serial = own, writers, next(self._serials)
            self._snapshots = {key: Snapshot(live=each.live, trouble=each.trouble) for key, each in writers.items()}
            self._wake_listeners()
        for writer in closed:
            writer.close()

    def _publish(self, writer: Writer, cue: Cue | None) -> None:
        with self._published:
            if self._writers.get(writer.id) is not writer:
                return
            before, after = self._snapshots[writer.id], Snapshot(next(self._serials), writer.live)
            self._snapshots[writer.id] = replace(after, trouble=writer.trouble)
            if before.live and before.live.is_over != writer.live.is_over:
                self._seating_serial = after.serial
            if writer is self._own:
                last, serial = self.snapshot, self.snapshot.serial + 1
                cue_serial = serial if cue else last.cue_serial
                self.snapshot = Snapshot(serial, writer.live, cue or last.cue, cue_serial, writer.trouble)
            self._wake_listeners()

    def _wake_listeners(self) -> None:
        self._published.notify_all()
        for wake in self._subscribers:
            wake()
