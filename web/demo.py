"""The demo's page: the recording as the camera sees it, with what the table made of it drawn and captioned."""

from collections.abc import Iterator
from functools import reduce
from ipaddress import ip_address
from itertools import groupby, islice
from typing import Annotated, Any, Protocol

import msgspec
import numpy as np
from flask import Blueprint, g, redirect, render_template, request, url_for
from msgspec import Meta, Struct
from werkzeug import Response

from calibration.annotation import lattice_lines, square_outline
from calibration.board import Board
from calibration.live import LiveCamera, pictures
from companion.engine.errors import Refused
from companion.engine.match import Match, Moment
from companion.engine.squares import FILES, RANKS
from companion.table import Table
from web.auth import READING
from web.bodies import jpeg_response, json_body, json_response
from web.shell import Link, add_link, add_panel

RINGED_SECONDS = 1.1
"""How long a die that was read is marked, which is until a hand comes for it."""


class Recording(Protocol):
    """What the demo has in place of players."""

    seconds: float
    duration: float
    is_playing: bool

    @property
    def match_id(self) -> str | None:
        """The match that it is playing, or None once a visitor has started another."""

    def skip_to(self, seconds: float) -> None: ...
    def rewind(self) -> None: ...
    def find_guide_link(self) -> str: ...
    def leave(self) -> None:
        """Stops the demo, and serves a real table in its place."""


class _Playing(Struct):
    playing: bool


class _Skip(Struct):
    to: Annotated[float, Meta(ge=0)]


def blueprint(recording: Recording, table: Table, camera: LiveCamera) -> Blueprint:
    """The recording cannot answer a visitor's move, so its match can only be watched."""
    pages = Blueprint("demo", __name__, url_prefix="/demo")
    add_link(
        pages, Link("The demo", "demo.page", blurb="Watch it follow a rendered match.", order=0, players_only=True)
    )
    add_panel(pages, "demo/panel.html")

    @pages.app_context_processor
    def hide_controls() -> dict[str, bool]:
        return {"only_watching": g.get("match_id", "") == recording.match_id}

    @pages.before_app_request
    def open_on_the_demo() -> Response | None:
        is_arriving = request.endpoint == "home.table_page" and g.role == "player" and not request.referrer
        return redirect(url_for("demo.page")) if is_arriving and recording.match_id else None

    @pages.before_app_request
    def give_way() -> None:
        g.disposable_match = recording.match_id

    @pages.before_app_request
    def refuse_moves() -> None:
        if request.method in READING or not recording.match_id or request.endpoint == "api.rematch":
            return
        is_move = request.blueprint == "api" and (request.view_args or {}).get("match_id") == recording.match_id
        if is_move or request.endpoint in ("panel.presses", "camera.dice.tap"):
            raise Refused("The recording is playing this match. To play, start your own from New.")

    @pages.get("")
    def page() -> str:
        return render_template("demo/page.html")

    @pages.get("/status")
    def status() -> Response:
        match_id, seconds, live, still = recording.match_id, recording.seconds, table.snapshot.live, camera.still
        shown: dict[str, Any] = {"seconds": seconds, "duration": recording.duration, "playing": recording.is_playing}
        if not (live and live.id == match_id):
            return json_response(shown | {"seconds": recording.duration, "caption": None, "marks": None})
        match, marks = reduce(Match.play, live.prompt.pending, live.match), None
        if still and still.board:
            throw = camera.throws.last_throw
            dice = throw.dice if throw and table.clock() - throw.seconds < RINGED_SECONDS else ()
            marks = {
                "size": still.frame.shape[1::-1],
                "grid": lattice_lines(still.board).round().tolist(),
                "minis": list(_mark_minis(match, still.board)),
                "dice": [{"at": np.round(die.at).tolist(), "label": die.label} for die in dice],
            }
        return json_response(shown | {"caption": write_caption(match), "marks": marks})

    @pages.get("/frame.jpg")
    def frame() -> Response:
        return jpeg_response(pictures.whole(still)) if (still := camera.still) else Response(status=204)

    @pages.post("/play")
    def play() -> Response:
        recording.is_playing = json_body(_Playing, "The switch").playing
        return status()

    @pages.post("/skip")
    def skip() -> Response:
        recording.skip_to(json_body(_Skip, "The skip").to)
        return status()

    @pages.post("/again")
    def again() -> Response:
        recording.rewind()
        return Response(status=204)

    @pages.post("/leave")
    def leave() -> Response:
        """A guest of the demo must not be let into its owner's own matches, or be shown their webcam."""
        if not ip_address((request.remote_addr or "").removeprefix("::ffff:")).is_loopback:
            raise Refused("Tap this on the computer that is running the demo, or start a table there with ./run.")
        response = json_response({"link": recording.find_guide_link()})
        response.call_on_close(recording.leave)
        return response

    return pages


def write_caption(match: Match) -> dict[str, list[str]]:
    """The last two things that the camera gave the table, and what the log has said since the later one."""
    moments = list(match.now.backwards())
    sightings = [(age, each) for age, moment in enumerate(moments) if (each := _tell_sighting(match, moment))]
    latest = [words for (_, words), _ in islice(groupby(each for _, each in sightings), 2)]
    since = moments[sightings[0][0] :: -1] if sightings else []
    return {"seen": latest[::-1], "told": [sentence for told in match.told_together(since) for sentence in told]}


def _tell_sighting(match: Match, moment: Moment) -> tuple[object, str] | None:
    """What a command shows that the camera saw, with a key that is the same for every step of one move."""
    match msgspec.to_builtins(moment.entry and moment.entry.command):
        case {"do": "roll", "value": value}:
            return moment.depth, f"It read a {value}."
        case {"do": "place" | "move" | "dash" as verb, "mini": mini}:
            name = match.game.describe(moment.state)["minis"][mini]["name"]
            return mini, f"It saw {name} {'arrive' if verb == 'place' else 'move'}."
    return None


def _mark_minis(match: Match, board: Board) -> Iterator[dict[str, Any]]:
    for mini in match.game.describe(match.state)["minis"].values():
        if at := mini["at"]:
            outline = board.to_pixels(square_outline(FILES.index(at[0]), RANKS[::-1].index(at[1])))
            yield {"name": mini["name"], "side": mini["side"], "outline": outline.round().tolist()}
