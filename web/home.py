"""The pages that belong to no topic: the table's match, the choice of a game, and the list of everything else."""

from flask import Blueprint, current_app, render_template

from companion.table import Table
from web.shell import Link, add_link, shell_of


def blueprint(table: Table) -> Blueprint:
    home = Blueprint("home", __name__)
    add_link(home, Link("Table", "home.table_page", "bar", order=0))
    add_link(home, Link("New", "home.new", "bar", order=10, players_only=True))
    add_link(home, Link("More", "home.more", "bar", order=100))

    @home.get("/")
    def table_page() -> str:
        sitting = table.snapshot.sitting
        if sitting and sitting.match.game.name in shell_of(current_app).games:
            return render_template(f"{sitting.match.game.name}/match.html", sitting=sitting)
        return render_template("empty.html", sitting=sitting)

    @home.get("/new")
    def new() -> str:
        return render_template("new.html", sitting=table.snapshot.sitting)

    @home.get("/more")
    def more() -> str:
        return render_template("more.html")

    return home
