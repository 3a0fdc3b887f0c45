"""A gang after a battle: as the battle left it, until its player settles the dead, the injuries and the experience."""

from contextlib import suppress
from itertools import zip_longest
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, structs

from companion.engine.errors import Malformed, Refused
from companion.engine.match import Match
from companion.engine.revisions import check_fresh, digest
from companion.engine.values import SIDES, Name, Side
from companion.games.narrative.lists.battles import army_of
from companion.games.narrative.lists.formats import Army, Fighter, as_list
from companion.games.narrative.lists.shelf import open_shelf
from companion.games.narrative.rules.counters import MAX_HELD, Counter, find_counter
from companion.games.narrative.rules.setup import MAX_UNITS, Injuries
from companion.store.documents import Documents
from companion.store.merging import Placement, unite

KIND = "gangs"
EXPERIENCE = Counter("Experience")


class Fate(Struct, frozen=True, forbid_unknown_fields=True):
    """What has become of one unit."""

    name: Name
    condition: Literal["fit", "maimed", "dead"] = "fit"
    injury: Injuries = 0
    counters: dict[Name, Annotated[int, Meta(ge=0, le=MAX_HELD)]] = {}


Fates = Annotated[list[Fate], Meta(min_length=1, max_length=MAX_UNITS)]
"""One for each unit in the gang's order, and then one for each recruit."""


def gang_after(documents: Documents, match_id: str, match: Match, side: Side) -> Army:
    """What was settled holds only while the battle ends as it did then. Raises Refused if there is no ending."""
    ended = _as_ended(match, side)
    with suppress(Malformed, TypeError, KeyError, ValueError):
        stamp, plain = documents.get(KIND, match_id)[side]
        if stamp == digest(ended) and isinstance(settled := as_list(plain), Army):
            return settled
    return ended


def settle(documents: Documents, match_id: str, match: Match, side: Side, fates: Fates, seen: str | None) -> Army:
    """Stores a gang's fates. Raises Stale if `seen` is not the digest of the gang as it stands."""
    ended = _as_ended(match, side)
    plain = msgspec.to_builtins(ended) | {"units": [_meet(*pair) for pair in zip_longest(ended.units, fates)]}
    if any(fate.counters.get(EXPERIENCE.name) for fate in fates) and not find_counter(ended.counters, EXPERIENCE.name):
        plain["counters"] = (*ended.counters, EXPERIENCE)
    settled = as_list(msgspec.json.decode(msgspec.json.encode(plain)), "The gang")
    assert isinstance(settled, Army)
    with documents.transaction():
        check_fresh(seen, gang_after(documents, match_id, match, side), settled, "The gang")
        stored = documents.get(KIND, match_id) or {"format": 1}
        documents.attach(KIND, match_id, stored | {side: [digest(ended), settled]})
    return settled


def join(documents: Documents, ours: Any, theirs: Any, placement: Placement) -> Any:
    """Takes in a backup's settling of the same battle. Where two differ, one holds and the other becomes a list."""
    joined = unite(ours, theirs, has_words=False)
    for side in SIDES:
        with suppress(Malformed, TypeError, KeyError, ValueError):
            (our_ending, _), (their_ending, _) = ours[side], theirs[side]
            is_outdated = placement.tail and our_ending != their_ending
            joined[side], (_, spare) = (theirs[side], ours[side]) if is_outdated else (ours[side], theirs[side])
            if spare != joined[side][1] and open_shelf(documents).receive(gang := as_list(spare))[1] != "known":
                placement.both.append(f"the settled gang “{gang.name}” (one is now among the army lists)")
    return joined


def list_counters(gang: Army) -> list[Counter]:
    """Those that are worth settling: experience, and any other that somebody holds."""
    experience = find_counter(gang.counters, EXPERIENCE.name) or EXPERIENCE
    held = {name for unit in gang.units for name in unit.counters}
    return [experience, *(each for each in gang.counters if each.name in held and each != experience)]


def _as_ended(match: Match, side: Side) -> Army:
    if not match.outline.winner:
        raise Refused("The battle is not over yet.")
    if match.state.stage:
        raise Refused("The battle ended before its set-up did, so it left nothing to settle.")
    return army_of(match.setup, match.state, side, fought=True)


def _meet(unit: Fighter | None, fate: Fate | None) -> Fighter | None:
    if not fate:
        return unit
    return structs.replace(
        unit or Fighter(fate.name),
        injury=fate.injury,
        maimed=fate.condition == "maimed",
        dead=fate.condition == "dead",
        counters={name: held for name, held in fate.counters.items() if held},
    )
