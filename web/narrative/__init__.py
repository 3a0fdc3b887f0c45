"""The narrative skirmish on the phone: a new battle, the tracker, and army lists and battlefields."""

from flask import Blueprint

from companion.games.narrative.lists.shelf import open_shelf
from companion.games.narrative.rules import GAME
from companion.table import Table
from web.narrative import battles, drafts, gangs, lists
from web.shelf import add_shelf
from web.shell import GamePages, add_game


def blueprint(table: Table) -> Blueprint:
    narrative, shelf = Blueprint("narrative", __name__), open_shelf(table.store.documents)
    blurb = "You tell the story and roll. It keeps the chits."
    add_game(narrative, GamePages(GAME, blurb, "narrative.setup", "narrative.aftermath"))
    add_shelf(narrative, "narrative/lists.html")
    battles.add_routes(narrative, table, shelf)
    drafts.add_routes(narrative, table)
    gangs.add_routes(narrative, table, shelf)
    lists.add_routes(narrative, table, shelf)
    lists.add_trait_routes(narrative, table)
    return narrative
