"""The narrative game in a season: each player's gang carries on from one battle to the next."""

from collections.abc import Mapping
from contextlib import suppress

from companion.engine.errors import NotFound, Refused
from companion.engine.record import Record, opening_record
from companion.engine.values import Side
from companion.games.narrative.lists.battles import Entrant, battle
from companion.games.narrative.lists.formats import Army, Battlefield
from companion.games.narrative.lists.gangs import gang_after
from companion.games.narrative.lists.shelf import index_of, open_shelf
from companion.games.narrative.rules.setup import Switches
from companion.library.seasons.playing import Contender, SeasonRules
from companion.store import Store
from companion.store.documents import Documents


def _list_armies(documents: Documents) -> dict[str, str]:
    return {each.key: each.title for each in index_of(open_shelf(documents)).armies}


def _list_battlefields(documents: Documents) -> dict[str, str]:
    return {each.key: each.title for each in index_of(open_shelf(documents)).fields}


def _set_up(store: Store, contenders: Mapping[Side, Contender], field_key: str | None) -> Record:
    entrants = {side: Entrant(_muster(store, each), each.player.name, each.colour) for side, each in contenders.items()}
    return opening_record("narrative", battle(entrants, _find_battlefield(store, field_key) if field_key else None))


def _find_battlefield(store: Store, key: str) -> Battlefield:
    with suppress(NotFound):
        if isinstance(field := open_shelf(store.documents).get(key), Battlefield):
            return field
    raise Refused("This round's battlefield has been deleted. Edit the season, and choose another.")


def _muster(store: Store, contender: Contender) -> Army | None:
    """A player's gang as their last battle left it, or else their list."""
    player = contender.player
    for match_id, side in contender.history:
        if gang := store.run_on_match(_read_gang, match_id, side):
            if not gang.living:
                raise Refused(f"All of {player.name}'s gang are dead. Settle their last battle, and take on a recruit.")
            return gang
    if not player.force:
        return None
    with suppress(NotFound):
        if isinstance(army := open_shelf(store.documents).get(player.force), Army):
            return army
    raise Refused(f"{player.name}'s army list has been deleted. Edit the season, and choose another.")


def _read_gang(store: Store, match_id: str, side: Side) -> Army | None:
    with suppress(Refused):
        return gang_after(store.documents, match_id, store.matches.load(match_id), side)
    return None


RULES = SeasonRules(
    force_noun="army list",
    no_force="No list yet",
    scenario_noun="battlefield",
    no_scenario="Make one at the table",
    list_forces=_list_armies,
    list_scenarios=_list_battlefields,
    set_up=_set_up,
    switches_type=Switches,
    carries_on=True,
)
