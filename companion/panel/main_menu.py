"""Builds the OLED's main menu."""

from collections.abc import Callable, Iterator
from functools import partial

from companion.engine.match import Match
from companion.engine.prompt import clipped
from companion.engine.record import rematch
from companion.engine.registry import PACKAGES, import_part
from companion.engine.screen import Screen
from companion.engine.values import SIDES, Command, Concede, Draw, other
from companion.panel.menu import Call, Card, Choices, GameMenu, Item, Start
from companion.panel.notices import Invitation
from companion.store.documents import Documents
from companion.table import LiveMatch, Table

NAME_COLUMNS = 10
UNPLUG = "Unplug it once its green light stops."
GOODBYE = Screen("Goodbye", ("The Pi is halting.", UNPLUG))
NO_NETWORK = Screen("No network", ("The Pi has no Wi-Fi or cable yet. The buttons play without one.",))


def main_menu(table: Table, invitation: Invitation | None, shut_down: Callable[[], None] | None) -> Choices:
    """Builds the menu. In a match its first item does nothing, so a stray hold and an OK from habit are harmless."""
    live = table.snapshot.live
    starts = _starts(live.match if live else None, table.store.documents)
    joins = _joins(invitation)
    if live and not live.match.outline.winner:
        items = [Item("Back to the match", None), *joins, Item("End the match", partial(_endings, table, live))]
        if catch_up := _catch_up(table, live):
            items.insert(1 if live.referee.is_lost() else len(items), catch_up)
        items += starts
    else:
        items = [*starts, *joins]
    switch_dice = Call(partial(table.set_reads_dice, not table.reads_dice))
    items.append(Item("Stop reading dice" if table.reads_dice else "Read the dice", switch_dice))
    if shut_down:
        items.append(Item("Shut down", Card(Screen("Shut down?", ("OK halts the Pi.", UNPLUG)), Call(shut_down))))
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


def _catch_up(table: Table, live: LiveMatch) -> Item | None:
    items = tuple(
        Item(choice.label, Call(partial(table.submit, live.id, choice.commands, live.match.revision)))
        for choice in live.referee.catch_up()
    )
    return Item("Catch up", partial(Choices, "Whose go?", items)) if items else None


def _endings(table: Table, live: LiveMatch) -> Choices:
    def confirm(question: str, outcome: str, command: Command) -> Card:
        screen = Screen(question, (outcome, "OK does it", "UNDO goes back"))
        return Card(screen, Call(partial(table.submit, live.id, [command])))

    names = {side: clipped(name, NAME_COLUMNS) for side, name in live.match.outline.names.items()}
    concessions = (
        Item(f"{names[side]} concedes", confirm("Concede?", f"{names[other(side)]} wins.", Concede(side)))
        for side in SIDES
    )
    return Choices("End it", (*concessions, Item("Agree a draw", confirm("A draw?", "If you both agree.", Draw()))))
