"""Teeny in a season: each player brings a saved warband, and each round may have a scenario."""

from collections.abc import Mapping

from msgspec import structs

from companion.engine.errors import NotFound, Refused
from companion.engine.record import Record, opening_record
from companion.engine.values import SIDES, Side
from companion.games.teeny.presets import PRESETS
from companion.games.teeny.rules.setup import Setup, Sides, Switches, Warband
from companion.games.teeny.scenarios import open_shelf, scenario_titles
from companion.games.teeny.warbands import Warbands
from companion.library.seasons.playing import Contender, SeasonRules
from companion.store import Store
from companion.store.documents import Documents


def _list_warbands(documents: Documents) -> dict[str, str]:
    return {key: warband.name for key, warband in Warbands(documents).by_title().items()}


def _set_up(store: Store, contenders: Mapping[Side, Contender], scenario_key: str | None) -> Record:
    sides = Sides(*(_field(store.documents, contenders[side], side) for side in SIDES))
    try:
        scenario = open_shelf(store.documents).get(scenario_key).scenario if scenario_key else None
        return opening_record("teeny", Setup(sides, scenario=scenario))
    except NotFound:
        raise Refused("This round's scenario has been deleted. Edit the season, and choose another.") from None
    except ValueError as no_room:
        raise Refused(f"{no_room}.") from None


def _field(documents: Documents, contender: Contender, side: Side) -> Warband:
    player = contender.player
    try:
        warband = Warbands(documents).get(player.force).fielded(side) if player.force else _ready(side)
    except NotFound:
        raise Refused(f"{player.name}'s warband has been deleted. Edit the season, and choose another.") from None
    return structs.replace(warband, name=player.name, colour=contender.colour)


def _ready(side: Side) -> Warband:
    setup: Setup = PRESETS[0].setup
    return setup.warband(side)


RULES = SeasonRules(
    force_noun="warband",
    no_force="The ready five",
    scenario_noun="scenario",
    no_scenario="The plain game",
    list_forces=_list_warbands,
    list_scenarios=scenario_titles,
    set_up=_set_up,
    switches_type=Switches,
)
