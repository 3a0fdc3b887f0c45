"""The Flask app: its own blueprints and those that it is handed, and its errors as a status and one sentence."""

import errno
import mimetypes
from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec

from flask import Blueprint, Flask, Response, make_response, render_template, request
from flask_compress import Compress
from werkzeug.exceptions import HTTPException

from companion.engine.errors import CompanionError, Malformed, NotFound, Refused, Stale, StorageError, TooLarge
from companion.engine.registry import PACKAGES
from companion.table import Table
from web import api, events, home, joining, seasons, shelf
from web.access import Access, TooManyGuesses
from web.auth import guard
from web.bodies import json_response, limit_body
from web.shell import get_shell

# Python asks the Windows registry, where a script can be plain text. A browser would then refuse to run it.
for suffix, kind in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
    mimetypes.add_type(kind, suffix)


def create_app(table: Table, access: Access, blueprints: Iterable[Blueprint] = ()) -> Flask:
    app = Flask("web")
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals["shell"] = get_shell(app)
    app.before_request(table.give_way)
    guard(app, access, table)
    app.before_request(limit_body)
    app.config.update(COMPRESS_ALGORITHM="gzip", COMPRESS_ALGORITHM_STREAMING="gzip", COMPRESS_MIN_SIZE=2048)
    Compress(app)
    register_error_handlers(app)
    own = (home.blueprint(table), joining.blueprint(access), api.blueprint(table), events.blueprint(table, access))
    for blueprint in (*own, shelf.blueprint(), seasons.blueprint(table), *blueprints):
        app.register_blueprint(blueprint)
    return app


def game_blueprints(table: Table) -> list[Blueprint]:
    """Each registered game's page, from `web.NAME`. A game with none is played through the OLED and the API."""
    return [import_module(f"web.{name}").blueprint(table) for name in PACKAGES if find_spec(f"web.{name}")]


STATUSES: dict[type, int] = {
    CompanionError: 400,
    Malformed: 400,
    NotFound: 404,
    Stale: 409,
    TooLarge: 413,
    Refused: 422,
    TooManyGuesses: 429,
    StorageError: 507,
}

_PLAINER = {
    400: "The request was malformed, or did not all arrive.",
    404: "There is nothing at this address.",
    500: "The companion has a bug here. The match is safe; its log has the details.",
}


def register_error_handlers(app: Flask) -> None:
    @app.errorhandler(CompanionError)
    def on_companion_error(error: CompanionError) -> Response:
        return _answer(next(STATUSES[kind] for kind in type(error).__mro__ if kind in STATUSES), str(error))

    @app.errorhandler(OSError)
    def on_full_disk(error: OSError) -> Response:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise error
        return _answer(507, "The disk is full. Make some room on it, then try again.")

    @app.errorhandler(HTTPException)
    def on_http_error(error: HTTPException) -> Response:
        status, stock = error.code or 500, error.description == type(error).description
        response = _answer(status, (stock and _PLAINER.get(status)) or error.description or error.name)
        response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
        return response


def _answer(status: int, message: str) -> Response:
    if request.path.startswith("/api/") or "text/html" not in request.headers.get("Accept", ""):
        response = json_response({"error": message}, status)
    elif status == 401:
        response = make_response(render_template("join.html"), status)
    else:
        response = make_response(render_template("trouble.html", message=message), status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if status == 429:
        response.headers["Retry-After"] = "1"
    return response
