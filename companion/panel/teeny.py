"""The matches of Teeny that the menu can start."""

from dataclasses import dataclass, replace
from functools import partial
from typing import get_args, get_type_hints

from msgspec import structs

from companion.games.teeny.presets import PRESETS
from companion.games.teeny.setup import MOST_MINIS, Setup, Sides, Solo, Warband
from companion.games.words import SIDES, USUAL_COLOURS
from companion.match import Match
from companion.panel.menu import Card, Choices, Item, Start
from companion.record import opening_record
from companion.screen import Screen

COLOURS = ("red", "blue", "green", "yellow", "white", "black", "orange", "purple", "pink", "brown")
STRENGTHS = get_args(get_type_hints(Solo)["strength"])


@dataclass(frozen=True)
class Wishes:
    """What has been chosen on the way to the warbands."""

    colours: tuple[str, str] = USUAL_COLOURS
    solo: Solo | None = None

    def start(self, setup: Setup) -> Start:
        sides = [
            structs.replace(setup.warband(side), name=None if colour.isalpha() else f"Side {side}", colour=colour)
            for side, colour in zip(SIDES, self.colours, strict=True)
        ]
        return Start(opening_record("teeny", structs.replace(setup, sides=Sides(*sides), solo=self.solo)))


def new_match(last: Match | None) -> Choices:
    """The bases are taken to be those of the last match, since a club has one set."""
    if last and isinstance(last.setup, Setup):
        return _warbands(Wishes((last.setup.colour("A"), last.setup.colour("B"))))
    return _warbands(Wishes())


def _warbands(wishes: Wishes) -> Choices:
    items = [
        Item(preset.name, Card(Screen(preset.name, (preset.blurb, "OK starts it")), wishes.start(preset.setup)))
        for preset in PRESETS
    ]
    items.append(Item("Type the stats", partial(_sizes, wishes)))
    if not wishes.solo:
        items.append(Item("Play alone", partial(_strengths, wishes)))
    items.append(Item("Bases: {}, {}".format(*wishes.colours), partial(_first_colours, wishes)))
    return Choices("Solo" if wishes.solo else "Teeny", tuple(items))


def _sizes(wishes: Wishes) -> Choices:
    usual = Warband().size
    sizes = [*range(usual, MOST_MINIS + 1), *range(1, usual)]
    return Choices("Minis", tuple(Item(f"{size} a side", _typed(wishes, size)) for size in sizes))


def _typed(wishes: Wishes, size: int) -> Card:
    screen = Screen(f"{size} a side", ("Place each mini, then press its Attack and its Speed.", "OK starts it"))
    return Card(screen, wishes.start(Setup(Sides(Warband(size=size), Warband(size=size)))))


def _strengths(wishes: Wishes) -> Choices:
    items = (
        Item(f"{strength.capitalize()} opponent", partial(_warbands, replace(wishes, solo=Solo("B", strength))))
        for strength in STRENGTHS
    )
    return Choices("Play alone", tuple(items))


def _first_colours(wishes: Wishes) -> Choices:
    items = (Item(colour.capitalize(), partial(_second_colours, wishes, colour)) for colour in COLOURS)
    return Choices("Side A", tuple(items))


def _second_colours(wishes: Wishes, first: str) -> Choices:
    items = (
        Item(colour.capitalize(), partial(_warbands, replace(wishes, colours=(first, colour))))
        for colour in COLOURS
        if colour != first
    )
    return Choices("Side B", tuple(items))
