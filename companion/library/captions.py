"""The players' own captions for a battle report's pictures. They are a document of the match, so backups keep them."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from companion.engine.errors import NotFound, Refused
from companion.engine.revisions import check_fresh
from companion.report.battle_report import MAX_TURNS
from companion.store import Store
from companion.store.documents import Documents

KIND, FORMAT = "captions", 1


class _Captions(Struct, frozen=True):
    format: int
    turns: dict[int, str]
    """Turn 0 is the sides as they were set out."""


def read_captions(documents: Documents, match_id: str) -> dict[int, str]:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(documents.get(KIND, match_id), _Captions, str_keys=True).turns
    return {}


def write_caption(store: Store, match_id: str, turn: int, text: str, seen: str | None = None) -> None:
    """Sets one turn's caption, or with no text gives it the report's own again.

    `seen` is the digest of that caption alone, so two phones can write different ones at once.
    """
    if turn > min(store.matches.listing(match_id).turn, MAX_TURNS):
        raise NotFound("The report has no such turn.")
    with store.database.transaction():
        stored = store.documents.get(KIND, match_id)
        if isinstance(stored, dict) and stored.get("format") != FORMAT:
            raise Refused("These captions are from a newer release. Update the companion to change them.")
        captions = read_captions(store.documents, match_id)
        check_fresh(seen, captions.get(turn, ""), text, "That caption")
        kept = {each: words for each, words in sorted((captions | {turn: text}).items()) if words}
        store.documents.attach(KIND, match_id, _Captions(FORMAT, kept))
