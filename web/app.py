"""The Flask app: the parts that every table has, and whichever topics it is handed."""

from collections.abc import Iterable

from flask import Blueprint, Flask

from companion.table import Table
from web import api, home, joining, live
from web.access import Access
from web.auth import guard
from web.bodies import limit_body
from web.compression import compressed
from web.errors import register_error_handlers
from web.shell import shell_of


def create_app(table: Table, access: Access, blueprints: Iterable[Blueprint] = ()) -> Flask:
    app = Flask("web")
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals["shell"] = shell_of(app)
    guard(app, access, table.store.matches)
    app.before_request(limit_body)
    app.after_request(compressed)
    register_error_handlers(app)
    own = (home.blueprint(table), joining.blueprint(access), api.blueprint(table), live.blueprint(table, access))
    for blueprint in (*own, *blueprints):
        app.register_blueprint(blueprint)
    return app
