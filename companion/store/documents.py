"""Small JSON documents beside the matches, such as army lists, so that one backup holds everything.

A document whose key is a match's id belongs to that match: it is restored and erased with it.
"""

import logging
from contextlib import AbstractContextManager
from typing import Any

import msgspec

from companion.store.database import Database

log = logging.getLogger(__name__)


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database

    def transaction(self) -> AbstractContextManager[object]:
        """Makes several reads and writes one step, which no other writer comes between."""
        return self._database.transaction()

    def get(self, kind: str, key: str) -> Any:
        """The document as plain JSON, or None if there is none that can be read."""
        rows = self._database.rows("SELECT CAST(body AS BLOB) FROM documents WHERE kind = ? AND key = ?", kind, key)
        try:
            return msgspec.json.decode(rows[0][0]) if rows else None
        except (ValueError, RecursionError):
            log.warning("The stored %s %r is damaged, and is passed over.", kind, key)
            return None

    def keys(self, kind: str, mentioning: str | None = None) -> list[str]:
        """The keys of one kind, oldest first; or only of the documents that have that very string in them."""
        query = "SELECT key FROM documents WHERE kind = ? AND (?2 IS NULL OR instr(body, ?2)) ORDER BY rowid"
        return [key for (key,) in self._database.rows(query, kind, mentioning and as_text(mentioning))]

    def matches_mentioning(self, text: str) -> list[str]:
        """The ids of the matches whose set-ups have that very string in them."""
        query = "SELECT match_id FROM setups WHERE instr(setup, ?)"
        return [match_id for (match_id,) in self._database.rows(query, as_text(text))]

    def put(self, kind: str, key: str, document: object) -> None:
        with self._database.transaction() as sql:
            query = "INSERT INTO documents VALUES (?, ?, ?) ON CONFLICT (kind, key) DO UPDATE SET body = excluded.body"
            sql.execute(query, (kind, key, as_text(document)))

    def attach(self, kind: str, match_id: str, document: object) -> None:
        """Stores a document of a match, unless the match has been erased while the document was being made."""
        with self._database.transaction():
            if self._database.rows("SELECT 1 FROM matches WHERE id = ?", match_id):
                self.put(kind, match_id, document)

    def remove(self, kind: str, key: str) -> None:
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM documents WHERE kind = ? AND key = ?", (kind, key))


def as_text(value: object) -> str:
    return msgspec.json.encode(value).decode()
