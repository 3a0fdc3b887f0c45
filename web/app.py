"""The Flask app: its own few pages, and whichever blueprints it is handed."""

from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec

from flask import Blueprint, Flask, current_app, render_template
from flask_compress import Compress

from companion.engine.registry import PACKAGES
from companion.table import Table
from web import api, events, joining, shelf
from web.access import Access
from web.auth import guard
from web.bodies import limit_body
from web.errors import register_error_handlers
from web.shell import Link, add_link, get_shell


def create_app(table: Table, access: Access, blueprints: Iterable[Blueprint] = ()) -> Flask:
    app = Flask("web")
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals["shell"] = get_shell(app)
    guard(app, access, table.store.matches)
    app.before_request(limit_body)
    app.config.update(COMPRESS_ALGORITHM="gzip", COMPRESS_ALGORITHM_STREAMING="gzip", COMPRESS_MIN_SIZE=2048)
    Compress(app)
    register_error_handlers(app)
    own = (_home_pages(table), joining.blueprint(access), api.blueprint(table), events.blueprint(table, access))
    for blueprint in (*own, shelf.blueprint(), *blueprints):
        app.register_blueprint(blueprint)
    return app


def game_blueprints(table: Table) -> list[Blueprint]:
    """Each registered game's page, from `web.NAME`. A game with none is played through the OLED and the API."""
    return [import_module(f"web.{name}").blueprint(table) for name in PACKAGES if find_spec(f"web.{name}")]


def render_table(table: Table) -> str:
    """The page of the match on the table, or of the empty table."""
    live = table.snapshot.live
    if live and live.match.game.name in get_shell(current_app).games:
        return render_template(f"{live.match.game.name}/match.html", live=live)
    return render_template("empty.html", live=live)


def _home_pages(table: Table) -> Blueprint:
    home = Blueprint("home", __name__)
    add_link(home, Link("Table", "home.table_page", "bar", order=0))
    add_link(home, Link("New", "home.new", "bar", order=10, players_only=True))
    add_link(home, Link("More", "home.more", "bar", order=100))

    @home.get("/")
    def table_page() -> str:
        return render_table(table)

    @home.get("/new")
    def new() -> str:
        return render_template("new.html", live=table.snapshot.live)

    @home.get("/more")
    def more() -> str:
        return render_template("more.html")

    return home
