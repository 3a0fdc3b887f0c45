"""What Teeny's players save between matches, as a restore and an upgrade need to know it."""

from functools import partial

from companion.engine.revisions import digest
from companion.games.teeny import portraits, scenarios, warbands
from companion.games.teeny.warbands import Warbands, is_made_of_name
from companion.library import seasons
from companion.store.database import Database
from companion.store.documents import Documents, as_text

SHELVES = (Warbands, scenarios.open_shelf, partial(seasons.open_shelf, "teeny"))
KINDS = (warbands.KIND, portraits.KIND, scenarios.KIND, seasons.kind_of("teeny"))
"""The kinds of document that the shelves look after."""


def migrate(database: Database, documents: Documents) -> None:
    """Replaces each id that was made of a mini's name, wherever it is stored, so that its record and portrait follow.

    The new id comes from the old one and something random that is this table's own. Another table's namesake thus gets
    another, while this table's old backups get the same.
    """
    salt = documents.get("table", "access") or database.rows("SELECT id FROM matches ORDER BY number LIMIT 1")
    for key, warband in Warbands(documents).by_name().items():
        old_ids = [
            veteran
            for name, veteran in warband.members
            if veteran
            and any(is_made_of_name(veteran, warband.name, each) for each in {name, *_names(database, veteran)})
        ]
        with database.transaction() as sql:
            for old in (*old_ids, key) if old_ids else ():
                new = digest((old, salt))
                quoted = (as_text(old), as_text(new))
                sql.execute("UPDATE setups SET setup = replace(setup, ?1, ?2) WHERE instr(setup, ?1)", quoted)
                sql.execute("UPDATE documents SET body = replace(body, ?, ?) WHERE kind = ?", (*quoted, warbands.KIND))
                sql.execute("UPDATE documents SET key = ? WHERE key = ?", (new, old))


def _names(database: Database, veteran: str) -> list[str]:
    """What a saved mini was called in each of its matches."""
    query = (
        "SELECT coalesce(json_extract(setup, path || '.name'), '') FROM setups, json_tree(setup)"
        " WHERE instr(setup, ?1) AND json_valid(setup) AND key = 'veteran' AND value = ?1"
    )
    return [name for (name,) in database.rows(query, veteran)]
