"""The ready battles, and the OLED's menu of them. One with the players' own armies is prepared on a phone."""

from companion.engine.match import Match
from companion.engine.record import Preset
from companion.games.narrative.lists.battles import ready_battle
from companion.games.narrative.lists.ready import BATTLES
from companion.panel.menu import Choices, GameMenu, Start, offer
from companion.store.documents import Documents


def new_match(last: Match | None, documents: Documents) -> Choices:
    return Choices("Battles", tuple(offer(preset, Start(preset.record())) for preset in PRESETS))


PRESETS = tuple(
    Preset("narrative", each.name, f"{each.A.army.name} v {each.B.army.name}", ready_battle(each, {}))
    for each in BATTLES
)
MENU = GameMenu("Narrative battle", new_match)
