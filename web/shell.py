"""The frame that every page shares. A blueprint adds its links, its game or a panel to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from flask import Blueprint, g
from flask.sansio.app import App

from companion.engine.game import Game

Place = Literal["bar", "home", "more", "match"]
"""Where a link is shown: the bar on every page, a clear table, the More page, or a match's menu (with `match_id`)."""


@dataclass(frozen=True)
class Link:
    label: str
    endpoint: str
    place: Place = "more"
    blurb: str = ""
    order: int = 50
    players_only: bool = False
    for_one_match: bool = False
    """Whether it is shown even to somebody who may watch only one match."""
    is_shown: Callable[[], bool] = lambda: True
    """Asked at each request. On a match's page, `g.match_id` says which it is."""


@dataclass(frozen=True)
class GamePages:
    """A game's entry in the shell. Its match is shown by the template `NAME/match.html`, which extends `match.html`."""

    game: Game[Any]
    blurb: str
    setup_endpoint: str
    aftermath_endpoint: str | None = None
    """The page, taking a `match_id`, on which players settle what a finished match leaves them with."""


@dataclass
class Shell:
    games: dict[str, GamePages] = field(default_factory=dict)
    panels: list[str] = field(default_factory=list)
    menu_entries: list[str] = field(default_factory=list)
    shelves: list[str] = field(default_factory=list)
    all_links: list[Link] = field(default_factory=list)

    def links(self, place: Place) -> list[Link]:
        """The links in that place that whoever is asking may follow."""
        offered = (link for link in self.all_links if g.role == "player" or not link.players_only)
        offered = (link for link in offered if link.for_one_match or not g.only_match)
        return sorted(
            (link for link in offered if link.place == place and link.is_shown()), key=lambda link: link.order
        )


def get_shell(app: App) -> Shell:
    shell: Shell = app.extensions.setdefault("shell", Shell())
    return shell


def add_link(blueprint: Blueprint, link: Link) -> None:
    blueprint.record_once(lambda setup: get_shell(setup.app).all_links.append(link))


def add_game(blueprint: Blueprint, pages: GamePages) -> None:
    blueprint.record_once(lambda setup: get_shell(setup.app).games.update({pages.game.name: pages}))


def add_menu_entry(blueprint: Blueprint, template: str) -> None:
    """Includes a template among the links of a match's menu."""
    blueprint.record_once(lambda setup: get_shell(setup.app).menu_entries.append(template))


def add_panel(blueprint: Blueprint, template: str) -> None:
    """Includes a template beside the match on the table."""
    blueprint.record_once(lambda setup: get_shell(setup.app).panels.append(template))
