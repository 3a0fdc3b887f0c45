"""Request and response bodies: JSON in and out, and size limits."""

from collections.abc import Callable
from typing import Annotated, Any

import msgspec
from flask import Response, current_app, request
from msgspec import Meta
from werkzeug.wsgi import LimitedStream

from companion.engine.errors import NotFound, TooLarge
from companion.engine.parsing import check, parse_json
from web.auth import Route

MAX_BODY_BYTES = 64 * 2**10

CheckedRows = Annotated[tuple[Annotated[str, Meta(pattern=r"\A[.ABab]{6}\Z")], ...], Meta(min_length=6, max_length=6)]
"""A position as a page sends it."""


def accepts(max_bytes: int) -> Callable[[Route], Route]:
    """Lets a route take a larger body than usual."""

    def limited(route: Route) -> Route:
        route.__dict__["max_bytes"] = max_bytes
        return route

    return limited


def limit_body() -> None:
    """Refuses a body from its stated length, or else as soon as it has grown past the route's limit."""
    route = current_app.view_functions.get(request.endpoint or "")
    max_bytes = request.max_content_length = getattr(route, "max_bytes", MAX_BODY_BYTES)
    if (request.content_length or 0) > max_bytes:
        raise _too_large(max_bytes)
    if "Transfer-Encoding" in request.headers:
        request.stream = _ChunkedBody(request.input_stream, max_bytes + 1, is_max=True)  # type: ignore[assignment]


def json_body(schema: Any = Any, what: str = "The request") -> Any:
    """The request's JSON as a value of the type `schema`. Raises Malformed."""
    return check(parse_json(request.get_data(), what), schema, what)


def json_response(value: object, status: int = 200) -> Response:
    """A JSON response. Unlike Flask's own, this takes Structs and keeps the order of keys."""
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def jpeg_response(jpeg: bytes | None, cache_seconds: int = 0) -> Response:
    """A picture, which the phone may keep for so long. Raises NotFound if there is none."""
    if not jpeg:
        raise NotFound("There is no such picture.")
    headers = {"Cache-Control": f"private, max-age={cache_seconds}"} if cache_seconds else {}
    return Response(jpeg, mimetype="image/jpeg", headers=headers)


class _ChunkedBody(LimitedStream):
    """A body of unstated length. Werkzeug's own stream would cut it off at the limit without a word."""

    def readinto(self, buffer: bytearray) -> int | None:  # type: ignore[override]
        count = super().readinto(buffer)
        if self.is_exhausted:
            raise _too_large(self.limit - 1)
        return count


def _too_large(max_bytes: int) -> TooLarge:
    limit = f"{max_bytes // 2**20} MB" if max_bytes >= 2**20 else f"{max_bytes // 2**10} kB"
    return TooLarge(f"That is larger than the limit of {limit}.")
