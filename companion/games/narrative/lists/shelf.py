"""The table's army lists and battlefields: those that came with it, and those that the players have saved."""

from msgspec import Struct, structs

from companion.engine.errors import Malformed
from companion.games.narrative.lists.formats import Army, List, as_list
from companion.games.narrative.lists.ready import READY
from companion.library.shelf import Shelf
from companion.store.documents import Documents

KIND = "narrative-list"
MAX_BLURB_CHARACTERS = 200


class Summary(Struct, frozen=True):
    """What a menu shows of a list. The lists themselves would not all fit in a small Pi's memory."""

    key: str
    name: str
    blurb: str
    size: int
    """Its living units or its areas."""
    is_large: bool = False
    title: str = ""


class Index(Struct, frozen=True):
    """The players' own lists by name, and then the ready ones."""

    armies: list[Summary]
    fields: list[Summary]
    unreadable: dict[str, str]
    """Why the list with each of these keys cannot be opened."""


def open_shelf(documents: Documents) -> Shelf[List]:
    return Shelf(documents, KIND, "list", as_list, READY)


def index_of(shelf: Shelf[List]) -> Index:
    index = Index([], [], {})
    for key, saved in shelf.browse():
        if isinstance(saved, Malformed):
            index.unreadable[key] = str(saved)
        else:
            (index.armies if isinstance(saved, Army) else index.fields).append(_summarise(key, saved))
    for summaries in (index.armies, index.fields):
        titles = shelf.titles({each.key: each.title for each in summaries})
        summaries[:] = (structs.replace(each, title=titles[each.key]) for each in summaries)
        summaries.sort(key=lambda each: (True, "") if each.key in READY else (False, each.name.casefold()))
    return index


def _summarise(key: str, saved: List) -> Summary:
    if isinstance(saved, Army):
        return Summary(key, saved.name, saved.text[:MAX_BLURB_CHARACTERS], len(saved.living), title=saved.title)
    return Summary(key, saved.name, saved.terrain[:MAX_BLURB_CHARACTERS], len(saved.areas), saved.is_large, saved.name)
