"""Errors as a status and one sentence: JSON for scripts, a page for people."""

import errno

from flask import Flask, Response, make_response, render_template, request
from werkzeug.exceptions import HTTPException

from companion.engine.errors import CompanionError, Malformed, NotFound, Refused, Stale, StorageError, TooLarge
from web.access import TooManyGuesses
from web.bodies import json_response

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
