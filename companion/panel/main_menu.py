"""Builds the OLED's main menu."""

from collections.abc import Iterator
from functools import partial

from companion.engine.match import Match
from companion.engine.record import rematch
from companion.engine.registry import PACKAGES, import_part
from companion.engine.screen import Screen, clipped
from companion.engine.values import SIDES, Concede, Draw, other
from companion.panel.menu import Card, Choices, Close, GameMenu, Item, ReadDice, ShutDown, Start, Submit
from companion.panel.notices import Invitation
from companion.store.documents import Documents
from companion.table import LiveMatch, Table

NAME_COLUMNS = 10
UNPLUG = "Unplug it once its green light stops."
NO_NETWORK = Screen("No network", ("The Pi has no Wi-Fi or cable yet. The buttons play without one.",))


def main_menu(table: Table, invitation: Invitation | None, may_shut_down: bool) -> Choices:
    """Builds the menu. In a match its first item does nothing, so a stray hold and an OK from habit are harmless."""
    live, reads_dice = table.snapshot.live, table.reads_dice
    match = live.match if live else None
    starts = list(_starts(match, table.store.documents))
    joins = list(_joins(invitation))
    if live and not live.match.outline.winner:
        items = [Item("Back to the match", Close()), *joins, Item("End the match", partial(_endings, live))]
        place = 1 if live.referee.is_lost() else len(items)
        items[place:place] = _catch_up(live)
        items += starts
    else:
        items = [*starts, *joins]
    items.append(Item("Stop reading dice" if reads_dice else "Read the dice", ReadDice(not reads_dice)))
    if may_shut_down:
        goodbye = ShutDown(Screen("Goodbye", ("The Pi is halting.", UNPLUG)))
        items.append(Item("Shut down", Card(Screen("Shut down?", ("OK halts the Pi.", UNPLUG)), goodbye)))
    return Choices("Menu", tuple(items))


def _starts(match: Match | None, documents: Documents) -> Iterator[Item]:
    if match:
        names = " v ".join(clipped(match.outline.names[side], 18) for side in SIDES)
        screen = Screen("Rematch", (names, "This match is kept.", "OK starts it"))
        yield Item("Rematch", Card(screen, Start(rematch(match))))
    for name in PACKAGES:
        menu: GameMenu = import_part(name, "menu").MENU
        yield Item(menu.label, partial(menu.new_match, match, documents))


def _joins(invitation: Invitation | None) -> Iterator[Item]:
    if invitation and invitation.hotspot:
        yield Item("Join the Wi-Fi", Card(invitation.hotspot.screen()))
    yield Item("Open on a phone", Card(invitation.screen("Scan it") if invitation else NO_NETWORK))


def _catch_up(live: LiveMatch) -> Iterator[Item]:
    if choices := live.referee.catch_up():
        items = (Item(each.label, Submit(live.id, each.commands, live.match.revision)) for each in choices)
        yield Item("Catch up", partial(Choices, "Whose go?", tuple(items)))


def _endings(live: LiveMatch) -> Choices:
    names = {side: clipped(name, NAME_COLUMNS) for side, name in live.match.outline.names.items()}
    sure = ("OK does it", "UNDO goes back")
    items = [
        Item(
            f"{names[side]} concedes",
            Card(
                Screen("Concede?", (f"{names[other(side)]} wins.", *sure)),
                Submit(live.id, (Concede(side),)),
            ),
        )
        for side in SIDES
    ]
    draw = Card(Screen("A draw?", ("If you both agree.", *sure)), Submit(live.id, (Draw(),)))
    return Choices("End it", (*items, Item("Agree a draw", draw)))
