"""Seasons on the phone, and the big screen for several boards. docs/club.md describes them."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from flask import Blueprint, Response, g, redirect, render_template, request, url_for
from msgspec import Struct
from werkzeug import Response as Redirect

from companion.engine.errors import NotFound
from companion.engine.registry import game_named
from companion.engine.revisions import digest
from companion.library.seasons import MAX_PLAYERS, Plan, Player, Season, Seasons, list_games
from companion.library.seasons.playing import enter_result, play_pairing, rules_for
from companion.library.seasons.results import SCORING, Fixture, list_fixtures, rank, results_csv, standings_csv
from companion.library.standings import Standings
from companion.table import Table
from web.bodies import json_body, json_response
from web.library.offline import diagram_for
from web.shelf import attachment
from web.shell import Link, add_link

BEST_MINIS = 5


class _Result(Struct, forbid_unknown_fields=True):
    winner: str | None
    seen: str | None = None


@dataclass(frozen=True)
class _Round:
    number: int
    scenario: str | None
    fixtures: list[Fixture]
    byes: list[Player]


def blueprint(table: Table) -> Blueprint:
    routes, seasons = Blueprint("seasons", __name__), Seasons(table.store.documents)
    add_link(routes, Link("Seasons", "seasons.index", blurb="Pair a club's players, and keep the standings.", order=12))
    add_link(routes, Link("Season", "seasons.of_match", "match", is_shown=lambda: bool(seasons.find_key(g.match_id))))
    _add_pages(routes, table, seasons)
    _add_api(routes, table, seasons)
    return routes


def _describe(table: Table, season: Season, fixtures: list[Fixture]) -> dict[str, Any]:
    """A season for a script. A page asks for it too, and is drawn again when its `revision` changes."""
    in_play = table.open_matches()
    pairings = [
        {
            "key": each.pairing.key,
            "round": each.round,
            "A": each.players["A"].id,
            "B": each.players["B"].id,
            "match": each.match and each.match.id,
            "in_play": bool(each.match and each.match.id in in_play and not each.match.winner),
            "winner": each.winner,
            "on_paper": each.is_on_paper,
        }
        for each in fixtures
    ]
    standings = [vars(each) | {"points": each.points} for each in rank(season.plan.players, fixtures)]
    described = {"plan": season.plan, "seen": digest(season.plan), "pairings": pairings, "standings": standings}
    endings = [each.match.revision for each in fixtures if each.match and each.match.winner]
    return described | {"revision": digest([described, endings])}


def _add_pages(routes: Blueprint, table: Table, seasons: Seasons) -> None:
    store, records = table.store, Standings(table.store)

    def context(key: str) -> dict[str, Any]:
        season = seasons.get(key)
        fixtures, rules = list_fixtures(season, store.matches), rules_for(season.plan.game)
        scenarios, rounds = rules.list_scenarios(store.documents) if any(season.plan.scenarios) else {}, []
        for number, group in groupby(fixtures, lambda fixture: fixture.round):
            paired = {player for pairing in season.rounds[number - 1] for player in pairing.players}
            byes = [player for player in season.plan.players if not (player.has_left or player.id in paired)]
            rounds.append(_Round(number, scenarios.get(season.scenario(number) or ""), list(group), byes))
        tables = records.tables(only={each.match.id for each in fixtures if each.match})
        is_counted = tables.counted == tables.finished
        return {
            "key": key,
            "season": season,
            "revision": _describe(table, season, fixtures)["revision"] if is_counted else "",
            "standings": rank(season.plan.players, fixtures),
            "scoring": SCORING,
            "rounds": rounds,
            "current": next((each for each in rounds if not all(fixture.winner for fixture in each.fixtures)), None),
            "minis": [mini for mini in tables.minis if mini.kills][:BEST_MINIS],
            "in_play": table.open_matches(),
            "digest": digest,
        }

    def render_editor(game: str, **known: Any) -> str:
        rules, documents = rules_for(game), store.documents
        choices = {"forces": rules.list_forces(documents), "scenarios": rules.list_scenarios(documents)}
        return render_template(
            "seasons/editor.html", game=game_named(game), rules=rules, most_players=MAX_PLAYERS, **choices, **known
        )

    @routes.app_template_global()
    def season_titles() -> dict[str, str]:
        return seasons.titles()

    @routes.get("/seasons")
    def index() -> str:
        return render_template("seasons/index.html", seasons=seasons.browse(), games=map(game_named, list_games()))

    @routes.get("/seasons/new/<game>")
    def new(game: str) -> str:
        if game not in list_games():
            raise NotFound("That game has no seasons.")
        return render_editor(game)

    @routes.get("/seasons/<key>")
    def page(key: str) -> str:
        return render_template("seasons/season.html", **context(key))

    @routes.get("/seasons/<key>/edit")
    def edit(key: str) -> str:
        season = seasons.get(key)
        return render_editor(season.plan.game, key=key, plan=season.plan, seen=digest(season.plan), season=season)

    @routes.get("/matches/<match_id>/season")
    def of_match(match_id: str) -> Redirect:
        key = seasons.find_key(match_id)
        return redirect(url_for(".page", key=key) if key else url_for(".index"))

    @routes.get("/watch/boards")
    @routes.get("/watch/seasons/<key>")
    def big_screen(key: str | None = None) -> str:
        g.big_screen = True
        return render_template("seasons/screen.html", **context(key) if key else {})

    @routes.get("/watch/boards.json")
    def boards() -> Response:
        return json_response(
            [
                {
                    "id": live.id,
                    "revision": live.match.revision,
                    "diagram": diagram_for(live.match.game.name),
                    "outline": live.match.outline,
                    "headline": live.prompt.headline,
                    "state": live.match.game.describe(live.match.state),
                }
                for live in table.open_matches().values()
                if not live.is_over
            ]
        )


def _add_api(routes: Blueprint, table: Table, seasons: Seasons) -> None:
    store = table.store

    @routes.get("/api/seasons")
    def titles() -> Response:
        return json_response(seasons.titles())

    @routes.post("/api/seasons")
    def add() -> Response:
        return json_response({"key": seasons.add(json_body(Plan, "The season"))}, 201)

    @routes.get("/api/seasons/<key>")
    def show(key: str) -> Response:
        return json_response(_describe(table, season := seasons.get(key), list_fixtures(season, store.matches)))

    @routes.put("/api/seasons/<key>")
    def replan(key: str) -> Response:
        seasons.replan(key, json_body(Plan, "The season"), request.args.get("seen"))
        return json_response({"key": key})

    @routes.delete("/api/seasons/<key>")
    def remove(key: str) -> Response:
        seasons.remove(key)
        return Response(status=204)

    @routes.get("/api/seasons/<key>/<any(standings, results):part>.csv")
    def export(key: str, part: str) -> Response:
        fixtures = list_fixtures(season := seasons.get(key), store.matches)
        data = results_csv(fixtures) if part == "results" else standings_csv(rank(season.plan.players, fixtures))
        return attachment(data, f"{season.name} {part}", "csv", "text/csv")

    @routes.post("/api/seasons/<key>/pairings/<pairing>/match")
    def play(key: str, pairing: str) -> Response:
        return json_response({"id": play_pairing(table, seasons, key, pairing).id})

    @routes.put("/api/seasons/<key>/pairings/<pairing>/result")
    def set_result(key: str, pairing: str) -> Response:
        result: _Result = json_body(_Result, "The result")
        enter_result(store, seasons, key, pairing, result.winner, result.seen)
        return Response(status=204)
