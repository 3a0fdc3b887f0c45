"""Brings what earlier releases stored up to date. Each step may be taken twice, since a rescue takes them all."""

from contextlib import suppress

from companion.engine.registry import import_parts
from companion.store.database import VERSION, Database
from companion.store.documents import Documents
from companion.store.matches import Matches, Unreadable, append

_DROP_LEFTOVERS = """
    DELETE FROM documents WHERE kind LIKE 'lineage:%'
    OR kind IN ('review', 'match-figures', 'match-portraits', 'played-on') AND key NOT IN (SELECT id FROM matches)
"""
# Format 1 did not name a copy's source. That is the oldest match with the very same set-up and first entry.
_FIND_FAMILIES = """
    UPDATE documents SET body = json_set(body, '$.format', 2, '$.match', key, '$.family', coalesce((
        SELECT id FROM matches JOIN setups ON setups.match_id = id JOIN entries ON entries.match_id = id
        WHERE setup = (SELECT setup FROM setups WHERE match_id = key)
            AND (command, events, coalesce(entries.seconds, 0))
            = (SELECT command, events, coalesce(seconds, 0) FROM entries WHERE match_id = key AND revision = 1)
        ORDER BY number LIMIT 1
    ), key)) WHERE kind = 'played-on' AND CASE WHEN json_valid(body) THEN json_extract(body, '$.format') END = 1
"""


def migrate(database: Database) -> None:
    matches = Matches(database)
    with database.transaction() as sql:
        sql.execute(_DROP_LEFTOVERS)
        sql.execute(_FIND_FAMILIES)
        for part in import_parts("shelves"):
            part.migrate(database, Documents(database))
        for listing in matches.listings():
            if listing.name_a.casefold() == listing.name_b.casefold():
                with suppress(Unreadable):
                    append(sql, listing.id, matches.load(listing.id), [])
        sql.execute(f"PRAGMA user_version = {VERSION}")
