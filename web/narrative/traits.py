"""What the trait builder needs: its menus, the catalogue, and a trait read back as a sentence."""

from typing import Any

import msgspec
from flask import Blueprint, Response
from msgspec import Struct

from companion.engine.values import Name, Side
from companion.games.narrative.lists.catalogue import CATALOGUE
from companion.games.narrative.rules.guide import advantages_at_stake
from companion.games.narrative.rules.state import State
from companion.games.narrative.rules.traits import Trait, warn_of
from companion.games.narrative.rules.wording import menus, shown
from companion.table import Table
from web.bodies import accepts, json_body, json_response


class _Draft(Struct, frozen=True):
    """A trait, and whom it is meant for: a `unit` or `side` on the table, or whoever holds the traits `beside`."""

    trait: Trait
    unit: Name | None = None
    side: Side | None = None
    beside: tuple[Trait, ...] = ()


def card(trait: Trait) -> dict[str, Any]:
    """A trait in words, together with the trait itself."""
    return shown(trait) | {"trait": msgspec.to_builtins(trait)}


def add_routes(narrative: Blueprint, table: Table) -> None:
    @narrative.get("/api/narrative/traits")
    def trait_menus() -> Response:
        return json_response(menus() | {"catalogue": [card(trait) for trait in CATALOGUE]})

    @narrative.post("/api/narrative/traits")
    @accepts(2**20)
    def read_back() -> Response:
        draft: _Draft = json_body(_Draft, "The trait")
        others, live = list(draft.beside), table.snapshot.live
        if live and isinstance(state := live.match.state, State):
            others += advantages_at_stake(state, "side", draft.side) if draft.side else []
            others += advantages_at_stake(state, "unit", draft.unit) if draft.unit and draft.unit in state.units else []
        return json_response(card(draft.trait) | {"warning": warn_of(draft.trait, others)})
