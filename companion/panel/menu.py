"""A menu as a pure state machine: NEXT moves, OK chooses, UNDO goes back, and a digit is never a choice."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from companion.engine.match import Match
from companion.engine.record import Preset, Record
from companion.engine.screen import Cue, Screen
from companion.engine.signals import Button
from companion.store.documents import Documents

ROWS = 3


@dataclass(frozen=True)
class Start:
    """The action of starting a match."""

    record: Record


@dataclass(frozen=True)
class Call:
    """The action of calling a function, which may raise CompanionError."""

    function: Callable[[], object]


Action = Start | Call | None
"""What is done as the menu closes."""


@dataclass(frozen=True)
class Card:
    """A screen to read, and the action that OK then takes."""

    screen: Screen
    action: Action = None


@dataclass(frozen=True)
class Item:
    label: str
    leads_to: Card | Action | Callable[[], Choices]
    """Further choices are worked out only if they are asked for."""


@dataclass(frozen=True)
class Choices:
    title: str
    items: tuple[Item, ...]


@dataclass(frozen=True)
class MenuResult:
    menu: Menu | None
    """None once it has closed."""
    action: Action = None
    cue: Cue = "taken"


@dataclass(frozen=True)
class Menu:
    showing: Choices | Card
    selected: int = 0
    parent: Menu | None = None

    def screen(self) -> Screen:
        if isinstance(self.showing, Card):
            return self.showing.screen
        items = self.showing.items
        top = max(0, min(self.selected - 1, len(items) - ROWS))  # the next item is always in sight
        rows = [f"{'→' if number == self.selected else ' '} {item.label}" for number, item in enumerate(items)]
        place = f" {self.selected + 1}/{len(items)}" if len(items) > ROWS else ""
        return Screen(self.showing.title + place, tuple(rows[top : top + ROWS]), layout="menu")

    def pressed(self, button: Button) -> MenuResult:
        match button, self.showing:
            case "MENU", _:
                return MenuResult(None)
            case ("UNDO", _) | ("NEXT", Card()):
                return MenuResult(self.parent)
            case "NEXT", Choices(items=items):
                return MenuResult(replace(self, selected=(self.selected + 1) % len(items)))
            case "OK", Card(action=action):
                return MenuResult(None, action)
            case "OK", Choices(items=items):
                return self._choose(items[self.selected])
        return MenuResult(self, cue="refused")

    def _choose(self, item: Item) -> MenuResult:
        if isinstance(item.leads_to, Action):
            return MenuResult(None, item.leads_to)
        return MenuResult(Menu(item.leads_to if isinstance(item.leads_to, Card) else item.leads_to(), parent=self))


@dataclass(frozen=True)
class GameMenu:
    """A game's entry in the main menu."""

    label: str
    new_match: Callable[[Match | None, Documents], Choices]
    """The ways to start a match, given the one that is on the table, of whatever game, and what is saved."""


def offer(preset: Preset, start: Start) -> Item:
    return Item(preset.name, Card(Screen(preset.name, (preset.blurb, "OK starts it")), start))
