"""Matches over HTTP, for scripts and the page alike. docs/api.md is the reference."""

import secrets
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Any, Literal

from flask import Blueprint, Response, request
from msgspec import Meta, Struct
from msgspec.structs import replace

from companion.engine.errors import Malformed, Refused, Stale
from companion.engine.parsing import MAX_BYTES, check
from companion.engine.record import parse_command
from companion.engine.values import Roll, Undo
from companion.library import copies
from companion.library.imports import RecordSource
from companion.table import InPlay, LiveMatch, Table
from web.bodies import accepts, json_body, json_response
from web.events import log_page
from web.seats import asked_key, asked_placing
from web.transfers import produce, send, spooled_body, write_record

MAX_COMMANDS_A_TAP = 200


class _Seen(Struct):
    """How the match stood when the sender last looked."""

    revision: int | None = None
    height: int | None = None


class _Tap(Struct, forbid_unknown_fields=True):
    commands: Annotated[list[Any], Meta(min_length=1, max_length=MAX_COMMANDS_A_TAP)]
    revision: int | None = None


class _Answer(Struct):
    button: Literal["OK", "NEXT"]
    lines: tuple[str, ...]
    """The question, as the table's screen put it."""


def blueprint(table: Table) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api/matches")
    store = table.store

    @api.app_errorhandler(InPlay)
    def name_match_in_play(error: InPlay) -> Response:
        return json_response({"error": str(error), "in_play": error.match_id}, 409)

    @api.post("")
    @accepts(MAX_BYTES)
    def start() -> Response:
        with spooled_body(store) as path:
            added = copies.start_record(
                table, RecordSource.of_file(path), source_id=asked_key(), **asked_placing(table)
            )
        return _state_response(table.open_match(added.listing.id), 201, added.ignored)

    @api.get("/<match_id>")
    def show(match_id: str) -> Response:
        return _state_response(table.open_match(match_id))

    @api.post("/<match_id>/commands")
    def command(match_id: str) -> Response:
        game = table.open_match(match_id).match.game
        plain = json_body(dict[str, Any], "The command")
        revision = check(plain, _Seen, "The command").revision
        asked = parse_command(game, {key: value for key, value in plain.items() if key.lower() != "revision"})
        return _state_response(table.submit(match_id, [asked], revision))

    @api.post("/<match_id>/taps")
    def tap(match_id: str) -> Response:
        game = table.open_match(match_id).match.game
        tapped = json_body(_Tap, "The tap")
        commands = [parse_command(game, plain, f"Command {number}") for number, plain in enumerate(tapped.commands, 1)]
        if any(isinstance(later, Undo) and not isinstance(earlier, Undo) for earlier, later in pairwise(commands)):
            raise Malformed("An undo must come before the other commands of its tap.")
        return _state_response(table.submit(match_id, commands, tapped.revision))

    @api.post("/<match_id>/roll")
    def roll(match_id: str) -> Response:
        seen, live = json_body(_Seen) if request.get_data() else _Seen(), table.open_match(match_id)
        if seen.revision not in (None, live.match.revision):
            raise Stale("The match has moved on since you looked.")
        if not live.prompt.die:
            raise Refused("No die is awaited.")
        face = secrets.choice(live.prompt.die.faces)
        commands = [replace(each, by_table=True) if isinstance(each, Roll) else each for each in face.commands]
        return _state_response(table.submit(match_id, commands, live.match.revision))

    @api.post("/<match_id>/undo")
    def undo(match_id: str) -> Response:
        seen = json_body(_Seen) if request.get_data() else _Seen()
        return _state_response(table.undo(match_id, seen.revision, seen.height))

    @api.post("/<match_id>/answers")
    def answer(match_id: str) -> Response:
        given = json_body(_Answer, "The answer")
        return _state_response(table.answer(match_id, given.lines, given.button))

    @api.get("/<match_id>/catch-up")
    def catch_up(match_id: str) -> Response:
        live = table.open_match(match_id)
        return json_response({"revision": live.match.revision, "choices": live.referee.catch_up()})

    @api.post("/<match_id>/resume")
    def resume(match_id: str) -> Response:
        return _state_response(table.resume(match_id, **asked_placing(table)))

    @api.route("/<match_id>/devices", methods=["PUT", "DELETE"])
    def move(match_id: str) -> Response:
        return _state_response(table.move(match_id, to_devices=request.method == "PUT"))

    @api.post("/<match_id>/put-aside")
    def put_aside(match_id: str) -> Response:
        table.put_aside(store.matches.listing(match_id).id)
        return Response(status=204)

    @api.post("/<match_id>/rematch")
    def rematch(match_id: str) -> Response:
        return _state_response(copies.start_rematch(table, match_id, **asked_placing(table)), 201)

    @api.get("/<match_id>/log")
    def log(match_id: str) -> Response:
        return json_response(log_page(table.open_match(match_id).match, request.args.get("before", type=int)))

    @api.get("/<match_id>/record")
    def record(match_id: str) -> Response:
        return send(produce(store, write_record, match_id), "application/json")

    return api


def _state_response(live: LiveMatch, status: int = 200, ignored: Sequence[str] = ()) -> Response:
    match = live.match
    answer = {"id": live.id, "revision": match.revision, "state": match.game.describe(match.state)}
    return json_response(answer | ({"ignored": ignored} if ignored else {}), status)
