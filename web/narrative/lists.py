"""Army lists and battlefields: the editor with its trait builder, a battlefield's picture, and files in and out."""

from collections.abc import Callable, Container
from typing import Any, TypeVar

import msgspec
from flask import Blueprint, Response, render_template, request
from msgspec import Struct

from calibration.decoding import MAX_UPLOAD_BYTES, shrink
from companion import jobs
from companion.engine.errors import Malformed
from companion.engine.parsing import check
from companion.engine.text import CODE_PAGES
from companion.engine.values import Name, Side
from companion.games.narrative.lists import MAX_LIST_BYTES, ListFile, read_json_list, read_list
from companion.games.narrative.lists.catalogue import CATALOGUE
from companion.games.narrative.lists.formats import Army, Battlefield, Fighter, List, ListedArea, written
from companion.games.narrative.lists.ready import READY
from companion.games.narrative.lists.shelf import Index, index_of
from companion.games.narrative.lists.spreadsheet import AmbiguousRepeats, Repeats, to_csv
from companion.games.narrative.rules.guide import advantages_at_stake
from companion.games.narrative.rules.setup import MAX_PICTURE_BYTES, Area
from companion.games.narrative.rules.state import State
from companion.games.narrative.rules.traits import Trait, warn_of
from companion.games.narrative.rules.wording import describe_trait, menus
from companion.library.shelf import Shelf
from companion.table import Table
from web.bodies import accepts, json_body, json_response
from web.seats import find_phones_match
from web.shelf import attachment, file_name
from web.transfers import spooled_body

Read = TypeVar("Read")

GUESS = "auto"
MAX_PREVIEW_NAMES = 10
MEMORY_PER_BYTE = 32
"""What reading a list may take, as a multiple of its size."""
_FORMS: dict[str, tuple[Callable[[List], bytes], str]] = {
    "json": (written, "application/json"),
    "csv": (to_csv, "text/csv"),
}


def add_routes(narrative: Blueprint, table: Table, shelf: Shelf[List]) -> None:
    @narrative.app_template_global()
    def narrative_lists() -> tuple[Index, Container[str]]:
        return index_of(shelf), READY

    @narrative.get("/lists/new/<any(army, battlefield):kind>")
    def blank(kind: str) -> str:
        if kind == "army":
            return _render_editor(None, Army("New army", (Fighter("Unit 1"),)), "")
        return _render_editor(None, Battlefield("New battlefield", (ListedArea("Area 1"),)), "")

    @narrative.get("/lists/<key>")
    def editor(key: str) -> str:
        return _render_editor(key, *shelf.get_with_revision(key))

    @narrative.get("/api/narrative/lists/<key>")
    def editable(key: str) -> Response:
        saved, revision = shelf.get_with_revision(key)
        return json_response({"list": _with_cards(saved), "revision": revision})

    @narrative.post("/api/narrative/lists")
    @accepts(MAX_LIST_BYTES)
    def add() -> Response:
        repeats = check(request.args.get("repeats"), Repeats | None, "`repeats`")
        encoding = request.args.get("encoding", GUESS)
        if encoding not in (GUESS, *CODE_PAGES):
            raise Malformed(f"`encoding` must be one of {', '.join(CODE_PAGES)}.")
        try:
            file = _read_body(read_list, request.args.get("file", ""), repeats, None if encoding == GUESS else encoding)
        except AmbiguousRepeats as error:
            return json_response({"error": str(error), "repeats": ["units", "traits"]}, 400)
        if file.code_page and "preview" in request.args:
            return json_response(_preview(file, file.code_page))
        read_as = file.code_page and CODE_PAGES.get(file.code_page, file.code_page)
        remarks = {"passed_over": file.passed_over, "read_as": read_as, "warnings": file.warnings}
        return json_response({"key": shelf.add(_with_checked_picture(file.contents)), **remarks}, 201)

    @narrative.get("/api/narrative/lists/<key>.<any(json, csv):form>")
    def download(key: str, form: str) -> Response:
        saved, (write, mimetype) = shelf.get(key), _FORMS[form]
        return attachment(write(saved), saved.name, form, mimetype)

    @narrative.post("/api/narrative/files/<any(json, csv):form>")
    @accepts(MAX_LIST_BYTES)
    def convert(form: str) -> Response:
        """Writes the list in the body as a file, without saving it."""
        shown, (write, mimetype) = _read_body(read_json_list), _FORMS[form]
        return json_response({"name": file_name(shown.name, form), "type": mimetype, "text": write(shown).decode()})

    @narrative.put("/api/narrative/lists/<key>")
    @accepts(MAX_LIST_BYTES)
    def replace(key: str) -> Response:
        shelf.replace(key, _with_checked_picture(_read_body(read_json_list)), request.args.get("revision"))
        return json_response({"key": key})

    @narrative.delete("/api/narrative/lists/<key>")
    def remove(key: str) -> Response:
        shelf.remove(key)
        return Response(status=204)

    @narrative.post("/api/narrative/pictures")
    @accepts(MAX_UPLOAD_BYTES)
    def prepare_picture() -> Response:
        """Returns the picture in the body as a battlefield holds it. Nothing is stored."""
        with spooled_body(table.store) as path:
            return json_response({"picture": jobs.run(shrink, path, MAX_PICTURE_BYTES, what="The picture")})


def _read_body(read: Callable[..., Read], *args: object) -> Read:
    data = request.get_data()
    return jobs.run(read, data, *args, what="The list", needs_bytes=len(data) * MEMORY_PER_BYTE)


def _preview(file: ListFile, code_page: str) -> dict[str, object]:
    """The names for a player to check, with the encodings that the file could be read in instead."""
    is_listed = code_page in CODE_PAGES
    return {
        "names": file.non_ascii_words[:MAX_PREVIEW_NAMES],
        "encoding": code_page if is_listed else GUESS,
        "encodings": CODE_PAGES if is_listed else {GUESS: code_page} | CODE_PAGES,
    }


def _with_checked_picture(saved: List) -> List:
    """Has a child process decode a battlefield's picture, and shrink it if need be. Raises Malformed or TooLarge."""
    if not (isinstance(saved, Battlefield) and saved.picture):
        return saved
    try:
        picture = jobs.run(shrink, saved.picture, MAX_PICTURE_BYTES, what="The map's picture")
    except Malformed as error:
        raise Malformed(f"The map's picture cannot be used. {error}") from None
    return msgspec.structs.replace(saved, picture=picture)


def _render_editor(key: str | None, saved: List, revision: str) -> str:
    return render_template(
        "narrative/editor.html",
        key=key,
        own=key is not None and key not in READY,
        saved=saved,
        army=isinstance(saved, Army),
        opened={"list": _with_cards(saved), "revision": revision},
    )


def _with_cards(saved: List) -> dict[str, Any]:
    """The list as JSON, with each trait's words beside it."""

    def plain(holder: Army | Fighter | Area) -> dict[str, Any]:
        fields: dict[str, Any] = msgspec.to_builtins(holder)
        return fields | {"traits": [_card(trait) for trait in holder.traits]}

    if isinstance(saved, Army):
        return plain(saved) | {"units": [plain(unit) for unit in saved.units]}
    return dict(msgspec.to_builtins(saved), areas=[plain(area) for area in saved.areas])


class _TraitDraft(Struct, frozen=True):
    """A trait, and whom it is meant for: a `unit` or `side` on the table, or whoever holds the traits `beside`."""

    trait: Trait
    unit: Name | None = None
    side: Side | None = None
    beside: tuple[Trait, ...] = ()


def _card(trait: Trait) -> dict[str, Any]:
    """A trait in words, together with the trait itself."""
    return describe_trait(trait) | {"trait": msgspec.to_builtins(trait)}


def add_trait_routes(narrative: Blueprint, table: Table) -> None:
    @narrative.get("/api/narrative/traits")
    def trait_menus() -> Response:
        return json_response(menus() | {"catalogue": [_card(trait) for trait in CATALOGUE]})

    @narrative.post("/api/narrative/traits")
    @accepts(2**20)
    def read_back() -> Response:
        draft: _TraitDraft = json_body(_TraitDraft, "The trait")
        others, live = list(draft.beside), find_phones_match(table)
        if live and isinstance(state := live.match.state, State):
            others += advantages_at_stake(state, "side", draft.side) if draft.side else []
            others += advantages_at_stake(state, "unit", draft.unit) if draft.unit and draft.unit in state.units else []
        return json_response(_card(draft.trait) | {"warning": warn_of(draft.trait, others)})
