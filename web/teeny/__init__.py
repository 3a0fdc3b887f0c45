"""Teeny on the phone: its set-up, its match page and its shelves."""

from typing import Any

import msgspec
from flask import Blueprint, Response, render_template
from msgspec import Struct

from companion.engine.errors import Malformed, Refused
from companion.engine.record import FORMAT
from companion.games.teeny.ai import estimate
from companion.games.teeny.arranging import Choice, arrange
from companion.games.teeny.presets import PRESETS
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.setup import ATTACKS, MAX_MINIS, SPEEDS, Setup
from companion.games.teeny.scenarios import BUILT_IN, all_scenarios, open_shelf, scenario_titles
from companion.games.teeny.warbands import Warbands
from companion.library.shelf import Shelf
from companion.table import Table
from web.bodies import CheckedRows, json_body, json_response
from web.shelf import add_shelf
from web.shell import GamePages, add_game
from web.teeny import scenarios, warbands


class _Position(Struct):
    rows: CheckedRows
    chosen: dict[str, Choice] = {}


def blueprint(table: Table) -> Blueprint:
    teeny = Blueprint("teeny", __name__)
    add_game(teeny, GamePages(GAME, "A handful of minis a side, on a 6×6 board.", "teeny.setup"))
    add_shelf(teeny, "teeny/shelf.html")
    documents = table.store.documents
    saved_warbands = Warbands(documents)
    warbands.add_routes(teeny, table)
    scenarios.add_routes(teeny, table)

    @teeny.app_template_global()
    def teeny_limits() -> dict[str, object]:
        return {"attacks": list(ATTACKS), "speeds": list(SPEEDS), "minis": MAX_MINIS}

    @teeny.app_template_global()
    def teeny_shelves() -> dict[str, object]:
        return {
            "warbands": saved_warbands.by_title(),
            "pictured": saved_warbands.portraits.pictured(),
            "scenarios": all_scenarios(documents),
            "titles": scenario_titles(documents),
            "built_in": BUILT_IN,
            "unreadable": {"warband": _unreadable(saved_warbands), "scenario": _unreadable(open_shelf(documents))},
        }

    @teeny.get("/new/teeny")
    def setup() -> str:
        saved = [
            {"key": key, "name": warband.name, "fielded": warband.fielded("A")}
            for key, warband in saved_warbands.by_title().items()
        ]
        choices = {
            key: {"scenario": scenario, "rules": scenario.sentences()}
            for key, scenario in all_scenarios(documents).items()
        }
        offered = msgspec.to_builtins({"presets": PRESETS, "saved": saved, "scenarios": choices})
        pictured, titles = saved_warbands.portraits.pictured(), scenario_titles(documents)
        return render_template("teeny/setup.html", format=FORMAT, pictured=pictured, titles=titles, **offered)

    @teeny.post("/api/teeny/balance")
    def balance() -> Response:
        return json_response(estimate(json_body(Setup, "The setup")))

    @teeny.post("/camera/arrangement")
    def arrangement() -> Response:
        """Proposes the commands that would set the match to a photo. The page sends them once the players agree."""
        wanted, live = json_body(_Position, "The position"), table.snapshot.live
        if not live or live.match.game is not GAME:
            raise Refused("There is no match of Teeny Tiny Skirmishing on the table.")
        proposal = arrange(live.match.state, wanted.rows, wanted.chosen)
        stats = {"attack": list(ATTACKS), "speed": list(SPEEDS)}
        return json_response({"id": live.id, "revision": live.match.revision, "proposal": proposal, "stats": stats})

    return teeny


def _unreadable(shelf: Shelf[Any]) -> dict[str, str]:
    """The fault of each item that cannot be opened, by key."""
    return {key: str(item) for key, item in shelf.browse() if isinstance(item, Malformed)}
