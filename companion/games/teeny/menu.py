"""Teeny's part of the OLED's menu: presets, typed stats, solo play and the bases' colours."""

from dataclasses import dataclass, replace
from functools import partial
from typing import get_args, get_type_hints

from msgspec import structs

from companion.games.teeny.presets import PRESETS
from companion.games.teeny.rules.setup import MAX_MINIS, Setup, Sides, Solo, Warband
from companion.games.values import SIDES, USUAL_COLOURS
from companion.match import Match
from companion.panel.menu import Card, Choices, GameMenu, Item, Start, offer
from companion.record import opening_record
from companion.screen import Screen

COLOURS = ("red", "blue", "green", "yellow", "white", "black", "orange", "purple", "pink", "brown")
STRENGTHS = get_args(get_type_hints(Solo)["strength"])


@dataclass(frozen=True)
class Options:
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
    """Offers the warbands, in the last match's colours, since a club has one set of bases."""
    if last and isinstance(last.setup, Setup):
        return _warbands(Options((last.setup.colour("A"), last.setup.colour("B"))))
    return _warbands(Options())


def _warbands(options: Options) -> Choices:
    items = [offer(preset, options.start(preset.setup)) for preset in PRESETS]
    items.append(Item("Type the stats", partial(_sizes, options)))
    if not options.solo:
        items.append(Item("Play alone", partial(_strengths, options)))
    items.append(Item("Bases: {}, {}".format(*options.colours), partial(_first_colours, options)))
    return Choices("Solo" if options.solo else "Teeny", tuple(items))


def _sizes(options: Options) -> Choices:
    usual = Warband().size
    sizes = [*range(usual, MAX_MINIS + 1), *range(1, usual)]
    return Choices("Minis", tuple(Item(f"{size} a side", _typed(options, size)) for size in sizes))


def _typed(options: Options, size: int) -> Card:
    screen = Screen(f"{size} a side", ("Place each mini, then press its Attack and its Speed.", "OK starts it"))
    return Card(screen, options.start(Setup(Sides(Warband(size=size), Warband(size=size)))))


def _strengths(options: Options) -> Choices:
    items = (
        Item(f"{strength.capitalize()} opponent", partial(_warbands, replace(options, solo=Solo("B", strength))))
        for strength in STRENGTHS
    )
    return Choices("Play alone", tuple(items))


def _first_colours(options: Options) -> Choices:
    items = (Item(colour.capitalize(), partial(_second_colours, options, colour)) for colour in COLOURS)
    return Choices("Side A", tuple(items))


def _second_colours(options: Options, first: str) -> Choices:
    items = (
        Item(colour.capitalize(), partial(_warbands, replace(options, colours=(first, colour))))
        for colour in COLOURS
        if colour != first
    )
    return Choices("Side B", tuple(items))


MENU = GameMenu("New Teeny match", new_match)
