"""Saved warbands: the editor, files in and out, and minis' portraits."""

from pathlib import Path
from typing import Any

import msgspec
from flask import Blueprint, Response, render_template, request, url_for
from msgspec import structs

from calibration.decoding import MAX_UPLOAD_BYTES, make_portrait
from companion import jobs
from companion.engine.errors import CompanionError, Malformed
from companion.engine.parsing import parse_json
from companion.engine.revisions import digest
from companion.engine.values import USUAL_COLOURS
from companion.games.teeny.portraits import MAX_PORTRAIT_BYTES, PORTRAIT_PIXELS, PORTRAIT_QUALITY
from companion.games.teeny.rules.setup import Setup
from companion.games.teeny.warbands import MAX_WARBAND_BYTES, SavedWarband, Veteran, Warbands, parse_warband
from companion.library.standings import Standings
from companion.store import Store
from companion.table import Table
from web.auth import may_see_camera
from web.bodies import accepts, jpeg_response, json_response
from web.shelf import attachment
from web.transfers import spooled_body

BLANK = SavedWarband(name="New warband", minis=tuple(Veteran(attack=2, speed=speed) for speed in (6, 5, 4, 3, 2)))


def add_routes(teeny: Blueprint, table: Table) -> None:
    warbands = Warbands(table.store.documents)
    _add_pages(teeny, table.store, warbands)
    _add_editing(teeny, table, warbands)
    _add_portraits(teeny, table, warbands)


def _add_pages(teeny: Blueprint, store: Store, warbands: Warbands) -> None:
    @teeny.get("/warbands/new")
    def new_warband() -> str:
        opened = {"warband": msgspec.to_builtins(BLANK), "revision": ""}
        return render_template("teeny/warband.html", key=None, opened=opened, records={})

    @teeny.get("/warbands/<key>")
    def edit_warband(key: str) -> str:
        opened = _opened(warbands, key)
        ids = [mini.get("id") for mini in opened["warband"]["minis"]]
        records = {
            record.veteran: {"summary": record.summary, "feat": record.feat, "match": record.feat_match}
            for record in Standings(store).tables().minis
            if record.veteran in ids
        }
        return render_template("teeny/warband.html", key=key, opened=opened, records=records)


def _add_editing(teeny: Blueprint, table: Table, warbands: Warbands) -> None:
    @teeny.get("/api/teeny/warbands")
    def list_warbands() -> Response:
        return json_response(warbands.by_name())

    @teeny.post("/api/teeny/warbands")
    @accepts(MAX_WARBAND_BYTES)
    def add_warband() -> Response:
        return json_response({"key": warbands.add(_sent_warband())}, 201)

    @teeny.get("/api/teeny/warbands/<key>")
    def show_warband(key: str) -> Response:
        return json_response(_opened(warbands, key))

    @teeny.get("/api/teeny/warbands/<key>.json")
    def download_warband(key: str) -> Response:
        warband = warbands.shared(key)
        text = msgspec.json.format(msgspec.json.encode(warband)) + b"\n"
        return attachment(text, warband.name, "json", "application/json")

    @teeny.get("/api/teeny/warbands/<key>.pdf")
    def print_warband(key: str) -> Response:
        """The warband as a PDF, with bases in the colours of the match on the table, since a club has one set."""
        warband, live = warbands.shared(key), table.snapshot.live
        colours = ",".join(live.match.outline.colours.values() if live else USUAL_COLOURS)
        pdf = jobs.run(_print_sheet, warband, colours, what="The sheet")
        return attachment(pdf, warband.name, "pdf", "application/pdf")

    @teeny.put("/api/teeny/warbands/<key>")
    @accepts(MAX_WARBAND_BYTES)
    def replace_warband(key: str) -> Response:
        warbands.replace(key, _sent_warband(), request.args.get("revision"))
        return json_response({"key": key})

    @teeny.delete("/api/teeny/warbands/<key>")
    def remove_warband(key: str) -> Response:
        warbands.remove(key)
        return Response(status=204)


def _add_portraits(teeny: Blueprint, table: Table, warbands: Warbands) -> None:
    store = table.store

    def of_match(match_id: str) -> dict[str, bytes]:
        setup = store.matches.opening(match_id, store.matches.listing(match_id).game).setup
        with_camera = may_see_camera(table, match_id)
        return warbands.portraits.of_match(match_id, setup, with_camera) if isinstance(setup, Setup) else {}

    @teeny.post("/api/teeny/portraits")
    @accepts(MAX_UPLOAD_BYTES)
    def crop_photo() -> Response:
        """Turns a photo into a portrait. It stores nothing: the portrait is saved with its warband."""
        with spooled_body(store) as path:
            return json_response({"portrait": jobs.run(_make_portrait, path, what="The photo")})

    @teeny.get("/api/teeny/portraits/<veteran>.jpg")
    def portrait(veteran: str) -> Response:
        return jpeg_response(warbands.portraits.get(veteran))

    @teeny.get("/api/matches/<match_id>/portraits")
    def match_portraits(match_id: str) -> Response:
        urls = {
            mini: url_for(".match_portrait", match_id=match_id, name=digest(jpeg))
            for mini, jpeg in of_match(match_id).items()
        }
        return json_response(urls)

    @teeny.get("/api/matches/<match_id>/portraits/<name>.jpg")
    def match_portrait(match_id: str, name: str) -> Response:
        found = next((jpeg for jpeg in of_match(match_id).values() if digest(jpeg) == name), None)
        return jpeg_response(found, cache_seconds=86400)  # its address names its content


def _opened(warbands: Warbands, key: str) -> dict[str, Any]:
    warband, revision = warbands.get_with_revision(key)
    return {"warband": msgspec.to_builtins(warbands.with_portraits(warband)), "revision": revision}


def _sent_warband() -> SavedWarband:
    warband = parse_warband(parse_json(request.get_data(), "The warband"))
    if not any(mini.portrait for mini in warband.minis):
        return warband
    return jobs.run(_with_sound_portraits, warband, what="The warband")


def _with_sound_portraits(warband: SavedWarband) -> SavedWarband:
    minis = []
    for number, mini in enumerate(warband.minis, 1):
        try:
            minis.append(structs.replace(mini, portrait=_make_portrait(mini.portrait)) if mini.portrait else mini)
        except CompanionError as error:
            raise Malformed(f"The portrait of mini {number} cannot be used. {error}") from None
    return structs.replace(warband, minis=tuple(minis))


def _print_sheet(warband: SavedWarband, colour_names: str) -> bytes:
    # OpenCV and ReportLab are slow to load, and only the child should wait for them.
    from calibration.colours import parse_colours
    from calibration.printable import printable_board
    from companion.games.teeny import handouts

    try:
        colours = parse_colours(colour_names)
    except Malformed:  # a script may start a match in any colours, but the camera could not tell these apart
        colours = parse_colours(",".join(USUAL_COLOURS))
    return printable_board(colours, handouts.pages([colour.hex for colour in colours], warband))


def _make_portrait(photo: Path | bytes) -> bytes:
    return make_portrait(photo, PORTRAIT_PIXELS, PORTRAIT_QUALITY, MAX_PORTRAIT_BYTES)
