"""Army lists and battlefields as spreadsheets: a row for each trait, beside the unit or area that holds it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from companion.engine.errors import Malformed
from companion.engine.text import folded
from companion.games.narrative.lists.catalogue import CATALOGUE, ready_trait
from companion.games.narrative.lists.cells import EVERYONE, MAX_NAME_LETTERS, Row, read_rows, suggestion, write_rows
from companion.games.narrative.lists.formats import Army, Battlefield, Fighter, List, ListedArea
from companion.games.narrative.rules.counters import MAX_COUNTERS, MAX_HELD, ROLLS, Counter, Rolls, find_counter
from companion.games.narrative.rules.setup import MAX_AREAS, MAX_BATTLES, MAX_UNITS, map_problem
from companion.games.narrative.rules.traits import (
    BY_FACE,
    BY_RANGE,
    CRUNCHES,
    IMPACTS,
    MAX_BY,
    MAX_TRAITS,
    Crunch,
    Effect,
    Impact,
    Kind,
    Range,
    Trait,
)
from companion.games.narrative.rules.wording import KIND_NAMES

Repeats = Literal["units", "traits"]
"""What rows mean that give one unit's name the same trait again: more units, or one unit with more of the trait."""

_Cells = dict[str, object]
"""A row to write, by column."""

_TRAIT_COLUMNS = ("trait", "kind", "on", "by", "only", "face", "crunch", "resist", "text")
_ARMY_COLUMNS = ("faction", "unit", *_TRAIT_COLUMNS, "about")
_FIELD_COLUMNS = ("battlefield", "area", *_TRAIT_COLUMNS, "about", "region", "squares", "terrain", "atmosphere")
_CAMPAIGN_COLUMNS = ("injuries", "maimed", "dead", "forfeited", "counter", "held", "every", "stacks", "battles")
_PICTURE_COLUMNS = ("x", "y")
_COLUMNS = (*_ARMY_COLUMNS, *_FIELD_COLUMNS, *_CAMPAIGN_COLUMNS, *_PICTURE_COLUMNS, "count")
_HEADINGS = {column: column for column in _COLUMNS} | {
    folded(spelling): column
    for column, spellings in {
        "faction": ("army", "faction name"),
        "unit": ("units", "unit name"),
        "area": ("areas", "area name"),
        "trait": ("traits", "trait name"),
        "kind": ("type",),
        "on": ("effect",),
        "by": ("amount",),
        "text": ("description", "words"),
        "count": ("quantity", "qty"),
        "injuries": ("injury",),
        "counter": ("counters", "chit"),
    }.items()
    for spelling in spellings
}
_KINDS: dict[str, Kind] = {kind: kind for kind in KIND_NAMES} | {name: kind for kind, name in KIND_NAMES.items()}
_KINDS |= {"Crunch Strength": "strength", "Crunch Weakness": "weakness", "turf event": "special-weakness"}
_CRUNCHES: dict[str, Crunch] = {on: on for on in CRUNCHES}
_EFFECTS: dict[str, Crunch | Impact] = {**_CRUNCHES, **{on: on for on in IMPACTS}, "defence": "defense"}
_RANGES: dict[str, Range] = {"melee": "melee", "ranged": "ranged"}
_ROLLS: dict[str, Rolls] = {on: on for on in ROLLS}
_TRUTHS = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(("no", "n", "false", "0"), False)


class AmbiguousRepeats(Malformed):
    """A spreadsheet that cannot be read until the player says what its `Repeats` mean."""


@dataclass
class _Holder:
    """A unit, an area or the whole faction, with the rows that speak of it."""

    name: str
    rows: list[Row] = field(default_factory=list)
    traits: tuple[Trait, ...] = ()

    def take(self, row: Row) -> None:
        self.rows.append(row)
        self.traits += tuple(_traits(row))
        if len(self.traits) > MAX_TRAITS:
            raise row.mistake("trait", f"nothing can hold more than {MAX_TRAITS} traits.")


def from_csv(text: str, fallback_name: str, repeats: Repeats | None = None) -> tuple[List, list[str]]:
    """The list, and the headings of the columns that were passed over."""
    rows, unknown = read_rows(text, _HEADINGS, ("unit", "area"))
    if not (rows := [row for row in rows if not row.is_total]):
        raise Malformed("There are no rows below the header.")
    name = fallback_name[:MAX_NAME_LETTERS]
    return _army(rows, name, repeats) if "unit" in rows[0].places else _battlefield(rows, name), unknown


def _army(rows: list[Row], fallback_name: str, repeats: Repeats | None) -> Army:
    faction, units = _holders(rows, "unit", repeats)
    counters = _counters(rows)
    fighters: list[Fighter] = []
    for unit in units:
        count = next(filter(None, (row.whole_number("count", 1, MAX_UNITS) for row in unit.rows)), 1)
        names = [unit.name] if count == 1 else [f"{unit.name[:95]} {n}" for n in range(1, count + 1)]
        fighters += [_fighter(name, unit, counters) for name in names]
        if len(fighters) > MAX_UNITS:
            raise unit.rows[0].mistake("unit", f"an army has at most {MAX_UNITS} units.")
    if not fighters:
        raise rows[-1].mistake("unit", "the list has no units.")
    name = _only_name(rows, "faction") or fallback_name
    battles = _first_number(rows, "battles", MAX_BATTLES) or 0
    return Army(name, tuple(fighters), faction.traits, _first_text(faction.rows, "about"), counters, battles)


def _fighter(name: str, unit: _Holder, counters: tuple[Counter, ...]) -> Fighter:
    held = {}
    for row in unit.rows:
        if counter := find_counter(counters, row.given("counter")):
            number = row.whole_number("held", 0, counter.max_held)
            held[counter.name] = 1 if number is None else number
    maimed, dead = (any(row.word(column, _TRUTHS) for row in unit.rows) for column in ("maimed", "dead"))
    forfeited = tuple(filter(None, (row.name("forfeited") for row in unit.rows)))[:MAX_TRAITS]
    injury = _first_number(unit.rows, "injuries", MAX_HELD) or 0
    return Fighter(name, unit.traits, injury, maimed, dead, {each: n for each, n in held.items() if n}, forfeited)


def _counters(rows: list[Row]) -> tuple[Counter, ...]:
    """Each counter that is named. Any one of its rows may say what it does, and the others must not differ."""
    found: dict[str, Counter] = {}
    for row in rows:
        if not (name := row.name("counter")):
            if row.given("held"):
                raise row.mistake("counter", "say which counter is held.")
            continue
        known = found.get(name.casefold())
        counter = _counter(row, known.name if known else name)
        plain = Counter(counter.name)
        if known not in (None, plain, counter) and counter != plain:
            raise row.mistake("counter", f"{name} does something else in a row above. Keep to one.")
        found[name.casefold()] = known if known and counter == plain else counter
        if len(found) > MAX_COUNTERS:
            raise row.mistake("counter", f"an army has at most {MAX_COUNTERS} kinds of counter.")
    return tuple(found.values())


def _counter(row: Row, name: str) -> Counter:
    by, on = None, None
    if not row.given("trait"):  # beside a trait, `by` and `on` are the trait's
        by, on = row.whole_number("by", -MAX_BY, MAX_BY), row.word("on", _ROLLS)
    every, stacks = row.whole_number("every", 1, MAX_HELD), row.word("stacks", _TRUTHS)
    try:
        return Counter(name, by or 0, on or "rolls", every or 1, stacks is not False)
    except ValueError as error:
        raise row.mistake("counter", f"{error}.") from None


def _battlefield(rows: list[Row], fallback_name: str) -> Battlefield:
    everywhere, holders = _holders(rows, "area", "traits")
    areas: list[ListedArea] = []
    for holder in holders:
        squares = tuple(re.findall(r"[^\s,;]+", _first_text(holder.rows, "squares").lower()))
        region = _only_name(holder.rows, "region") or None
        for row in everywhere.rows:
            holder.take(row)
        x, y = (_first_number(holder.rows, column, 100) for column in _PICTURE_COLUMNS)
        at = None if x is None or y is None else (x, y)
        areas.append(ListedArea(holder.name, holder.traits, _first_text(holder.rows, "about"), region, squares, at))
        if len(areas) > MAX_AREAS:
            raise holder.rows[0].mistake("area", f"a battlefield has at most {MAX_AREAS} areas.")
        if problem := map_problem(tuple(areas)):
            raise holder.rows[0].mistake("squares" if squares else "area", f"{problem}.")
    if not areas:
        raise rows[-1].mistake("area", "the battlefield has no areas.")
    name = _only_name(rows, "battlefield") or fallback_name
    return Battlefield(name, tuple(areas), _first_text(rows, "terrain"), _first_text(rows, "atmosphere"))


def _holders(rows: list[Row], column: str, repeats: Repeats | None) -> tuple[_Holder, list[_Holder]]:
    """Groups the rows into those for everyone, and those for each unit or area.

    An empty cell means the same as the one above, since that is how merged cells are saved.
    """
    current = everyone = _Holder("")
    holders: list[_Holder] = []
    for row in rows:
        name = row.name(column)
        if row.means_everyone(column):
            current = everyone
        elif name:
            namesakes = [holder for holder in holders if holder.name.casefold() == name.casefold()]
            if namesakes and (column == "area" or _is_same_unit(namesakes[-1], row, rows, repeats)):
                current = namesakes[-1]
            else:
                holders.append(current := _Holder(name))
        current.take(row)
    return everyone, holders


def _is_same_unit(namesake: _Holder, row: Row, rows: list[Row], repeats: Repeats | None) -> bool:
    """Whether a row that repeats a unit's name says more of that unit. If it adds nothing, it is another unit."""
    if not row.given("trait"):
        return bool(row.given("counter") or row.given("forfeited"))
    again = next((trait for trait in _traits(row) if trait in namesake.traits), None)
    if not again or repeats:
        return not again or repeats == "traits"
    if row.given("kind") and tuple(row.places)[: len(_ARMY_COLUMNS)] == _ARMY_COLUMNS:
        return True  # `to_csv` writes a doubled trait like this
    named = (each for each in rows if each["unit"].casefold() == row["unit"].casefold())
    count = max(2, sum(again in _traits(each) for each in named))
    raise AmbiguousRepeats(
        f"Row {row.number} gives {namesake.name} the trait {again.name} again. "
        f"That may mean {count} units, or one unit with {again.name} {count} times."
    )


def _first_text(rows: list[Row], column: str) -> str:
    return next(filter(None, (row.text(column) for row in rows)), "")


def _first_number(rows: list[Row], column: str, maximum: int) -> int | None:
    numbers = (row.whole_number(column, 0, maximum) for row in rows)
    return next((number for number in numbers if number is not None), None)


def _only_name(rows: list[Row], column: str) -> str:
    """Reads a name that may be repeated down its column, but must not change."""
    found = ""
    for row in rows:
        cell = row.name(column)
        if found and cell and cell.casefold() != found.casefold():
            raise row.mistake(column, f"{cell!r} differs from {found!r} above. Keep to one.")
        found = found or cell
    return found


def _traits(row: Row) -> Iterator[Trait]:
    if not row.given("trait"):
        if stray := next(filter(row.given, () if row.given("counter") else ("kind", "on", "by")), None):
            raise row.mistake("trait", f"the trait needs a name, since its {stray} is given.")
    elif kind := row.word("kind", _KINDS):
        resist = bool(row.word("resist", _TRUTHS))
        yield Trait(row.name("trait"), kind, _effect(row), row.text("text"), resist)
    elif any(map(row.given, ("on", "by"))):
        raise row.mistake("kind", f"a trait of your own needs a kind: {', '.join(KIND_NAMES)}.")
    else:
        for name in filter(str.strip, re.split(r"[,;\n]", row["trait"])):
            if not (ready := ready_trait(name)):
                hint = suggestion(name.strip(), (trait.name for trait in CATALOGUE))
                raise row.mistake("trait", f"{name.strip()[:40]!r} is not a ready trait, so it needs a kind. {hint}")
            yield msgspec.structs.replace(ready, text=row.text("text") or ready.text)


def _effect(row: Row) -> Effect | None:
    on, by = row.word("on", _EFFECTS), row.whole_number("by", -MAX_BY, MAX_BY)
    only, face, crunch = row.word("only", _RANGES), row.whole_number("face", 1, 6), row.word("crunch", _CRUNCHES)
    if not on:
        if by or only or face or crunch:
            raise row.mistake("on", "say what the effect is on.")
        return None
    if by is None and on != "shove":
        raise row.mistake("by", f"say by how much it changes {on}, such as 1 or -1.")
    if crunch and on != "lend":
        raise row.mistake("crunch", "this goes only with lend.")
    mechanic = Effect(on, crunch=crunch).mechanic
    for column, given, fits in (("only", only, BY_RANGE), ("face", face, BY_FACE)):
        if given and mechanic not in fits:
            raise row.mistake(column, f"this goes with {', '.join(fits)}, not with {mechanic}.")
    return Effect(on, 1 if by is None else by, only, face, crunch)


def to_csv(saved: List) -> bytes:
    return _army_csv(saved) if isinstance(saved, Army) else _battlefield_csv(saved)


def _army_csv(army: Army) -> bytes:
    rows = _trait_rows(army.traits)
    rows[0] |= {"faction": army.name, "about": army.text, "battles": army.battles}
    rows += map(_counter_cells, army.counters)
    rows = [{"unit": EVERYONE, **row} for row in rows]
    for number, unit in enumerate(army.units):
        repeats = any(each.name.casefold() == unit.name.casefold() for each in army.units[:number])
        rows += _unit_rows(unit, repeats)
    return write_rows(_ARMY_COLUMNS + (() if army.is_fresh else _CAMPAIGN_COLUMNS), rows)


def _battlefield_csv(battlefield: Battlefield) -> bytes:
    rows: list[_Cells] = []
    for area in battlefield.areas:
        own = _trait_rows(area.traits)
        own[0] |= {"about": area.text, "region": area.region, "squares": " ".join(area.squares)}
        own[0] |= zip(_PICTURE_COLUMNS, area.at or (), strict=False)
        rows += ({"area": area.id, **row} for row in own)
    rows[0] |= {"battlefield": battlefield.name, "terrain": battlefield.terrain, "atmosphere": battlefield.atmosphere}
    return write_rows(_FIELD_COLUMNS + (_PICTURE_COLUMNS if battlefield.is_mapped else ()), rows)


def _unit_rows(unit: Fighter, repeats: bool) -> list[_Cells]:
    """A unit whose name `repeats` an earlier one's opens with a row that adds nothing, to show that it is another."""
    rows = _trait_rows(unit.traits)
    if repeats and unit.traits:
        rows.insert(0, {})
    rows += [{"counter": name, "held": held} for name, held in unit.counters.items()]
    rows += [{"forfeited": name} for name in unit.forfeited]
    rows[0] |= {"injuries": unit.injury or "", "maimed": unit.maimed, "dead": unit.dead}
    return [{"unit": unit.name, **row} for row in rows]


def _counter_cells(counter: Counter) -> _Cells:
    return msgspec.structs.asdict(counter) | {"counter": counter.name, "stacks": "yes" if counter.stacks else "no"}


def _trait_rows(traits: tuple[Trait, ...]) -> list[_Cells]:
    """Returns a row for each trait, or one empty row if there are none."""
    return [_trait_cells(trait) for trait in traits] or [{}]


def _trait_cells(trait: Trait) -> _Cells:
    effect = msgspec.structs.asdict(trait.effect) if trait.effect else {}
    return effect | {"trait": trait.name, "kind": trait.kind, "text": trait.text, "resist": trait.resist}
