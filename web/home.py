"""The pages that every table has: a phone's match, the list of those in play, New and More."""

from flask import Blueprint, current_app, g, redirect, render_template, url_for
from werkzeug import Response

from companion.table import LiveMatch, Table
from web.seats import Seats, find_phones_match, keep_phone_with
from web.shell import Link, add_link, get_shell


def blueprint(table: Table) -> Blueprint:
    home = Blueprint("home", __name__)
    add_link(home, Link("Table", "home.table_page", "bar", order=0, for_one_match=True))
    add_link(home, Link("New", "home.new", "bar", order=10, players_only=True))
    add_link(home, Link("More", "home.more", "bar", order=100, for_one_match=True))

    @home.get("/")
    def table_page() -> str | Response:
        if match_id := g.only_match:
            return redirect(f"/matches/{match_id}" if match_id in table.open_matches() else f"/library/{match_id}")
        keep_phone_with(live := find_phones_match(table))
        return render_match(table, live)

    @home.get("/matches")
    def in_play() -> str:
        keep_phone_with(None)
        return render_match(table, None)

    @home.get("/matches/<key>")
    def match_page(key: str) -> str | Response:
        if not (live := table.follow(key)) or (g.only_match and live.id != key):
            return redirect(url_for(".table_page"))
        if live.id != key:
            return redirect(url_for(".match_page", key=live.id))
        keep_phone_with(live)
        return render_match(table, live)

    @home.get("/new")
    def new() -> str:
        return render_template("new.html", seats=Seats.of(table))

    @home.get("/more")
    def more() -> str:
        return render_template("more.html")

    return home


def render_match(table: Table, live: LiveMatch | None) -> str:
    """A match's page, or else the list of those in play."""
    shell, seats = get_shell(current_app), Seats.of(table)
    if live and live.match.game.name in shell.games:
        g.match_id = live.id
        panels = shell.panels if live.id == seats.on_table else []
        return render_template(f"{live.match.game.name}/match.html", live=live, seats=seats, panels=panels)
    playing = [each for each in table.open_matches().values() if each.match.game.name in shell.games]
    return render_template("home.html", seats=seats, playing=[each for each in playing if not each.is_over])
