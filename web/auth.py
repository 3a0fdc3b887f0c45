"""Checks each request's host, origin and credentials."""

import ipaddress
import socket
from collections.abc import Callable
from typing import Any, TypeVar
from urllib.parse import urlsplit

from flask import Flask, Response, current_app, g, request
from werkzeug.exceptions import Forbidden, Unauthorized

from companion.engine.errors import NotFound
from companion.store.matches import Matches
from companion.table import Table
from web.access import Access, Pass, Role

Route = TypeVar("Route", bound=Callable[..., Any])

COOKIE = "table"
CAMERA_IS_SHARED = "CAMERA_IS_SHARED"
"""The key of the app's config that says whether the players show watchers the camera's view."""
READING = ("GET", "HEAD", "OPTIONS")
PUBLIC_FILES = ("app.css", "manifest.json", "icons/icon.svg", "icons/icon-180.png", "icons/icon-512.png")
"""What the join page and a home screen need. They say nothing about this table."""
WATCHABLE = (
    "static",
    "home.table_page",
    "home.in_play",
    "home.match_page",
    "home.more",
    "events.poll",
    "events.events",
    "watching.big_screen",
    "watching.board",
    "seasons.index",
    "seasons.page",
    "seasons.of_match",
    "seasons.big_screen",
    "seasons.boards",
    "seasons.titles",
    "seasons.show",
    "seasons.export",
    "api.show",
    "api.log",
    "api.record",
    "teeny.match_portraits",
    "teeny.match_portrait",
    "narrative.ledger",
    "narrative.picture",
    "narrative.trait_menus",
    "library.index",
    "library.players",
    "library.review",
    "library.progress",
    "library.picture",
    "library.throw",
    "library.export",
    "library.battle_report",
)
"""The endpoints that a watcher may read. Every other is for players, and so is all writing."""
ABOUT_NO_MATCH = ("static", "home.table_page", "home.more", "narrative.trait_menus")
"""Those that one match's watcher may read too, although they name no match."""
LOCAL_DOMAINS = (".local", ".localhost", ".localdomain", ".lan", ".home", ".home.arpa", ".internal", ".fritz.box")
"""Names that a home network gives out, and no stranger can point at the table."""

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; form-action 'self';"
        " frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def public(route: Route) -> Route:
    """Opens a route to those who have not joined."""
    route.__dict__["public"] = True
    return route


def may_see_camera(table: Table, match_id: str) -> bool:
    """Whether this request may have what the camera saw of a match. A watcher has an open one's only if shared."""
    return g.role == "player" or current_app.config.get(CAMERA_IS_SHARED, False) or match_id not in table.open_matches()


def guard(app: Flask, access: Access, table: Table) -> None:
    @app.before_request
    def check_request() -> None:
        g.role = g.only_match = None
        _refuse_foreign_host()
        _refuse_other_sites()
        g.role, g.only_match = _find_pass(access) or (None, None)
        needed = _least_role()
        if needed and not g.role:
            raise Unauthorized("This needs the table's join code.")
        if needed == "player" and g.role != "player":
            raise Forbidden("This link is for watching. To play, join with the table's code.")
        if needed and g.only_match and not _stays_within(g.only_match, table):
            raise Forbidden("This link is for watching one match. To see the others, join with the table's code.")
        if g.role == "watcher":
            _hide_deleted_match(table.store.matches)

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response


def _find_pass(access: Access) -> Pass | None:
    scheme, _, code = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return access.admit(code, request.remote_addr or "")
    return access.read_cookie(request.cookies.get(COOKIE, ""))


def _least_role() -> Role | None:
    if request.endpoint == "static" and request.path.removeprefix("/static/") in PUBLIC_FILES:
        return None
    route = current_app.view_functions.get(request.endpoint or "")
    if getattr(route, "public", False):
        return None
    watchable = route is None or request.endpoint in WATCHABLE  # with no route, the answer is a 404
    return "watcher" if watchable and request.method in READING else "player"


def _stays_within(match_id: str, table: Table) -> bool:
    """Whether the request asks for nothing but that match."""
    parts, on_table = request.view_args or {}, table.snapshot.live
    match request.endpoint:
        case "events.poll" | "events.events":
            return request.args.get("match") == match_id
        case "home.match_page":
            return bool(parts["key"] == match_id)
        case "watching.board":
            return bool(on_table and on_table.id == match_id)
        case "seasons.of_match":
            return False
    return request.endpoint in (None, *ABOUT_NO_MATCH) or parts.get("match_id") == match_id


def _hide_deleted_match(matches: Matches) -> None:
    """Answers for a deleted match as for one that never was, on every route that takes a `match_id`."""
    match_id = (request.view_args or {}).get("match_id")
    if match_id is not None and matches.listing(match_id).deleted:
        raise NotFound("There is no such match.")


def _refuse_foreign_host() -> None:
    """Refuses a strange Host header, since any site can point its own name here and pass for the table's page."""
    try:
        name = (urlsplit(f"//{request.headers.get('Host', 'localhost')}").hostname or "").rstrip(".")
        if not (name in ("localhost", socket.gethostname().lower()) or name.endswith(LOCAL_DOMAINS)):
            ipaddress.ip_address(name)
    except ValueError:
        raise Forbidden("The table does not answer to that name. Use the address that it shows.") from None


def _refuse_other_sites() -> None:
    if request.method in READING:
        return
    origin = request.headers.get("Origin")
    foreign = origin is not None and origin.partition("://")[2].lower() != request.host.lower()
    if foreign or request.headers.get("Sec-Fetch-Site", "same-origin") not in ("same-origin", "none"):
        raise Forbidden("Only the table's own page may do that.")
