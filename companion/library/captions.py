"""The players' own introduction and captions for a battle report. They are a document, so backups keep them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec
from msgspec import Struct

from companion.engine.errors import NotFound, Refused
from companion.engine.revisions import check_fresh
from companion.report.battle_report import MAX_TURNS
from companion.store import Store
from companion.store.documents import Documents

KIND, FORMAT = "captions", 1


class _Captions(Struct, omit_defaults=True):
    format: int
    turns: dict[int, str]
    """Turn 0 is the sides as they were set out."""
    introduction: str = ""


def read_captions(documents: Documents, match_id: str) -> dict[int, str]:
    return _read(documents, match_id).turns


def read_introduction(documents: Documents, match_id: str) -> str:
    return _read(documents, match_id).introduction


def write_caption(store: Store, match_id: str, turn: int, text: str, seen: str | None = None) -> None:
    """Sets one turn's caption, or with no text gives it the report's own again.

    `seen` is the digest of that caption alone, so two phones can write different ones at once.
    """
    if turn > min(store.matches.listing(match_id).turn, MAX_TURNS):
        raise NotFound("The report has no such turn.")
    with _editing(store, match_id) as captions:
        check_fresh(seen, captions.turns.get(turn, ""), text, "That caption")
        captions.turns = {each: words for each, words in sorted((captions.turns | {turn: text}).items()) if words}


def write_introduction(store: Store, match_id: str, text: str, seen: str | None = None) -> None:
    """As `write_caption`, for the words that open the report."""
    with _editing(store, store.matches.listing(match_id).id) as captions:
        check_fresh(seen, captions.introduction, text, "The introduction")
        captions.introduction = text


def _read(documents: Documents, match_id: str) -> _Captions:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(documents.get(KIND, match_id), _Captions, str_keys=True)
    return _Captions(FORMAT, {})


@contextmanager
def _editing(store: Store, match_id: str) -> Iterator[_Captions]:
    with store.database.transaction():
        stored = store.documents.get(KIND, match_id)
        if isinstance(stored, dict) and stored.get("format") != FORMAT:
            raise Refused("These captions are from a newer release. Update the companion to change them.")
        yield (captions := _read(store.documents, match_id))
        store.documents.attach(KIND, match_id, captions)
