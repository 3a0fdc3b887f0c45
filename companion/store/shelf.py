"""What players make, name and keep between matches, such as army lists and warbands. It knows no game."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from companion.engine.errors import Malformed, NotFound, Refused
from companion.engine.revisions import digest
from companion.store.documents import Documents

Item = TypeVar("Item")

MAX_ITEMS = 500


@dataclass(frozen=True)
class Shelf(Generic[Item]):
    """One kind of item, each stored as a document. A shelf holds nothing itself, so make one wherever it is needed."""

    documents: Documents
    kind: str
    noun: str
    """What a player calls one item, as in "warband"."""
    parse: Callable[[Any, str], Item]
    """Makes an item of plain JSON, or raises Malformed. Its second argument names the item for that message."""
    ready: Mapping[str, Item] = field(default_factory=dict)
    """The items that come with the companion, by key. They can only be copied."""

    def browse(self) -> Iterator[tuple[str, Item | Malformed]]:
        """Each key with its item, or with why that cannot be opened; the ready ones last.

        They are read one at a time, since a full shelf would not fit in a small Pi's memory.
        """
        for key in (*self.documents.keys(self.kind), *self.ready):
            try:
                yield key, self.get(key)
            except Malformed as error:
                yield key, error
            except NotFound:  # the other phone has just deleted it
                continue

    def get(self, key: str) -> Item:
        return self.get_with_revision(key)[0]

    def get_with_revision(self, key: str) -> tuple[Item, str]:
        if key in self.ready:
            return self.ready[key], ""
        stored = self._stored(key)
        return self.parse(stored, f"A saved {self.noun}"), digest(stored)

    def add(self, item: Item) -> str:
        """Stores an item and returns its key. An item that is added twice is stored once."""
        key = revision = digest(item)
        with self.documents.transaction():
            while (stored := self.documents.get(self.kind, key)) is not None:
                if digest(stored) == revision:
                    return key
                key = digest(key)  # that item began as this one, and has been edited since
            if len(self.documents.keys(self.kind)) >= MAX_ITEMS:
                raise Refused(f"The table holds {MAX_ITEMS} {self.noun}s already. Delete one first.")
            self.documents.put(self.kind, key, item)
        return key

    def replace(self, key: str, item: Item, seen: str | None) -> None:
        """Raises Stale if `seen` is given, and is no longer the item's revision."""
        with self.documents.transaction():
            self._stored(key)
            self.documents.put(self.kind, key, item, seen, f"The {self.noun}")

    def remove(self, key: str) -> None:
        with self.documents.transaction():
            self._stored(key)
            self.documents.remove(self.kind, key)

    def _stored(self, key: str) -> object:
        if key in self.ready:
            raise Refused(f"That {self.noun} came with the companion and stays as it is. Save a copy instead.")
        if (plain := self.documents.get(self.kind, key)) is None:
            raise NotFound(f"There is no such {self.noun}. It may have been deleted.")
        return plain
