"""The table's army lists and battlefields: those that came with it, and those that the players have saved."""

import threading

from msgspec import Struct

from companion.errors import Malformed, NotFound, Refused
from companion.games.narrative.lists.formats import Army, List, as_list
from companion.games.narrative.lists.ready import READY
from companion.revisions import digest
from companion.store.documents import Documents

KIND = "narrative-list"
MAX_LISTS = 500
MAX_BLURB_CHARACTERS = 200


class Summary(Struct, frozen=True):
    """What a menu shows of a list. The lists themselves would not all fit in a small Pi's memory."""

    key: str
    name: str
    blurb: str
    size: int
    """Its units or its areas."""
    is_large: bool = False


class Index(Struct, frozen=True):
    """The players' own lists by name, and then the ready ones."""

    armies: list[Summary]
    fields: list[Summary]
    unreadable: dict[str, str]
    """Why the list with each of these keys cannot be opened."""


class Shelf:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._writing = threading.Lock()

    def index(self) -> Index:
        index = Index([], [], {})
        for key in (*self._documents.keys(KIND), *READY):
            try:
                saved = self.get(key)
            except Malformed as error:
                index.unreadable[key] = str(error)
            except NotFound:  # the other phone has just deleted it
                continue
            else:
                (index.armies if isinstance(saved, Army) else index.fields).append(_summarise(key, saved))
        for summaries in (index.armies, index.fields):
            summaries.sort(key=lambda each: (True, "") if each.key in READY else (False, each.name.casefold()))
        return index

    def get(self, key: str) -> List:
        return self.get_with_revision(key)[0]

    def get_with_revision(self, key: str) -> tuple[List, str]:
        if key in READY:
            return READY[key], ""
        stored = self._stored(key)
        return as_list(stored, "A saved list"), digest(stored)

    def add(self, saved: List) -> str:
        """Stores a list and returns its key. A list that is added twice is stored once."""
        key = revision = digest(saved)
        with self._writing:
            while (stored := self._documents.get(KIND, key)) is not None:
                if digest(stored) == revision:
                    return key
                key = digest(key)  # that list began as this one, and has been edited since
            if len(self._documents.keys(KIND)) >= MAX_LISTS:
                raise Refused(f"The table holds {MAX_LISTS} lists already. Delete one first.")
            self._documents.put(KIND, key, saved)
        return key

    def replace(self, key: str, saved: List, seen: str | None) -> None:
        """Raises Stale if `seen` is given, and is no longer the list's revision."""
        with self._writing:
            self._stored(key)
            self._documents.put(KIND, key, saved, seen, "The list")

    def remove(self, key: str) -> None:
        with self._writing:
            self._stored(key)
            self._documents.remove(KIND, key)

    def _stored(self, key: str) -> object:
        if key in READY:
            raise Refused("That list came with the companion and stays as it is. Save a copy instead.")
        if (plain := self._documents.get(KIND, key)) is None:
            raise NotFound("There is no such army list or battlefield. It may have been deleted.")
        return plain


def _summarise(key: str, saved: List) -> Summary:
    if isinstance(saved, Army):
        return Summary(key, saved.name, saved.text[:MAX_BLURB_CHARACTERS], len(saved.units))
    return Summary(key, saved.name, saved.terrain[:MAX_BLURB_CHARACTERS], len(saved.areas), saved.is_large)
