"""The registry of games. A game is one package, and nothing else in `companion` names it.

| Module     | Defines                           | Used by                                             |
| ---------- | --------------------------------- | --------------------------------------------------- |
| `rules`    | `GAME`, a `Game`                  | everything                                          |
| `flow`     | `FLOW`, a `Flow`                  | the table, for the buttons, camera and OLED         |
| `menu`     | `MENU`, a `GameMenu`              | the OLED's menu, to start a match                   |
| `review`   | `rematch(match)`                  | the OLED's menu and the page, to play again         |
| `review`   | `REPORTER`, a `Reporter`          | the reports and exports                             |
| `review`   | `EVALUATOR`, an `Evaluator`       | the analysis, if the game can say who is winning    |
| `review`   | `SCORER`, a `Scorer`              | the standings, if the game adds to them             |
| `ai`       | `choose_move(state, key)`         | the solo opponent, if the flow asks for moves       |
| `playtest` | `play_game`, `summarise`          | playtests, if the game has an opponent              |
| `warbands` | `cut_portraits`                   | the picture recorder, if the game keeps portraits   |
| `shelves`  | `SHELVES`, `KINDS`, `migrate`     | restores and upgrades, if players save things in it |
| `shelves`  | `JOINS`                           | restores, if it joins two versions in its own way   |
| `seasons`  | `RULES`, a `SeasonRules`          | seasons, if the game can have one                   |
| `handouts` | `pages(colours)`                  | the printed board, if the game adds to it           |

Each is imported when it is first needed, so that the OLED's first screen waits for no search code.
"""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal

from companion.engine.errors import Malformed
from companion.engine.game import Game

PACKAGES = {
    "teeny": "companion.games.teeny",
    "narrative": "companion.games.narrative",
}
"""Each game's package, by the name that records store."""

Part = Literal["rules", "flow", "menu", "review", "ai", "playtest", "warbands", "shelves", "seasons", "handouts"]


def import_part(name: str, part: Part) -> Any:
    """Imports one module of a game's package. Raises Malformed if there is no such game."""
    if name.lower() not in PACKAGES:
        raise Malformed(f"There is no game called {name[:40]!r}. The games are {' and '.join(PACKAGES)}.")
    return import_module(f"{PACKAGES[name.lower()]}.{part}")


def has_part(name: str, part: Part) -> bool:
    return find_spec(f"{PACKAGES[name]}.{part}") is not None


def import_parts(part: Part) -> list[Any]:
    """Imports that module of each game that has one."""
    return [import_part(name, part) for name in PACKAGES if has_part(name, part)]


def handouts(colours: Sequence[str]) -> list[Any]:
    """The pages that the games print after the board."""
    return [page for part in import_parts("handouts") for page in part.pages(colours)]


def game_named(name: str) -> Game[Any]:
    game: Game[Any] = import_part(name, "rules").GAME
    return game
