"""Small JSON documents beside the matches, such as army lists, so that one backup holds everything.

A document whose key is a match's id belongs to that match: it is restored and erased with it.
"""

import logging
from contextlib import AbstractContextManager
from typing import Any

import msgspec

from companion.engine.revisions import check_fresh, digest
from companion.store.database import Database

log = logging.getLogger(__name__)

LINEAGE = "lineage:"
"""With a document's kind after it, the kind of that document's lineage."""
MAX_LINEAGE = 100


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database

    def transaction(self) -> AbstractContextManager[object]:
        """Makes several reads and writes one step, which no other writer comes between."""
        return self._database.transaction()

    def get(self, kind: str, key: str) -> Any:
        """The document as plain JSON, or None if there is none that can be read."""
        rows = self._database.rows("SELECT CAST(body AS BLOB) FROM documents WHERE kind = ? AND key = ?", kind, key)
        return _decode(kind, key, rows[0][0]) if rows else None

    def all(self, kind: str) -> dict[str, Any]:
        rows = self._database.rows("SELECT key, CAST(body AS BLOB) FROM documents WHERE kind = ? ORDER BY key", kind)
        return {key: document for key, body in rows if (document := _decode(kind, key, body)) is not None}

    def keys(self, kind: str) -> list[str]:
        return [key for (key,) in self._database.rows("SELECT key FROM documents WHERE kind = ? ORDER BY key", kind)]

    def put(self, kind: str, key: str, document: object, seen: str | None = None, what: str = "It") -> None:
        """Stores a document. Raises Stale if `seen` is given, and is no longer the stored document's revision."""
        with self._database.transaction():
            stored = self.get(kind, key)
            check_fresh(seen, stored, document, what)
            if stored is not None:
                self.extend_lineage(kind, key, stored, document)
            self.replace(kind, key, document)

    def replace(self, kind: str, key: str, document: object) -> None:
        """Stores a document and notes nothing in its lineage, as suits a cache."""
        with self._database.transaction() as sql:
            sql.execute("REPLACE INTO documents VALUES (?, ?, ?)", (kind, key, msgspec.json.encode(document).decode()))

    def remove(self, kind: str, key: str) -> None:
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM documents WHERE kind IN (?, ?) AND key = ?", (kind, LINEAGE + kind, key))

    def lineage(self, kind: str, key: str, current: object) -> list[str]:
        """A name for each of a value's latest versions, ending with `current`'s.

        Each name is a digest of its version and of the name before it. So a restore can tell which of two copies was
        edited from the other, which a Pi's clock cannot.
        """
        names = self.get(LINEAGE + kind, key)
        return names if isinstance(names, list) and names else [digest(current)]

    def extend_lineage(self, kind: str, key: str, old: object, new: object) -> None:
        if digest(old) != digest(new):
            names = self.lineage(kind, key, old)
            self.replace(LINEAGE + kind, key, [*names, digest((names[-1], new))][-MAX_LINEAGE:])


def _decode(kind: str, key: str, body: bytes) -> Any:
    try:
        return msgspec.json.decode(body)
    except (ValueError, RecursionError):
        log.warning("The stored %s %r is damaged, and is passed over.", kind, key)
        return None
