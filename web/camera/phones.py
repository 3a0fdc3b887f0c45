"""A phone's browser as the camera: the way to the secure page, and the frames that it sends from there."""

import re
import threading
from collections import deque
from time import monotonic
from typing import Annotated, Protocol

from flask import Blueprint, current_app, redirect, request, url_for
from msgspec import Meta, Struct
from werkzeug import Response
from werkzeug.exceptions import TooManyRequests

from companion.engine.parsing import check
from web.bodies import accepts, json_body, json_response
from web.certificate import Certificate
from web.server import SECURE_PORT

MAX_FRAME_BYTES = 2**20
MAX_FRAMES_A_SECOND = 20
"""Twice what the page sends, so that frames which the Wi-Fi has bunched together still pass."""

PhoneId = Annotated[str, Meta(pattern=r"\A[0-9a-z-]{8,40}\Z")]


class _Offer(Struct):
    take_over: bool = False


class Phones(Protocol):
    """Keeps one phone at a time as the camera. Each makes up an id for itself."""

    def offer(self, phone: str, take_over: bool) -> None: ...
    def withdraw(self, phone: str) -> None: ...
    def check_chosen(self, phone: str) -> None: ...
    def receive(self, phone: str, jpeg: bytes) -> int | None: ...


def blueprint(phones: Phones, certificate: Certificate) -> Blueprint:
    routes = Blueprint("phones", __name__, url_prefix="/phones")
    arrivals: deque[float] = deque(maxlen=MAX_FRAMES_A_SECOND)
    counting = threading.Lock()

    def limit_rate() -> None:
        with counting:
            now = monotonic()
            if len(arrivals) == MAX_FRAMES_A_SECOND and now - arrivals[0] < 1:
                raise TooManyRequests(f"A phone may send {MAX_FRAMES_A_SECOND} frames a second.")
            arrivals.append(now)

    @routes.app_template_global()
    def may_lend_camera() -> bool:
        """Whether a browser would give this page its camera."""
        return request.is_secure or request.host.startswith(("localhost", "127.", "[::1]"))

    @routes.get("/secure")
    def go_secure() -> Response:
        """The same host, so that the phone's cookie goes with it."""
        host = re.sub(r":\d+\Z", "", request.host)
        certificate.ensure(host.strip("[]"))
        return redirect(f"https://{host}:{current_app.config[SECURE_PORT]}{url_for('camera.guide.page')}#lend", 303)

    @routes.put("/<phone>")
    def offer(phone: str) -> Response:
        phones.offer(check(phone, PhoneId, "The phone's id"), json_body(_Offer, "The offer").take_over)
        return Response(status=204)

    @routes.delete("/<phone>")
    def withdraw(phone: str) -> Response:
        phones.withdraw(phone)
        return Response(status=204)

    @routes.post("/<phone>/frames")
    @accepts(MAX_FRAME_BYTES)
    def frame(phone: str) -> Response:
        """An empty body says that nothing has moved. If `settlings` is null, the table needs a whole frame."""
        phones.check_chosen(phone)  # before it can use up the chosen phone's rate, or the table's memory
        limit_rate()
        return json_response({"settlings": phones.receive(phone, request.get_data())})

    return routes
