"""The scenarios that come with the companion, the shelf of the players' own, and a scenario as a file."""

from collections.abc import Sequence
from typing import Any, Self

import msgspec

from companion.engine.errors import Malformed
from companion.engine.parsing import check, check_format
from companion.engine.revisions import Id
from companion.engine.squares import SQUARES
from companion.games.teeny.rules.scenario import Scenario, Special, Zones
from companion.library.shelf import Shelf
from companion.store.documents import Documents

FORMAT = 1
KIND = "teeny-scenario"


def _on(lines: str) -> tuple[str, ...]:
    """The squares on those ranks or files."""
    return tuple(sorted(square for square in SQUARES if square[0] in lines or square[1] in lines))


# Each has room for eight a side, and is measured to be fair: python -m tests.benchmarks.review scenarios
BUILT_IN = {
    "the-well": Scenario(
        "The well",
        "Two places to draw water, and no room to be polite about it.",
        blocked=("c4", "d3"),
        cover=("b5", "e2"),
        zones=Zones(_on("12"), _on("56")),
        objectives=("c3", "d4"),
        turns=4,
        specials=(Special("Shove", "enemy", range=1, needs=2, effect="push"),),
    ),
    "the-ford": Scenario(
        "The ford",
        "A river with three crossings. Each side scores most easily on its own bank, and wins on the other's.",
        blocked=("b3", "c3", "d4", "e4"),
        cover=("a3", "f4"),
        zones=Zones((*_on("1"), "c2", "d2"), (*_on("6"), "c5", "d5")),
        objectives=("a4", "c4", "d3", "f3"),
        turns=3,
        specials=(Special("Bolas", "enemy", range=3, needs=3, effect="down"),),
    ),
    "last-stand": Scenario(
        "Last stand",
        "The first side holds a ruined shrine, with the second all round it.",
        blocked=("b2", "e5"),
        cover=("c4", "d3"),
        zones=Zones(
            ("b3", "b4", "c2", "c3", "c4", "d3", "d4", "d5", "e3", "e4"),
            _on("16af"),
        ),
        objectives=("c3", "d4"),
        turns=3,
        specials=(
            Special("Relieve", "friend", range=2, needs=1, effect="swap"),
            Special("Drag out", "enemy", range=1, needs=3, effect="swap"),
        ),
    ),
    "standing-stones": Scenario(
        "Standing stones",
        "The old circle still has its tricks. Hold the far stones, by foot or by magic.",
        blocked=("b3", "c5", "d2", "e4"),
        zones=Zones(_on("ab"), _on("ef")),
        objectives=("c1", "c3", "d4", "d6"),
        turns=3,
        specials=(
            Special("Beguile", "enemy", range=3, needs=3, effect="swap"),
            Special("Gust", "enemy", range=2, needs=1, effect="push"),
        ),
    ),
    "high-noon": Scenario(
        "High noon",
        "One street from corner to corner, barrels at each end, and a strongbox in the open.",
        blocked=("a5", "a6", "b6", "e1", "f1", "f2"),
        cover=("b3", "c2", "d5", "e4"),
        zones=Zones(
            ("a1", "a2", "a3", "b1", "b2", "b3", "c1", "c2"),
            ("d5", "d6", "e4", "e5", "e6", "f4", "f5", "f6"),
        ),
        objectives=("c4",),
        turns=4,
        specials=(Special("Dead eye", "enemy", range=3, needs=5, effect="slay"),),
    ),
}


class Saved(msgspec.Struct, frozen=True, omit_defaults=True):
    """A scenario as it is shelved and shared."""

    format: int
    kind: str
    scenario: Scenario
    id: Id | None = None

    @property
    def name(self) -> str:
        return self.scenario.name or ""

    @property
    def members(self) -> tuple[()]:
        return ()

    def with_ids(self, own: str | None, members: Sequence[str | None]) -> Self:
        return msgspec.structs.replace(self, id=own)


def saved(scenario: Scenario, own_id: str | None = None) -> Saved:
    named = scenario if scenario.name else msgspec.structs.replace(scenario, name="Unnamed scenario")
    return Saved(FORMAT, KIND, named, own_id)


def parse(plain: Any, what: str) -> Saved:
    """Reads a shared file, a bare scenario, or the scenario of a record. Raises Malformed."""
    keys = {key.lower(): value for key, value in plain.items()} if isinstance(plain, dict) else {}
    if "format" in keys:
        check_format(check(keys["format"], int, f"{what}'s format"), FORMAT, what)
        holder = keys.get("setup", keys)
        if not (isinstance(holder, dict) and (plain := holder.get("scenario")) is not None):
            raise Malformed(f"{what} holds no scenario.")
    own_id = check(keys.get("id"), Id | None, f"{what}'s id") if keys.get("kind") == KIND else None
    return saved(check(plain, Scenario, what), own_id)


def written(item: Saved) -> bytes:
    return msgspec.json.format(msgspec.json.encode(item), indent=2) + b"\n"


def open_shelf(documents: Documents) -> Shelf[Saved]:
    return Shelf(documents, KIND, "scenario", parse, {key: saved(scenario) for key, scenario in BUILT_IN.items()})


def scenario_titles(documents: Documents) -> dict[str, str]:
    """What each scenario is called in a menu, by key."""
    shelf = open_shelf(documents)
    return shelf.titles({key: item.name for key, item in shelf.browse() if isinstance(item, Saved)})


def all_scenarios(documents: Documents) -> dict[str, Scenario]:
    """Every scenario that can be opened, by key: the players' own, and then those that come with the companion."""
    return {key: item.scenario for key, item in open_shelf(documents).browse() if isinstance(item, Saved)}
