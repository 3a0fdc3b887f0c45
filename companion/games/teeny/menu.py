"""Teeny's part of the OLED's menu: warbands, typed stats, scenarios, solo play and the bases' colours."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import starmap
from typing import get_args

from msgspec import structs

from companion.engine.match import Match
from companion.engine.prompt import clipped
from companion.engine.record import Preset, opening_record
from companion.engine.screen import Screen
from companion.engine.values import SIDES, USUAL_COLOURS, Side
from companion.games.teeny.presets import PRESETS
from companion.games.teeny.rules.scenario import Scenario
from companion.games.teeny.rules.setup import MAX_MINIS, Setup, Sides, Solo, Strength, Warband
from companion.games.teeny.scenarios import all_scenarios
from companion.games.teeny.warbands import SavedWarband, Warbands
from companion.panel.menu import Card, Choices, GameMenu, Item, Start
from companion.store.documents import Documents

COLOURS = ("red", "blue", "green", "yellow", "white", "black", "orange", "purple", "pink", "brown")


@dataclass(frozen=True)
class Options:
    """What has been chosen on the way to the warbands."""

    documents: Documents
    colours: tuple[str, str] | None = USUAL_COLOURS
    """None if both sides' bases are alike."""
    solo: Solo | None = None
    scenario: Scenario | None = None

    def card(self, title: str, blurb: str, a: Warband, b: Warband) -> Card:
        """The last screen before a match of these two. A side with no player's name goes by its bases' colour."""
        players = (a.name, None if self.solo or b.name == a.name else b.name)
        sides = (
            structs.replace(warband, name=player or (None if paint.isalpha() else f"Side {side}"), colour=paint or None)
            for side, warband, player, paint in zip(SIDES, (a, b), players, self.colours or ("", ""), strict=True)
        )
        try:
            setup = Setup(Sides(*sides), solo=self.solo, scenario=self.scenario)
        except ValueError as no_room:
            return Card(Screen("No room", (f"{no_room}.",)))
        return Card(Screen(title, (blurb, "OK starts it")), Start(opening_record("teeny", setup)))


def new_match(last: Match | None, documents: Documents) -> Choices:
    """Offers the warbands, in the last match's colours, since a club has one set of bases."""
    if last and isinstance(last.setup, Setup):
        colours = last.setup.colour("A"), last.setup.colour("B")
        return _warbands(Options(documents, None if last.setup.alike else colours))
    return _warbands(Options(documents))


def _warbands(options: Options) -> Choices:
    items = [
        Item(each.name, options.card(each.name, each.blurb, _ready(each, "A"), _ready(each, "B"))) for each in PRESETS
    ]
    if saved := list(Warbands(options.documents).by_name().values()):
        items.insert(0, Item("Our warbands", partial(_first_warbands, options, saved)))
    items.append(Item("Type the stats", partial(_sizes, options)))
    scenario = f"Scenario: {options.scenario.name if options.scenario else 'none'}"
    items.append(Item(scenario, partial(_scenarios, options)))
    if not options.solo:
        items.append(Item("Play alone", partial(_strengths, options)))
    items.append(Item(f"Bases: {', '.join(options.colours or ['alike'])}", partial(_first_colours, options)))
    return Choices("Solo" if options.solo else "Teeny", tuple(items))


def _ready(preset: Preset, side: Side) -> Warband:
    return Warband(minis=preset.setup.warband(side).minis)


def _first_warbands(options: Options, saved: list[SavedWarband]) -> Choices:
    items = (Item(each.name, partial(_second_warbands, options, saved, each)) for each in saved)
    return Choices("Side A", tuple(items))


def _second_warbands(options: Options, saved: list[SavedWarband], first: SavedWarband) -> Choices:
    """Offers side B the other saved warbands, and the presets' for a guest who has none."""
    rivals = [(each.name, each.fielded("B")) for each in saved if each is not first]
    rivals += [(f"From {preset.name}", _ready(preset, "B")) for preset in PRESETS]

    def item(name: str, rival: Warband) -> Item:
        blurb = f"{clipped(first.name, 19)} v {clipped(name, 19)}"
        return Item(name, options.card("Teeny", blurb, first.fielded("A"), rival))

    return Choices("Side B", tuple(starmap(item, rivals)))


def _sizes(options: Options) -> Choices:
    usual = Warband().size
    sizes = [*range(usual, MAX_MINIS + 1), *range(1, usual)]
    return Choices("Minis", tuple(Item(f"{size} a side", _typed(options, size)) for size in sizes))


def _typed(options: Options, size: int) -> Card:
    blurb = "Place each mini, then press its Attack and its Speed."
    return options.card(f"{size} a side", blurb, Warband(size=size), Warband(size=size))


def _scenarios(options: Options) -> Choices:
    scenarios = all_scenarios(options.documents).values()
    named = [("The plain game", None), *((each.name or "Unnamed", each) for each in scenarios)]
    items = (Item(name, partial(_warbands, replace(options, scenario=scenario))) for name, scenario in named)
    return Choices("Scenario", tuple(items))


def _strengths(options: Options) -> Choices:
    items = (
        Item(f"{strength.capitalize()} opponent", partial(_warbands, replace(options, solo=Solo("B", strength))))
        for strength in get_args(Strength)
    )
    return Choices("Play alone", tuple(items))


def _first_colours(options: Options) -> Choices:
    items = (Item(colour.capitalize(), partial(_second_colours, options, colour)) for colour in COLOURS)
    return Choices("Side A", (*items, Item("Both sides alike", partial(_warbands, replace(options, colours=None)))))


def _second_colours(options: Options, first: str) -> Choices:
    items = (
        Item(colour.capitalize(), partial(_warbands, replace(options, colours=(first, colour))))
        for colour in COLOURS
        if colour != first
    )
    return Choices("Side B", tuple(items))


MENU = GameMenu("New Teeny match", new_match)
