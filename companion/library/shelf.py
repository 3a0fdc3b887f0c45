"""What players make, name and keep between matches, such as army lists and warbands. It knows no game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Generic, Literal, Protocol, Self, TypeVar

from companion.engine.errors import Malformed, NotFound, Refused
from companion.engine.revisions import check_fresh, digest, new_id
from companion.store.documents import Documents

MAX_ITEMS = 500
MIN_ID_LETTERS = 6
"""A file's id that is any shorter was typed by hand, and so may be anybody's."""

Arrival = Literal["new", "known", "second version"]


class Shelvable(Protocol):
    @property
    def id(self) -> str | None: ...

    @property
    def name(self) -> str: ...

    @property
    def members(self) -> Sequence[tuple[str, str | None]]:
        """The name and the id of each of its minis, units or areas."""

    def with_ids(self, own: str | None, members: Sequence[str | None]) -> Self: ...


Item = TypeVar("Item", bound=Shelvable)


@dataclass(frozen=True)
class Shelf(Generic[Item]):
    """One kind of item, each stored as a document whose key is its id. A shelf holds nothing in memory."""

    documents: Documents
    kind: str
    noun: str
    """What a player calls one item, as in "warband"."""
    parse: Callable[[Any, str], Item]
    """Makes an item of plain JSON, or raises Malformed. Its second argument names the item for that message."""
    ready: Mapping[str, Item] = field(default_factory=dict)
    """The items that come with the companion, by key. They can only be copied."""

    def browse(self) -> Iterator[tuple[str, Item | Malformed]]:
        """Each key with its item, or with why that cannot be opened: the oldest first, and the ready ones last."""
        for key in (*self.documents.keys(self.kind), *self.ready):
            try:
                yield key, self.get(key)
            except Malformed as error:
                yield key, error
            except NotFound:  # the other phone has just deleted it
                continue

    def titles(self, names: Mapping[str, str]) -> dict[str, str]:
        """Tells namesakes apart, by key: the ready or the oldest keeps its name, and the next is "Wolves (2)"."""
        titles: dict[str, str] = {}
        taken = set()
        for key in sorted(names, key=lambda key: key not in self.ready):
            numbered = (f"{names[key]} ({number})" if number > 1 else names[key] for number in count(1))
            titles[key] = next(title for title in numbered if title.casefold() not in taken)
            taken.add(titles[key].casefold())
        return {key: titles[key] for key in names}

    def get(self, key: str) -> Item:
        return self.get_with_revision(key)[0]

    def get_with_revision(self, key: str) -> tuple[Item, str]:
        if key in self.ready:
            return self.ready[key], ""
        stored = self._stored(key)
        item = self.parse(stored, f"A saved {self.noun}")
        # Earlier releases gave units and areas no ids. Until it is next saved, every phone is given the same ones.
        ids = [member or digest((key, place)) for place, (_, member) in enumerate(item.members)]
        return item.with_ids(key, ids), digest(stored)

    def shared(self, key: str) -> Item:
        """The item as it goes into a file, with whatever is stored apart from it."""
        return self.get(key)

    def add(self, item: Item) -> str:
        return self.receive(item)[0]

    def receive(self, item: Item) -> tuple[str, Arrival]:
        """Stores an item from a phone, a file or a backup, unless it is here already, and gives its key.

        It never overwrites. If another version holds the item's ids, the item is stored beside it with new ones.
        """
        with self.documents.transaction():
            is_taken = self._is_taken(item)
            for key in sorted(self.documents.keys(self.kind, item.name), key=lambda key: key != item.id):
                with suppress(Malformed):
                    stored = self.get(key)
                    if self._contents(stored) == self._contents(item) and self._absorb(stored, item, is_taken):
                        return key, "known"
            if len(keys := self.documents.keys(self.kind)) >= MAX_ITEMS:
                raise Refused(f"The table holds {MAX_ITEMS} {self.noun}s already. Delete one first.")
            key = (self._version_id(item) if is_taken else item.id) or ""
            key = new_id() if len(key) < MIN_ID_LETTERS or key in keys or key in self.ready else key
            self._put(key, _identified(_without_ids(item) if is_taken else item, key))
            return key, "second version" if is_taken else "new"

    def replace(self, key: str, item: Item, seen: str | None) -> None:
        """Raises Stale if `seen` is given, and is no longer the item's revision."""
        with self.documents.transaction():
            stored, earlier = self._stored(key), None
            with suppress(Malformed):
                earlier = self.get(key)
            item = _identified(item, key, earlier.members if earlier else ())
            check_fresh(seen, stored, self._document(item), f"The {self.noun}")
            self._put(key, item)

    def remove(self, key: str) -> None:
        with self.documents.transaction():
            self._stored(key)
            self.documents.remove(self.kind, key)

    def _is_taken(self, item: Item) -> bool:
        return item.id in self.documents.keys(self.kind)

    def _absorb(self, stored: Item, item: Item, is_taken: bool) -> bool:
        """Whether a stored item with the same contents may stand for one that has arrived."""
        return True

    def _document(self, item: Item) -> Item:
        return item

    def _put(self, key: str, item: Item) -> None:
        self.documents.put(self.kind, key, self._document(item))

    def _stored(self, key: str) -> object:
        if key in self.ready:
            raise Refused(f"That {self.noun} came with the companion and stays as it is. Save a copy instead.")
        if (plain := self.documents.get(self.kind, key)) is None:
            raise NotFound(f"There is no such {self.noun}. It may have been deleted.")
        return plain

    def _contents(self, item: Item) -> Item:
        return _without_ids(self._document(item))

    def _version_id(self, item: Item) -> str | None:
        """The id of an item that is kept beside another version. The table that it came from can know it again."""
        return item.id and digest((item.id, self._contents(item)))


def _without_ids(item: Item) -> Item:
    return item.with_ids(None, [None] * len(item.members))


def _identified(item: Item, key: str, earlier: Sequence[tuple[str, str | None]] = ()) -> Item:
    """Gives each member an id of its own. One that a script sent without any keeps that of its earlier namesake."""
    given = {member for _, member in item.members}
    ids: list[str | None] = []
    for name, member in item.members:
        spare = (old for namesake, old in earlier if namesake == name and old not in given and old not in ids)
        ids.append(member if member and member not in ids else next(spare, None) or new_id())
    return item.with_ids(key, ids)
