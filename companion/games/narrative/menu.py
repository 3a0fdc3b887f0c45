"""The ready battles, and the OLED's menu of them. One with the players' own armies is prepared on a phone."""

from companion.engine.match import Match
from companion.engine.record import Preset
from companion.games.narrative.lists import ready
from companion.games.narrative.lists.battles import Entrant, battle
from companion.games.narrative.lists.formats import Army, Battlefield
from companion.panel.menu import Choices, GameMenu, Start, offer
from companion.store.documents import Documents


def new_match(last: Match | None, documents: Documents) -> Choices:
    return Choices("Battles", tuple(offer(preset, Start(preset.record())) for preset in PRESETS))


def _preset(name: str, a: Army, b: Army, field: Battlefield) -> Preset:
    return Preset("narrative", name, f"{a.name} v {b.name}", battle({"A": Entrant(a), "B": Entrant(b)}, field))


PRESETS = (
    _preset("Last ferry", ready.LAMPLIGHTERS, ready.MAGPIES, ready.FERRY),
    _preset("Abbey bell", ready.LAMPLIGHTERS, ready.DROWNED, ready.ABBEY),
    _preset("Soot and tin", ready.MAGPIES, ready.CLOCKWORKS, ready.FOUNDRY),
)


MENU = GameMenu("New narrative game", new_match)
