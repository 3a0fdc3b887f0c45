"""The screen after a battle, on which each player settles what their gang carries on with."""

from flask import Blueprint, Response, render_template, request

from companion.engine.errors import Refused
from companion.engine.revisions import digest
from companion.engine.values import SIDES, Side
from companion.games.narrative.lists.formats import List
from companion.games.narrative.lists.gangs import Fates, gang_after, list_counters, settle
from companion.games.narrative.rules.counters import MAX_HELD
from companion.games.narrative.rules.state import as_side
from companion.library.seasons import Seasons
from companion.library.seasons.playing import find_later_fixture
from companion.library.shelf import Shelf
from companion.table import Table
from web.bodies import json_body, json_response
from web.narrative.battles import find_battle


def add_routes(narrative: Blueprint, table: Table, shelf: Shelf[List]) -> None:
    documents, seasons = table.store.documents, Seasons(table.store.documents)

    def explain_if_too_late(match_id: str, side: Side) -> str | None:
        later = find_later_fixture(table.store, seasons, match_id, side)
        return f"This gang has gone on to {later.title}, so settle it after that battle." if later else None

    @narrative.get("/battles/<match_id>/gangs")
    def aftermath(match_id: str) -> str:
        match = find_battle(table, match_id)
        gangs = {side: gang_after(documents, match_id, match, side) for side in SIDES}
        return render_template(
            "narrative/gangs.html",
            match_id=match_id,
            names=match.outline.names,
            gangs=gangs,
            too_late={side: explain_if_too_late(match_id, side) for side in SIDES},
            season=seasons.find_key(match_id),
            list_counters=list_counters,
            digest=digest,
            most=MAX_HELD,
        )

    @narrative.put("/api/narrative/battles/<match_id>/gangs/<any(A, B):part>")
    def settle_gang(match_id: str, part: str) -> Response:
        match, side, fates = find_battle(table, match_id), as_side(part), json_body(Fates, "The gang")
        if why := explain_if_too_late(match_id, side):
            raise Refused(why)
        with documents.transaction():
            gang = settle(documents, match_id, match, side, fates, request.args.get("seen"))
            key = shelf.add(gang) if "list" in request.args else None
        return json_response({"seen": digest(gang), "key": key})
