"""What the narrative game's players save between battles, as a restore and an upgrade need to know it."""

from contextlib import suppress
from functools import partial

import msgspec

from companion.engine.errors import Malformed
from companion.games.narrative.lists import gangs
from companion.games.narrative.lists.formats import as_list
from companion.games.narrative.lists.shelf import KIND, open_shelf
from companion.games.narrative.rules.setup import Setup
from companion.library import seasons
from companion.store.database import Database
from companion.store.documents import Documents, as_text

SHELVES = (open_shelf, partial(seasons.open_shelf, "narrative"))
KINDS = (KIND, seasons.kind_of("narrative"))
JOINS = {gangs.KIND: gangs.join}
"""How each of these kinds of a match's documents takes in a backup's version."""


def migrate(database: Database, documents: Documents) -> None:
    """Stores each map again as it is now read, which is without the place where it was photographed."""
    for key in documents.keys(KIND, mentioning="picture"):
        with suppress(Malformed):
            documents.put(KIND, key, as_list(documents.get(KIND, key)))
    for match_id in documents.matches_mentioning("picture"):
        with suppress(msgspec.DecodeError), database.transaction() as sql:
            [(stored,)] = sql.execute("SELECT setup FROM setups WHERE match_id = ?", (match_id,))
            setup = as_text(msgspec.json.decode(stored, type=Setup))
            sql.execute("UPDATE setups SET setup = ? WHERE match_id = ?", (setup, match_id))
