"""Joining the table, inviting others to it, and changing its code."""

import re
import threading
from datetime import timedelta

import segno
from flask import Blueprint, current_app, g, make_response, redirect, render_template, request, url_for
from markupsafe import Markup
from werkzeug import Response
from werkzeug.exceptions import TooManyRequests

from companion.engine.errors import Malformed
from web.access import PLAYER, Access, Pass, Role
from web.auth import COOKIE, public
from web.shell import Link, add_link

COOKIE_LIFE = timedelta(days=365)
MIN_CODE_LENGTH = 4
MAX_JOINING = 4
"""How many join forms are read at once. Anyone may send one, and a slow one holds one of the server's threads."""
ADDRESS_FOR_PHONES = "ADDRESS_FOR_PHONES"
"""The key of the app's config that has the table's IP address and port, such as "10.42.0.1:8080", if it has one."""


def blueprint(access: Access) -> Blueprint:
    joining = Blueprint("joining", __name__)
    blurb = "The join code, and a link for those who only watch."
    add_link(joining, Link("Invite", "joining.invite", blurb=blurb, order=10, players_only=True))

    readers = threading.BoundedSemaphore(MAX_JOINING)

    joining.add_app_template_global(_qr, "qr")

    @joining.app_template_global()
    def join_link(role: Role = "player", match_id: str | None = None) -> str:
        return access.link(f"http://{_find_shareable_address()}", Pass(role, match_id))

    def read_typed_code() -> str:
        if not readers.acquire(blocking=False):
            raise TooManyRequests("Too many phones are joining at once. Wait a moment, then try again.")
        try:
            return request.form.get("code", "")
        finally:
            readers.release()

    def with_pass(granted: Pass, onward: str) -> Response:
        response = redirect(onward, 303)
        # Not Strict: a link opened from a camera app counts as coming from another site.
        response.set_cookie(COOKIE, access.issue_cookie(granted), max_age=COOKIE_LIFE, httponly=True, samesite="Lax")
        return response

    @joining.get("/join")
    @public
    def ask() -> str:
        return render_template("join.html")

    @joining.post("/join")
    @joining.get("/j/<path:code>")
    @public
    def join(code: str = "") -> Response:
        granted = access.admit(code or read_typed_code(), request.remote_addr or "")
        if not granted:
            message = "That link is out of date. Type the table's code." if code else "That is not this table's code."
            return make_response(render_template("join.html", message=message), 401)
        onward = url_for("home.match_page", key=granted.match_id) if granted.match_id else _next_page()
        if g.role == "player" or (g.role and granted.match_id and not g.only_match):
            granted = Pass(g.role)  # trying a lesser link takes nothing away
        return with_pass(granted, onward)

    @joining.get("/invite")
    def invite() -> str:
        return render_template("invite.html", code=access.code, match_id=request.args.get("match") or None)

    @joining.post("/invite")
    def change_code() -> Response:
        chosen = request.form.get("code", "").strip()
        if 0 < len(chosen) < MIN_CODE_LENGTH:
            raise Malformed(f"A join code needs at least {MIN_CODE_LENGTH} characters.")
        access.change(chosen or None)
        return with_pass(PLAYER, url_for(".invite"))

    return joining


def _find_shareable_address() -> str:
    """The address by which this page was reached, if any phone could use it too. Not all can look up `.local`."""
    is_shareable = re.fullmatch(r"(?!127\.)[\d.:]+", request.host) and not request.is_secure
    return request.host if is_shareable else current_app.config.get(ADDRESS_FOR_PHONES) or request.host


def _next_page() -> str:
    """The page that was asked for before joining, if it is one of the table's own."""
    path = (request.form if request.method == "POST" else request.args).get("onward", "")
    own = path.startswith("/") and path.isprintable() and not path.startswith(("//", "/\\", "/j/", "/join"))
    return path if own else url_for("home.table_page")


def _qr(link: str) -> Markup:
    return Markup(segno.make_qr(link).svg_inline(omitsize=True, border=3, light="#fff", svgclass=None, lineclass=None))
