"""Starting a battle from lists, a late Slow or Flaw, its map and ledger, and keeping its sides as lists."""

from itertools import pairwise
from typing import IO, Literal, TypeVar

import msgspec
from flask import Blueprint, Response, render_template, request
from msgspec import Struct

from companion.engine.errors import Malformed, NotFound, Refused, Stale
from companion.engine.match import Match
from companion.engine.parsing import check
from companion.engine.record import opening_record
from companion.engine.values import Name, Refusal, Side
from companion.games.narrative import review
from companion.games.narrative.lists import read_json_list
from companion.games.narrative.lists.battles import Entrant, army_of, battle, battlefield_of, ready_battle
from companion.games.narrative.lists.formats import Army, Battlefield, List
from companion.games.narrative.lists.ready import BATTLES
from companion.games.narrative.lists.shelf import index_of
from companion.games.narrative.rules import object_late
from companion.games.narrative.rules.commands import Flaw, Slow
from companion.games.narrative.rules.setup import Setup, Switches
from companion.games.narrative.rules.state import as_side
from companion.library.shelf import Shelf
from companion.store import Store
from companion.table import Table
from web.bodies import jpeg_response, json_body, json_response
from web.seats import asked_key, asked_placing
from web.transfers import produce, send

Wanted = TypeVar("Wanted", Army, Battlefield)

MAP_CACHE_SECONDS = 24 * 3600
"""A battle's map never changes."""


class _Side(Struct, frozen=True, forbid_unknown_fields=True):
    army: Name | None = None
    name: Name | None = None
    colour: Name | None = None


class _BattleRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """A request for a new battle. Lists are given by their keys."""

    A: _Side = _Side()
    B: _Side = _Side()
    battlefield: Name | None = None
    switches: Switches | None = None
    guided: bool = False
    free: bool = False
    ready: Name | None = None
    """The name of a ready battle, which brings its own armies, battlefield and objectives."""


class _Late(Struct, frozen=True, forbid_unknown_fields=True):
    command: Slow | Flaw
    revision: int


def find_battle(table: Table, match_id: str) -> Match:
    """Returns a stored match of this game. Raises NotFound."""
    match = table.open_match(match_id).match
    if not isinstance(match.setup, Setup):
        raise NotFound("That match is of another game.")
    return match


def add_routes(narrative: Blueprint, table: Table, shelf: Shelf[List]) -> None:
    def find_list(key: str | None, kind: type[Wanted]) -> Wanted | None:
        found = shelf.get(key) if key else None
        if found is None or isinstance(found, kind):
            return found
        raise Malformed(f"{found.name} is not {'an army list' if kind is Army else 'a battlefield'}.")

    def entrant(side: _Side) -> Entrant:
        return Entrant(find_list(side.army, Army), side.name, side.colour)

    def set_up(order: _BattleRequest) -> Setup:
        entrants: dict[Side, Entrant] = {"A": entrant(order.A), "B": entrant(order.B)}
        if not order.ready:
            return battle(entrants, find_list(order.battlefield, Battlefield), order.switches, order.guided, order.free)
        if not (ready := next((each for each in BATTLES if each.name == order.ready), None)):
            raise NotFound(f"The ready battles are {', '.join(each.name for each in BATTLES)}.")
        return ready_battle(ready, entrants, order.switches, order.free)

    @narrative.get("/new/narrative")
    def setup() -> str:
        return render_template("narrative/setup.html", battles=BATTLES, index=index_of(shelf))

    @narrative.post("/api/narrative/battles")
    def start() -> Response:
        order: _BattleRequest = json_body(_BattleRequest, "The battle")
        record = opening_record("narrative", set_up(order))
        started = table.start(record, source_id=asked_key(), **asked_placing(table))
        return json_response({"id": started.id}, 201)

    @narrative.post("/api/narrative/battles/<match_id>/late")
    def late(match_id: str) -> Response:
        asked: _Late = json_body(_Late, "The Slow or Flaw")
        match = find_battle(table, match_id)
        if match.revision != asked.revision:
            raise Stale("The match has moved on since you looked.")
        steps = pairwise(match.now.backwards())
        played = ((before.state, after.entry.command) for after, before in steps if after.entry)
        if isinstance(commands := object_late(played, asked.command), Refusal):
            raise Refused(commands.why)
        return json_response({"revision": table.submit(match_id, commands, asked.revision).match.revision})

    @narrative.get("/api/narrative/battles/<match_id>/picture")
    def picture(match_id: str) -> Response:
        return jpeg_response(find_battle(table, match_id).setup.picture, MAP_CACHE_SECONDS)

    @narrative.get("/api/narrative/battles/<match_id>/ledger")
    def ledger(match_id: str) -> Response:
        find_battle(table, match_id)
        return send(produce(table.store, _write_ledger, match_id), "application/json")

    @narrative.post("/api/narrative/battles/<match_id>/lists/<any(A, B, battlefield):part>")
    def keep(match_id: str, part: str) -> Response:
        """Saves a side or the battlefield as it was when the set-up ended or, with `?as=now`, as it now stands."""
        now = check(request.args.get("as"), Literal["now"] | None, "`as`") is not None
        match = find_battle(table, match_id)
        state = match.state
        if state.stage:
            raise Refused("First finish the set-up.")
        for moment in () if now else match.now.backwards():  # which never holds all of a long battle's states
            state = state if moment.state.stage else moment.state
        setup = match.setup
        built = battlefield_of(setup, state) if part == "battlefield" else army_of(setup, state, as_side(part), now)
        return json_response({"key": shelf.add(read_json_list(msgspec.json.encode(built)))}, 201)


def _write_ledger(store: Store, match_id: str, out: IO[bytes]) -> None:
    out.write(msgspec.json.encode(review.ledger(store.matches.load(match_id))))
