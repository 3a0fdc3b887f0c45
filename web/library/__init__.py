"""The library's pages: every match, the players' standings, and each match's review. docs/review.md describes them."""

from contextlib import nullcontext
from typing import Annotated

import msgspec
from flask import Blueprint, Response, g, render_template, request, url_for
from msgspec import Meta, Struct, structs

from companion.engine.errors import Malformed
from companion.engine.parsing import MAX_BYTES
from companion.engine.prompt import counted
from companion.engine.registry import PACKAGES, game_named
from companion.engine.values import Text
from companion.library import copies
from companion.library.analyses import Reviewer
from companion.library.imports import RecordSource, add_record
from companion.library.search import Query, search
from companion.library.standings import Standings
from companion.report import wording
from companion.store.pictures import Pictures
from companion.store.staging import erase
from companion.table import Table
from web.bodies import accepts, json_body, json_response
from web.library import reporting, reviewing
from web.seats import Seats
from web.shell import Link, add_link
from web.transfers import spooled_body

MAX_PLAYERS = 200


class _Amendment(Struct, forbid_unknown_fields=True):
    title: Annotated[str, Meta(max_length=200)] | None = None
    note: Text | None = None
    deleted: bool | None = None
    seen: dict[str, str] = {}
    """The revisions of the title and the note that the sender last saw."""


def blueprint(table: Table, reviewer: Reviewer, pictures: Pictures) -> Blueprint:
    library = Blueprint("library", __name__, url_prefix="/library")
    add_link(library, Link("Library", "library.index", "bar", order=20))
    add_link(library, Link("Review", "library.review", "match", for_one_match=True))
    library.add_app_template_global(counted)
    _add_browsing(library, table, pictures)
    reviewing.add_routes(library, table, reviewer, pictures)
    reporting.add_routes(library, table.store)
    return library


def _add_browsing(library: Blueprint, table: Table, pictures: Pictures) -> None:
    store, matches, standings = table.store, table.store.matches, Standings(table.store)

    @library.get("")
    def index() -> str:
        query = _query()
        listings = [listing for listing in matches.listings() if g.role == "player" or not listing.deleted]
        just_deleted = request.args.get("deleted")
        return render_template(
            "library/index.html",
            query=query,
            found=search(listings, query),
            is_empty=not listings,
            games={name: game_named(name).title for name in PACKAGES},
            notice=" ".join(filter(None, (store.notice, pictures.trouble))),
            is_second_version=lambda match_id: matches.origin(match_id).match != match_id,
            unreadable=matches.unreadable,
            seats=Seats.of(table),
            just_deleted=next((each for each in listings if each.deleted and each.id == just_deleted), None),
            link=lambda **changes: url_for(".index", **msgspec.to_builtins(structs.replace(query, **changes))),
            wording=wording,
        )

    @library.get("/players")
    def players() -> str:
        return render_template(
            "library/players.html", tables=standings.tables(), most_players=MAX_PLAYERS, wording=wording
        )

    @library.post("")
    @accepts(MAX_BYTES)
    def import_to_library() -> Response:
        with spooled_body(store) as path:
            added = add_record(store, RecordSource.of_file(path), "library")
        match_id, was_deleted = added.listing.id, added.listing.deleted
        if was_deleted:
            matches.amend(match_id, deleted=False)
        if caught_up := bool(added.placement.tail):
            table.reload()
        is_new, both = not added.placement.was, added.placement.both
        news = {"brought_back": was_deleted, "caught_up": caught_up, "kept_both": both, "ignored": added.ignored}
        answer = {"id": match_id, "new": is_new} | {name: value for name, value in news.items() if value}
        return json_response(answer, 201 if is_new else 200)

    @library.patch("/<match_id>")
    def amend(match_id: str) -> Response:
        asked = json_body(_Amendment, "The change")
        title = asked.title and " ".join(asked.title.split())
        note = asked.note and asked.note.strip()
        with store.spare_room() if asked.deleted else nullcontext():
            # A script that does not ask leaves the table's own match where it is.
            if asked.deleted and ("replacing" in request.args or match_id != store.referees.current()):
                table.delete(match_id, request.args.get("replacing"))
            matches.amend(match_id, title=title, note=note, deleted=asked.deleted, seen=asked.seen)
        return Response(status=204)

    @library.delete("/<match_id>")
    def erase_for_good(match_id: str) -> Response:
        if matches.listing(match_id).deleted and store.referees.current() == match_id:  # a script left it there
            with store.spare_room():
                table.delete(match_id)
        erase(store, match_id)
        table.reload()
        return Response(status=204)

    @library.post("/<match_id>/recover")
    def recover(match_id: str) -> Response:
        return json_response({"id": copies.recover(store, match_id)}, 201)


def _query() -> Query:
    try:
        return msgspec.convert({name: value for name, value in request.args.items() if value}, Query, strict=False)
    except msgspec.ValidationError as error:
        raise Malformed(f"That search cannot be made: {str(error)[:200]}.") from None
