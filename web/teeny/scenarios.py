"""Scenarios on the phone: the editor, files in and out, and playtests."""

from typing import Any

import msgspec
from flask import Blueprint, Response, redirect, render_template, request, url_for
from werkzeug.wrappers import Response as Redirect

from companion.analysis.playtests import Playtests
from companion.engine.errors import Malformed
from companion.engine.parsing import check, parse_json
from companion.engine.values import FACES, SIDES
from companion.games.teeny import scenarios
from companion.games.teeny.presets import PRESETS
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.scenario import KNOCKDOWN, MAX_HOME_MADE, MAX_RANGE, MAX_TURN_LIMIT, Scenario, Special
from companion.games.teeny.rules.setup import MAX_MINIS, Setup
from companion.table import Table
from web.bodies import json_body, json_response
from web.shelf import attachment

_MENUS = {
    "target": [("enemy", "An enemy"), ("friend", "A friend")],
    "range": [(squares, str(squares)) for squares in range(1, MAX_RANGE + 1)],
    "needs": [(die, "No die" if die == 1 else f"{die}+") for die in FACES],
    "effect": [
        ("push", "Push it away"),
        ("down", "Knock it down"),
        ("stand", "Stand it up"),
        ("swap", "Swap squares with it"),
        ("slay", "Slay it"),
    ],
    "usual": KNOCKDOWN,
    "most": MAX_HOME_MADE,
}
"""What the editor offers for each part of a special, as values with their labels."""


class _Draft(msgspec.Struct):
    specials: list[Any] = []


def add_routes(teeny: Blueprint, table: Table) -> None:
    shelf = scenarios.open_shelf(table.store.documents)
    _add_playtests(teeny)

    @teeny.get("/teeny/scenarios")
    def scenario_shelf() -> Redirect:
        return redirect(url_for("shelf.index", _anchor="scenarios"))

    @teeny.get("/teeny/scenarios/new")
    @teeny.get("/teeny/scenarios/<key>")
    def scenario_editor(key: str = "") -> str:
        item, revision = shelf.get_with_revision(key) if key else (None, "")
        opened: dict[str, object] = {"key": key, "revision": revision, "scenario": item.scenario if item else {}}
        given = msgspec.to_builtins({"opened": opened, "menus": _MENUS, "presets": PRESETS})
        return render_template("teeny/scenario.html", given=given, presets=PRESETS, max_turns=MAX_TURN_LIMIT)

    @teeny.post("/api/teeny/scenarios/words")
    def read_back() -> Response:
        """Puts a scenario that is being edited into words. Its specials are worded even while the whole has a fault."""
        sentences = [_sentence(special) for special in json_body(_Draft, "The scenario").specials[:MAX_HOME_MADE]]
        try:
            scenario = json_body(Scenario, "The scenario")
        except Malformed as error:
            return json_response({"specials": sentences, "rules": [], "fault": str(error)})
        rules = [*scenario.sentences(), *_room(scenario)] or ["Nothing differs from the plain game yet."]
        return json_response({"specials": sentences, "rules": rules, "fault": None})

    @teeny.post("/api/teeny/scenarios")
    def add_scenario() -> Response:
        key = shelf.add(_sent())
        return json_response({"key": key, "revision": shelf.get_with_revision(key)[1]}, 201)

    @teeny.put("/api/teeny/scenarios/<key>")
    def replace_scenario(key: str) -> Response:
        shelf.replace(key, _sent(), request.args.get("revision"))
        return json_response({"key": key, "revision": shelf.get_with_revision(key)[1]})

    @teeny.delete("/api/teeny/scenarios/<key>")
    def remove_scenario(key: str) -> Response:
        shelf.remove(key)
        return Response(status=204)

    @teeny.get("/api/teeny/scenarios/<key>.json")
    def download_scenario(key: str) -> Response:
        item = shelf.get(key)
        return attachment(scenarios.written(item), item.scenario.name or "", "json", "application/json")


def _add_playtests(teeny: Blueprint) -> None:
    playtests = Playtests(GAME.name)

    @teeny.post("/api/teeny/playtests")
    def start_playtest() -> Response:
        return json_response(playtests.start(msgspec.structs.replace(json_body(Setup, "The setup"), solo=None)), 202)

    @teeny.get("/api/teeny/playtests/<key>")
    def playtest_progress(key: str) -> Response:
        return json_response(playtests.progress(key))

    @teeny.delete("/api/teeny/playtests/<key>")
    def stop_playtest(key: str) -> Response:
        return json_response(playtests.stop(key))


def _sent() -> scenarios.Saved:
    return scenarios.parse(parse_json(request.get_data(), "The scenario"), "The scenario")


def _sentence(plain: object) -> str:
    try:
        special: Special = check(plain, Special, "This special")
    except Malformed as error:
        return str(error)
    return special.sentence()


def _room(scenario: Scenario) -> list[str]:
    """A warning, if the zones would not hold the largest warbands."""
    zones = [scenario.zone(side) for side in SIDES]
    most = min(*map(len, zones), len(set().union(*zones)) // 2)
    return [f"There is room for only {most} a side."] if most < MAX_MINIS else []
