"""Small JSON documents beside the matches, such as army lists, so that one backup holds everything."""

from typing import Any

import msgspec

from companion.revisions import check_fresh
from companion.store.database import Database


class Documents:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, kind: str, key: str) -> Any:
        """The document as plain JSON, or None."""
        rows = self._database.rows("SELECT body FROM documents WHERE kind = ? AND key = ?", kind, key)
        return msgspec.json.decode(rows[0][0]) if rows else None

    def all(self, kind: str) -> dict[str, Any]:
        rows = self._database.rows("SELECT key, body FROM documents WHERE kind = ? ORDER BY key", kind)
        return {key: msgspec.json.decode(body) for key, body in rows}

    def put(self, kind: str, key: str, document: object, seen: str | None = None, what: str = "It") -> None:
        """Stores a document. Raises Stale if `seen` is given, and is no longer the stored document's revision."""
        with self._database.transaction() as sql:
            if seen is not None:
                check_fresh(seen, self.get(kind, key), document, what)
            sql.execute("REPLACE INTO documents VALUES (?, ?, ?)", (kind, key, msgspec.json.encode(document).decode()))

    def remove(self, kind: str, key: str) -> None:
        with self._database.transaction() as sql:
            sql.execute("DELETE FROM documents WHERE kind = ? AND key = ?", (kind, key))
