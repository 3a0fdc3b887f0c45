from companion.engine.record import opening_record
from companion.panel.menu import Choices, GameMenu, Item, Start
from tests.companion.games.race.rules import Setup

MENU = GameMenu("New race", lambda *_: Choices("Race", (Item("To ten", Start(opening_record("race", Setup()))),)))
