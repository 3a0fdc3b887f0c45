"""What the players add to a battle report: its introduction, its captions and their photos."""

from flask import Blueprint, Response, request
from msgspec import Struct

from calibration.decoding import MAX_UPLOAD_BYTES, shrink
from companion import jobs
from companion.engine.errors import Malformed
from companion.engine.revisions import digest
from companion.engine.values import Text
from companion.library.captions import read_captions, read_introduction, write_caption, write_introduction
from companion.store import Store, photos
from web.bodies import accepts, json_body, json_response
from web.shell import add_menu_entry
from web.transfers import spooled_body

MAX_PHOTO_BYTES = 300_000


class _Words(Struct, forbid_unknown_fields=True):
    text: Text
    seen: str | None = None


def add_routes(library: Blueprint, store: Store) -> None:
    add_menu_entry(library, "library/take_photo.html")

    @library.get("/<match_id>/introduction")
    def introduction(match_id: str) -> Response:
        return _words_response(read_introduction(store.documents, store.matches.listing(match_id).id))

    @library.put("/<match_id>/introduction")
    def set_introduction(match_id: str) -> Response:
        asked = json_body(_Words, "The introduction")
        write_introduction(store, match_id, asked.text.strip(), asked.seen)
        return introduction(match_id)

    @library.get("/<match_id>/captions/<int:turn>")
    def caption(match_id: str, turn: int) -> Response:
        return _words_response(read_captions(store.documents, store.matches.listing(match_id).id).get(turn, ""))

    @library.put("/<match_id>/captions/<int:turn>")
    def set_caption(match_id: str, turn: int) -> Response:
        asked = json_body(_Words, "The caption")
        write_caption(store, match_id, turn, asked.text.strip(), asked.seen)
        return caption(match_id, turn)

    @library.post("/<match_id>/photos")
    @accepts(MAX_UPLOAD_BYTES)
    def add_photo(match_id: str) -> Response:
        latest = store.matches.listing(match_id).turn  # before the upload, during which play goes on
        turn = request.args.get("turn", type=int) if "turn" in request.args else latest
        if turn is None or turn < 0:
            raise Malformed("A photo's turn is a whole number, from 0 up.")
        with spooled_body(store) as path:
            jpeg = jobs.run(shrink, path, MAX_PHOTO_BYTES, what="The photo")
        photo = photos.add_photo(store, match_id, min(turn, latest), jpeg)
        return json_response({"id": photo.id, "turn": photo.turn}, 201)

    @library.delete("/<match_id>/photos/<photo_id>")
    def remove_photo(match_id: str, photo_id: str) -> Response:
        photos.remove_photo(store, match_id, photo_id)
        return Response(status=204)


def _words_response(text: str) -> Response:
    return json_response({"text": text, "revision": digest(text)})
